from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from builders import corpus_of, generated_corpus
from polars.testing import assert_frame_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import l1scope
from l1scope.corpus.folds import inner_splits
from l1scope.features.counts import count
from l1scope.models import capacity
from l1scope.models.definitions import find_system

CORPUS = generated_corpus(writers=60, signal=0.3)


def evaluated(corpus=CORPUS, **options):
    return l1scope.evaluate(corpus, **options).evaluation


def with_columns(corpus, **columns):
    return replace(corpus, table=corpus.table.with_columns(**columns))


def probabilities(predictions):
    return predictions.select(pl.col("^p_.*$")).to_numpy()


WITH_FOLDS = with_columns(CORPUS, fold=pl.Series(CORPUS.writers % 4).cast(str))


def test_a_real_signal_is_found_and_each_text_is_predicted_once_per_repeat():
    evaluation = evaluated(repeats=2)
    assert evaluation.scores["accuracy_low"][0] > 0.6
    first, second = evaluation.predictions.partition_by("repeat")
    assert first["id"].to_list() == second["id"].to_list() == CORPUS.table["id"].to_list()
    assert (first["fold"] != second["fold"]).any()
    assert evaluation.confusion["texts"].sum() == 2 * len(CORPUS)


@pytest.mark.parametrize("system", ["default", "bykh2016"])
def test_labels_shuffled_among_writers_give_no_more_than_the_majority_baseline(system):
    shuffled = np.random.default_rng(0).permutation(np.arange(60) % 3)[CORPUS.writers]
    evaluation = evaluated(with_columns(CORPUS, label=pl.Series(shuffled).cast(str)), system=system)
    assert evaluation.scores["accuracy_low"][0] <= evaluation.baselines["accuracy"][1]


def test_predictions_do_not_depend_on_the_number_of_jobs():
    systems = ["default", "jarvis2013", "bykh2016"]
    one, three = (evaluated(system=systems, folds=4, jobs=jobs).predictions for jobs in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


@pytest.mark.parametrize("system", ["default", "malmasi2017", "bykh2016"])
def test_nothing_is_learned_from_a_held_out_fold(system):
    """Its labels change and half of its texts go, and the rest are predicted as before."""
    held = (WITH_FOLDS.table["fold"] == "0").to_numpy()
    changed = with_columns(
        WITH_FOLDS, label=pl.when(fold="0").then(pl.lit("L1")).otherwise("label")
    )
    changed = changed.keep(~held | (np.arange(len(held)) % 2 == 0), "")
    before, after = (
        evaluated(corpus, system=system, folds_from="fold").predictions.filter(fold="0")
        for corpus in (WITH_FOLDS, changed)
    )
    before = before.filter(pl.col("id").is_in(after["id"].implode()))
    np.testing.assert_allclose(probabilities(after), probabilities(before), atol=1e-3)


def test_a_writers_texts_and_near_duplicates_share_a_fold():
    texts = CORPUS.texts
    texts[-1] = texts[0] + " and one more"
    corpus = corpus_of(language="sw", **CORPUS.table.to_dict(as_series=False) | {"text": texts})
    evaluation = evaluated(corpus)
    folds = evaluation.predictions.with_columns(CORPUS.table["writer"])
    assert folds["fold"][0] == folds["fold"][-1]
    assert folds.group_by("writer").agg(pl.col("fold").n_unique())["fold"].max() == 1
    assert any('"default" ran without' in note for note in evaluation.notes)


def test_given_folds_are_honoured_and_the_writers_they_split_are_counted():
    folds = pl.Series(np.arange(len(CORPUS)) % 3).cast(str)
    evaluation = evaluated(with_columns(CORPUS, fold=folds), folds_from="fold")
    assert evaluation.predictions["fold"].to_list() == folds.to_list()
    several = (np.bincount(CORPUS.writers) > 1).sum()
    assert f"puts {several} writers in both" in evaluation.notes[0]


def test_a_test_set_given_either_way_scores_as_that_fold_does():
    held = (WITH_FOLDS.table["fold"] == "2").to_numpy()
    expected = probabilities(evaluated(WITH_FOLDS, folds_from="fold").predictions.filter(fold="2"))
    for evaluation in (
        evaluated(WITH_FOLDS, test_where="fold=2"),
        evaluated(WITH_FOLDS.keep(~held, ""), test=WITH_FOLDS.keep(held, "")),
    ):
        np.testing.assert_allclose(probabilities(evaluation.predictions), expected, atol=1e-3)


@pytest.mark.parametrize(
    "command", [l1scope.audit, lambda *a, **k: l1scope.concordance(*a, "a", **k)]
)
def test_a_threshold_that_leaves_no_text_is_refused(command):
    with pytest.raises(l1scope.L1scopeError, match=r"no label has 999 texts.*--min-texts"):
        command(CORPUS, min_texts=999)


def test_a_test_label_missing_from_training_is_named_and_counted():
    new = pl.when(writer="w1").then(pl.lit("Basque")).otherwise("label")
    corpus = with_columns(WITH_FOLDS, label=new)
    results = l1scope.evaluate(corpus, test_where="fold=1")
    assert results.record.excluded.height == (corpus.table["writer"] == "w1").sum()
    assert "Basque" in results.record.notes[-1]


def test_balancing_leaves_the_test_texts_alone():
    predictions = evaluated(WITH_FOLDS, test_where="fold=0", balance="level").predictions
    assert predictions.height == (WITH_FOLDS.table["fold"] == "0").sum()


def test_a_label_that_lies_in_one_given_fold_is_named():
    folds = pl.when(label="L2").then(pl.lit("0")).otherwise("fold")
    evaluation = evaluated(with_columns(WITH_FOLDS, fold=folds), folds_from="fold")
    assert "all the texts of L2" in evaluation.notes[0]


def test_options_may_be_numpy_values_numbers_and_mappings(tmp_path):
    corpus = with_columns(CORPUS, label=pl.col("label").str.slice(1))
    options = {"labels": np.array([0, 1]), "where": {"level": "A"}, "seed": np.int64(2), "folds": 3}
    record = l1scope.evaluate(corpus, tmp_path, tables_only=True, **options).record
    assert "--labels 0,1 --where level=A --seed 2" in record.command


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 5, "folds_from": "fold"}, "--folds and --folds-from are different ways"),
        ({"repeats": 2, "test_where": "fold=1"}, "--repeats draws new folds"),
        ({"folds": 1}, "Give 2 or more"),
        ({"folds_from": "label"}, "is the label"),
        ({"test_where": ["fold=0", "fold=1", "fold=2", "fold=3"]}, "none to train on"),
        ({"labels": "L0"}, "at least two labels"),
        ({"system": ["default", "default"]}, "same name"),
        ({"curve": "characters-6"}, "ridge member"),
        ({"fold": 3}, 'no option "fold". Did you mean "folds"'),
        ({"mask": "nouns"}, "The choices are: names"),
    ],
)
def test_an_option_that_cannot_be_honoured_stops_the_run(options, message):
    with pytest.raises(l1scope.L1scopeError, match=message):
        evaluated(WITH_FOLDS, **options)


def test_malmasi2018_matches_a_plain_scikit_learn_build_on_the_same_counts():
    evaluation = evaluated(WITH_FOLDS, system="malmasi2018", test_where="fold=0")
    held, labels = CORPUS.writers % 4 == 0, CORPUS.codes("label")
    inner = [(s.train, s.test) for s in inner_splits(labels[~held], CORPUS.writers[~held], 5, 0)]
    members, accuracies = [], []
    for view in find_system("malmasi2018").views:
        rows = normalize(count(view, CORPUS.tokens).matrix.toarray(), "l1")
        seen = rows[:, rows[~held].any(axis=0)]
        scaled = normalize(seen)
        svm = LinearSVC(C=1)
        accuracies.append(svm.fit(scaled[~held], labels[~held]).score(scaled[held], labels[held]))
        calibrated = CalibratedClassifierCV(svm, cv=inner, ensemble=False)
        members.append(calibrated.fit(scaled[~held], labels[~held]).predict_proba(scaled[held]))
    np.testing.assert_allclose(evaluation.members["accuracy"], accuracies, atol=0.04)
    np.testing.assert_allclose(
        probabilities(evaluation.predictions), np.mean(members, 0), atol=0.02
    )
    assert evaluation.curve["C"].to_list() == pytest.approx(np.logspace(-6, 1, 8))
    assert evaluation.curve["held_out"][6] == evaluation.members["accuracy"][2]


def test_past_the_size_limit_the_primal_path_takes_over_and_is_recorded(monkeypatch):
    dual = evaluated()
    monkeypatch.setattr(capacity, "MOST_DUAL_TEXTS", 50)
    primal = evaluated()
    assert (dual.scores["solver"][0], primal.scores["solver"][0]) == ("dual", "primal")
    assert "3 inner folds" in primal.method[1]
    assert (dual.predictions["predicted"] == primal.predictions["predicted"]).mean() > 0.9


def test_each_fold_gets_the_solver_that_its_own_size_calls_for(monkeypatch):
    dual = evaluated().predictions
    tested = dual.select(pl.len().over("fold")).to_series().to_numpy()
    small = tested == tested.max()
    assert not small.all()
    monkeypatch.setattr(capacity, "MOST_DUAL_TEXTS", 0)
    primal = evaluated().predictions
    monkeypatch.setattr(capacity, "MOST_DUAL_TEXTS", len(dual) - tested.max())
    mixed = evaluated()
    assert mixed.scores["solver"][0] == "dual and primal"
    expected = np.where(small[:, None], probabilities(dual), probabilities(primal))
    np.testing.assert_allclose(probabilities(mixed.predictions), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("run", "bytes_per_character", "advice"),
    [
        (l1scope.contrast, 10, "Use fewer texts"),
        (l1scope.evaluate, 60, "Use fewer texts"),
        (lambda corpus: l1scope.evaluate(corpus, repeats=100), 115, "Use fewer --folds or --rep"),
    ],
)
def test_a_run_that_cannot_fit_says_so_before_it_annotates(
    run, bytes_per_character, advice, monkeypatch
):
    memory = SimpleNamespace(total=bytes_per_character * sum(map(len, CORPUS.texts)))
    monkeypatch.setattr("psutil.virtual_memory", lambda: memory)
    monkeypatch.delattr("l1scope.api.steps.annotating.annotate")
    with pytest.raises(l1scope.L1scopeError, match=rf"texts of .* GB of memory.*{advice}"):
        run(CORPUS)
