import numpy as np
import pytest
from builders import generated_corpus
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC
from statsmodels.discrete.conditional_models import ConditionalLogit

from l1scope.features.counts import count
from l1scope.features.encoding import encode
from l1scope.features.registry import find_view
from l1scope.models.combiners import COMBINERS, fit_combiner
from l1scope.models.descent import fit_ridges, fit_svms
from l1scope.models.encoders import fit_log_entropy, fit_presence, fit_tfidf
from l1scope.models.members import side_by_side, signs_of
from l1scope.models.primal import SharedFeatures
from l1scope.models.softmax import fit_softmax

CORPUS = generated_corpus(writers=60)
LABELS, TRAIN = CORPUS.codes("label"), np.arange(90)
COUNTS = count(find_view("words-1-2"), CORPUS.tokens)
PRESENCE = encode(fit_presence(COUNTS), COUNTS)
SIGNS = signs_of(LABELS, 3) * np.isin(np.arange(len(LABELS)), TRAIN)[:, None]


def member_scores(labels=3, texts=300):
    rng = np.random.default_rng(0)
    truth = rng.integers(labels, size=texts)
    signal = np.array([1.5, 0.7, 0.0])[:, None, None] * np.eye(labels)[truth]
    return signal + rng.normal(size=signal.shape), truth


@pytest.mark.parametrize("C", [0.01, 1.0, 100.0])
def test_svms_match_liblinear_and_see_only_their_own_rows(C):
    weights, intercepts = fit_svms(PRESENCE, np.tile(SIGNS, 7), TRAIN, C)
    stock = LinearSVC(C=C, tol=1e-8, max_iter=100_000).fit(PRESENCE[TRAIN], LABELS[TRAIN])
    expected = np.tile(stock.decision_function(PRESENCE), 7)
    np.testing.assert_allclose(PRESENCE @ weights + intercepts, expected, atol=0.02)


def test_primal_ridge_is_the_exact_one_and_needs_no_column_for_a_feature_of_one_text():
    with_constant = np.column_stack([PRESENCE.toarray(), np.ones(len(LABELS))])
    exact = Ridge(0.1, fit_intercept=False).fit(with_constant[TRAIN], SIGNS[TRAIN])
    shared = SharedFeatures.of(COUNTS)
    assert shared.matrix.shape[1] < PRESENCE.shape[1]
    weights, intercepts = fit_ridges(shared.matrix, SIGNS, TRAIN, 0.1, private=shared.private)
    scores = shared.matrix @ weights + intercepts
    np.testing.assert_allclose(scores[90:], exact.predict(with_constant[90:]), atol=0.01)


def test_tfidf_matches_scikit_learn_on_held_out_texts():
    encoding = fit_tfidf(COUNTS.take(TRAIN))
    order = np.argsort(COUNTS.features)
    known = COUNTS.matrix[:, order[np.isin(COUNTS.features[order], encoding.features)]]
    expected = TfidfTransformer(sublinear_tf=True).fit(known[TRAIN]).transform(known)
    encoded = side_by_side([encode(encoding, COUNTS)], unit_length=True)
    np.testing.assert_allclose(encoded.toarray(), expected.toarray(), atol=1e-6)


def test_log_entropy_matches_its_formula():
    counts = COUNTS.matrix.toarray()[:, np.argsort(COUNTS.features)]
    counts = counts[:, (counts > 0).sum(axis=0) >= 2]
    shares = counts / counts.sum(axis=0)
    weight = 1 + (shares * np.log(np.where(shares > 0, shares, 1))).sum(0) / np.log(len(counts))
    encoded = encode(fit_log_entropy(COUNTS, min_texts=2), COUNTS)
    np.testing.assert_allclose(encoded.toarray(), np.log1p(counts) * weight, atol=1e-5)


def test_softmax_fit_is_a_conditional_logit():
    scores, truth = member_scores()
    terms = scores.transpose(1, 2, 0)
    chosen, texts = np.eye(3)[truth].ravel(), np.repeat(np.arange(len(truth)), 3)
    expected = ConditionalLogit(chosen, terms.reshape(-1, 3), groups=texts).fit(disp=False).params
    np.testing.assert_allclose(
        fit_softmax(terms, np.eye(3)[truth], np.zeros(3), np.zeros(3)), expected, atol=2e-3
    )


def test_the_default_combiner_weighs_members_by_their_worth():
    weights = fit_combiner("weights", *member_scores(texts=5000)).member_weights
    np.testing.assert_allclose(weights, [1.5, 0.7, 0.0], atol=0.08)


def test_only_a_signed_member_gets_a_negative_weight():
    scores, truth = member_scores(texts=3000)
    scores[1] *= -1
    held = fit_combiner("weights", scores, truth).member_weights
    free = fit_combiner("weights", scores, truth, np.array([False, True, False])).member_weights
    without = fit_combiner("weights", scores[::2], truth).member_weights
    np.testing.assert_allclose(held, [without[0], 0, without[1]], atol=2e-3)
    assert free[1] == pytest.approx(-0.7, abs=0.1)


@pytest.mark.parametrize("labels", [2, 4])
def test_lda_matches_scikit_learn(labels):
    scores, truth = member_scores(labels)
    stock = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto").fit(
        np.hstack(scores), truth
    )
    ours = fit_combiner("lda", scores, truth).probabilities(scores)
    np.testing.assert_allclose(ours, stock.predict_proba(np.hstack(scores)), atol=1e-9)


def test_two_weak_votes_beat_one_strong_and_ties_go_to_the_higher_score():
    vote = fit_combiner("vote", *member_scores())
    scores = np.array(
        [[[0.1, 0, 0], [9, 0, 0]], [[0.1, 0, 0], [0, 1, 0]], [[0, 50, 0], [0, 0, 20]]]
    )
    assert vote.probabilities(scores).argmax(axis=1).tolist() == [0, 2]


@pytest.mark.parametrize("name", COMBINERS)
def test_a_label_missing_from_training_gets_no_probability(name):
    scores, truth = member_scores()
    probabilities = fit_combiner(name, scores[:, truth != 1], truth[truth != 1]).probabilities(
        scores
    )
    assert not probabilities[:, 1].any()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert (probabilities.argmax(axis=1) == truth)[truth != 1].mean() > 0.7
