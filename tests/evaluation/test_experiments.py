"""Predictions made elsewhere, the learning curve and the ablation."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from builders import generated_corpus
from habits import with_habits
from polars.testing import assert_frame_equal

import l1scope
from l1scope.evaluation.experiments.ablation import feature_kinds, kind_of, without
from l1scope.models.definitions import find_system
from l1scope.report.kinds.evaluation import _ablation
from l1scope.support.errors import L1scopeError

HABITS = np.arange(160) % 20
CORPUS = with_habits(HABITS, lengths=15, label=np.array(["de", "fr"])[HABITS % 2])
ANSWERS = CORPUS.table.select("id", predicted="label")


def evaluated(corpus=CORPUS, **options):
    return l1scope.evaluate(corpus, **{"folds": 3, "jobs": 1} | options).evaluation


def test_our_own_predictions_read_back_from_a_file_get_the_same_tables(tmp_path):
    own = evaluated().predictions.drop("system")
    own.sample(fraction=1, shuffle=True, seed=0).write_csv(tmp_path / "copy.csv")
    both = evaluated(predictions=tmp_path / "copy.csv")
    for name in ("scores", "per_label", "confusion", "predictions", "reliability", "coverage"):
        table = getattr(both, name).drop("oracle", "features", "solver", strict=False)
        assert_frame_equal(*table.partition_by("system", include_key=False))
    assert both.comparisons.row(0)[:6] == ("default", "copy", 0, 0, 0, 1)


def test_labels_alone_are_scored_in_every_repeat_however_they_are_typed(tmp_path):
    rows = [f" {id} ;{'FR' if id < 't2' else label}" for id, label in ANSWERS.rows()]
    (tmp_path / "prompted.csv").write_text("\n".join(["ID;Predicted", *rows]), "utf-8-sig")
    scores = evaluated(predictions=tmp_path / "prompted.csv", repeats=2).scores.row(1, named=True)
    wrong = ANSWERS.filter(pl.col("id") < "t2", predicted="de").height
    assert (scores["system"], scores["top_2"]) == ("prompted", None)
    assert scores["accuracy"] == pytest.approx(1 - wrong / 160)


def test_rows_for_training_texts_and_for_texts_left_out_are_not_needed_and_do_no_harm():
    part = pl.Series(["train"] * 100 + ["test"] * 40 + ["spare"] * 20)
    corpus = replace(CORPUS, table=CORPUS.table.with_columns(part=part))
    split = {"folds": None, "where": ["part=train", "part=test"], "test_where": "part=test"}
    for answers in (ANSWERS, ANSWERS[100:140]):
        assert evaluated(corpus, predictions=answers, **split).scores["accuracy"][1] == 1


def changed(column, value):
    return ANSWERS.with_columns(ANSWERS[column].clone().scatter(3, value))


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (ANSWERS[2:], 'no row for 2 scored texts: "t0", "t1"'),
        (changed("id", "t0"), 'several rows have the same id "t0"'),
        (changed("id", "x"), 'no text with the id "x". Its ids look like "t0"'),
        (changed("id", None), "row 4 below the header has no id"),
        (changed("predicted", "es"), '"t3" is given the label "es".* de, fr'),
        (changed("predicted", None), '"t3" is given no label'),
        (ANSWERS.rename({"predicted": "guess"}), 'no column "predicted"'),
        (ANSWERS.with_columns(p_de=1), "one column p_<label> for each"),
        (ANSWERS.with_columns(p_de=70, p_fr=30), '"t[0-9]+" are 70, 30. Give numbers from 0 to 1'),
        (ANSWERS.with_columns(p_de=1.5, p_fr=-0.5), "Give numbers from 0 to 1"),
        (ANSWERS.with_columns(p_de=1, p_fr=None), "are 1, blank"),
        ([ANSWERS, ANSWERS], "same name"),
    ],
)
def test_faulty_predictions_are_refused_with_the_place_and_the_way_on(answers, message):
    with pytest.raises(L1scopeError, match=message):
        evaluated(predictions=answers)


def test_the_learning_curve_rises_to_the_score_itself_as_the_writers_double():
    evaluation = evaluated(learning_curve=True)
    curve = evaluation.learning_curve
    assert curve["writers"].to_list() == [7, 13, 27, 53, 107]
    assert curve["accuracy"].is_sorted() and curve["accuracy_high"][0] < curve["accuracy_low"][-1]
    scores = ["accuracy", "accuracy_low", "macro_f1_high"]
    assert_frame_equal(curve[-1].select(scores), evaluation.scores.select(scores))


def test_a_learning_curve_keeps_each_writer_out_of_their_own_training():
    writers = np.arange(160) % 40
    labels = np.random.default_rng(0).permutation(np.arange(40) % 2)[writers]
    corpus = with_habits(writers, lengths=15, label=labels, writer=writers)
    assert evaluated(corpus, learning_curve=True).learning_curve["accuracy"].max() < 0.7


def test_ablation_takes_a_kind_out_of_the_joint_members_too():
    system = find_system("default")
    for kind in feature_kinds(system):
        rest = without(system, kind)
        assert set(map(kind_of, rest.views)) == set(feature_kinds(system)) - {kind}
        assert any(len(member.views) > 1 for member in rest.members)


def test_ablation_finds_the_one_kind_that_carries_the_signal_and_the_page_shows_it(tmp_path):
    file = tmp_path / "two.toml"
    file.write_text('[[members]]\nviews = ["words", "shapes-1-4"]\n')
    options = {"system": file, "ablate": True, "learning_curve": True, "predictions": ANSWERS}
    results = l1scope.evaluate(CORPUS, tmp_path / "out", folds=3, **options)
    words, shapes = results.evaluation.ablation.rows(named=True)
    assert (words["without"], shapes["without"]) == ("words", "shapes")
    assert words["accuracy_loss_low"] > 0.2 and words["p_holm"] < 0.001
    assert shapes["accuracy_loss_low"] < 0 < shapes["accuracy_loss_high"]
    page = (tmp_path / "out" / "report.html").read_text()
    assert "clearly loses accuracy without: words" in page
    assert "figures/ablation.pdf" in page and "figures/learning-curve.pdf" in page
    assert "joint members included" in (tmp_path / "out" / "methods.md").read_text()


@pytest.mark.parametrize(("loss", "named"), [(0.03, True), (-0.01, False)])
def test_a_loss_that_is_not_clear_among_several_is_still_named(loss, named):
    rows = [("own", "shapes", loss, 0.08), ("own", "words", -0.02, 0.01), ("other", "tags", 0.2, 0)]
    losses = pl.DataFrame(rows, ["system", "without", "accuracy_loss", "p_holm"], orient="row")
    sentence = _ablation(losses)
    assert "no loss of accuracy is clear, given that 2 kinds" in sentence
    assert ("The largest is 3.0 points, without shapes." in sentence) == named
    assert "words" not in sentence


def test_a_system_of_one_kind_cannot_be_ablated():
    with pytest.raises(L1scopeError, match="has only one"):
        evaluated(generated_corpus(writers=12), system="ionescu2014", ablate=True)
