"""Held-out scores and the verdict."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from l1scope.report.kinds.kind import Kind, fields_of
from l1scope.report.prose.terms import terms_of
from l1scope.report.prose.titles import COMMONEST, check_title, member_titles, system_title
from l1scope.support.prose import listed

if TYPE_CHECKING:
    from l1scope.evaluation.results import Evaluation

UNCHECKED = (
    "Whether this is about language, or only about topic, level and length, was not checked; "
    "l1scope evaluate --confounds does that."
)
# The row of a verdict's checks that uses no text.
METADATA_CHECK = 2
QUESTIONS = {
    "systems": "How well can the {label} be told from the writing?",
    "confounds": "Can that be trusted to be about language?",
    "learning-curve": "Would more writers help?",
    "ablation": "Which features does the score need?",
}
CAPTIONS = {
    "scores": "Each system's held-out scores, with 95% intervals",
    "baselines": "What guessing scores",
    "confounds": "The checks behind each verdict",
    "per-label": "Precision, recall and F1 for each label",
    "members": "Each member's score on its own",
    "confusion": "How often each label was taken for each other",
    "predictions": "Each text's held-out prediction and probabilities",
    "comparisons": "Paired tests between systems",
    "diversity": "Yule's Q between members",
    "reliability": "Accuracy at each level of confidence",
    "coverage": "Accuracy against the share of texts answered",
    "corpus": "Texts, tokens and types for each label",
    "curve": "Training and held-out accuracy for each C",
    "learning-curve": "Scores against the number of training writers",
    "ablation": "What is lost without each kind of feature",
}


class EvaluationKind(Kind["Evaluation"]):
    field = "evaluation"
    captions = CAPTIONS
    # A figure that is drawn for each system has a number after its name from the second on.
    figures = (
        "scores", "confounds", "members", "per-label", "confusion", "reliability", "coverage",
        "curve", "learning-curve", "ablation",
    )  # fmt: skip
    questions = QUESTIONS

    def answers(self) -> dict[str, list[str]]:
        if self.contents.record.step == "groups":
            return {}  # These systems are there to test grouping, and the groups speak for them.
        found = {"systems": _scores(self.part), "confounds": _verdicts(self.part)}
        if self.part.learning_curve.height:
            found["learning-curve"] = [_learning(self.part.learning_curve)]
        if self.part.ablation.height:
            found["ablation"] = [_ablation(self.part.ablation)]
        return found

    def methods(self) -> dict[str, list[str]]:
        return {
            "Classification": [*self.part.method, *self.part.notes],
            "Confounds": list(dict.fromkeys(one.method for one in self.part.verdicts)),
        }

    def references(self) -> Iterable[str]:
        return self.part.citations

    def summary(self) -> dict[str, object]:
        tables = ("scores", "baselines", "per_label", "members", "confusion", "comparisons")
        asked = [name for name in ("learning_curve", "ablation") if vars(self.part)[name].height]
        verdicts = [vars(verdict) for verdict in self.part.verdicts]
        fields = fields_of(self.part, "labels", "design", "notes", *tables, *asked)
        return fields | {"verdicts": verdicts}

    def main_table(self) -> pl.DataFrame:
        return self.part.scores.drop("solver")

    def sections(self) -> dict[str, str]:
        checks = {"confounds": "Language, or only topic?"} if self.part.verdicts else {}
        return checks | {
            "systems": "How well the label can be told",
            "confusion": "What is taken for what",
            "specialists": "For specialists",
        }

    def page_values(self, excerpts: bool) -> dict[str, object]:
        from l1scope.report.pages.confusion import confusion_matrices

        evaluation = self.part
        return {
            "headline": _headline(evaluation),
            "check_titles": {
                name: check_title(name)
                for one in evaluation.verdicts
                for name in one.checks["check"]
            },
            "member_titles": member_titles(evaluation.members["member"].unique()),
            "matrices": confusion_matrices(evaluation, self.contents.texts, self._order, excerpts),
        }

    def quotes_on_page(self) -> bool:
        return True

    @property
    def _order(self) -> Sequence[str]:
        """The labels that write alike stand together in the confusion matrix."""
        return self.contents.similarity.tree.order if self.contents.similarity else ()

    def charts(self) -> Iterator[tuple[str, Any]]:
        from l1scope.report.charts import experiments, scores

        evaluation, terms = self.part, terms_of(self.contents.record)
        yield "scores", scores.systems(evaluation, terms)
        if evaluation.reliability.height:
            yield (
                "reliability",
                scores.reliability(_titled(evaluation.reliability, evaluation), terms),
            )
            yield "coverage", scores.coverage(_titled(evaluation.coverage, evaluation))
        if evaluation.learning_curve.height:
            sizes = _titled(evaluation.learning_curve, evaluation)
            yield "learning-curve", experiments.learning_curve(sizes)
        for number, system in enumerate(evaluation.scores["system"], start=1):
            own, suffix = pl.col("system") == system, f"-{number}" if number > 1 else ""
            cells = evaluation.confusion.filter(own)
            yield f"confusion{suffix}", scores.confusion(cells, self._order, terms)
            yield f"per-label{suffix}", scores.per_label(evaluation.per_label.filter(own))
            if (members := evaluation.members.filter(own)).height > 1:
                yield f"members{suffix}", scores.members(members, evaluation, terms)
            if evaluation.curve.height and (curve := evaluation.curve.filter(own)).height:
                yield f"curve{suffix}", scores.curve(curve)
            if evaluation.ablation.height and (losses := evaluation.ablation.filter(own)).height:
                yield f"ablation{suffix}", experiments.ablation(losses)
            for verdict in evaluation.verdicts:
                if verdict.system == system:
                    yield f"confounds{suffix}", scores.confounds(verdict, terms)


def _titled(table: pl.DataFrame, evaluation: Evaluation) -> pl.DataFrame:
    titles = {one: system_title(one, evaluation.grammar_system) for one in table["system"]}
    return table.with_columns(pl.col("system").replace(titles))


def _headline(evaluation: Evaluation) -> list[tuple[str, float, bool]]:
    """The first screen's bars: a title, an accuracy, and whether it comes from the writing."""
    scores = _titled(evaluation.scores, evaluation)
    bars = [(title, accuracy, True) for title, accuracy in scores["system", "accuracy"].rows()]
    if evaluation.verdicts:
        metadata = evaluation.verdicts[0].checks.row(METADATA_CHECK, named=True)
        bars.append((metadata["check"], metadata["accuracy"], False))
    return [*bars, (COMMONEST, commonest_guess(evaluation), False)]


def commonest_guess(evaluation: Evaluation) -> float:
    """The accuracy of always guessing the commonest label."""
    return evaluation.baselines.filter(baseline="majority")["accuracy"].item()


def _scores(evaluation: Evaluation) -> list[str]:
    first, *others = evaluation.scores.rows(named=True)
    guess = commonest_guess(evaluation)
    sentence = (
        f'The classifier "{first["system"]}" picks the right one of {len(evaluation.labels)} '
        f"labels for {first['accuracy']:.1%} of held-out texts, which it was not trained on (95% "
        f"interval {first['accuracy_low']:.1%} to {first['accuracy_high']:.1%}). Always guessing "
        f"the commonest label gets {guess:.1%}"
    )
    sentence += "." if first["accuracy_low"] > guess else ", so this is not clearly any better."
    sentences = [
        sentence,
        f"With small labels counting as much as large ones (macro-F1), the score is "
        f"{first['macro_f1']:.1%}.",
    ]
    if [one["system"] for one in others] == [evaluation.grammar_system]:
        sentences.append(f"Grammar alone, with no content words, gets {others[0]['accuracy']:.1%}.")
    elif others:
        rest = listed((f'"{one["system"]}" {one["accuracy"]:.1%}' for one in others), 12)
        sentences.append(f"On the same texts: {rest}.")
    return sentences


def _verdicts(evaluation: Evaluation) -> list[str]:
    verdicts = evaluation.verdicts
    if not verdicts:
        return [UNCHECKED]
    headlines = [
        f'For "{verdict.system}": {verdict.headline}' if len(verdicts) > 1 else verdict.headline
        for verdict in verdicts
    ]
    return [*headlines, *verdicts[0].reasons[:1]]


def _learning(curve: pl.DataFrame) -> str:
    half, whole = curve.filter(system=curve["system"][0]).rows(named=True)[-2:]
    return (
        f'"{whole["system"]}" gets {half["accuracy"]:.1%} from {half["writers"]:,} training '
        f"writers, and {whole['accuracy']:.1%} from {whole['writers']:,}."
    )


def _ablation(losses: pl.DataFrame) -> str:
    system = losses["system"][0]
    own = losses.filter(system=system)
    harmful = own.filter(pl.col("accuracy_loss") > 0)
    clear = harmful.filter(pl.col("p_holm") <= 0.05)
    if clear.is_empty():
        largest = ""
        if harmful.height:
            kind, loss = harmful["without"][0], harmful["accuracy_loss"][0]
            largest = f" The largest is {100 * loss:.1f} points, without {kind}."
        return (
            f'For "{system}", no loss of accuracy is clear, given that {own.height} kinds of '
            f"feature were tried.{largest} A kind may still matter: the others can stand in for it."
        )
    rows = clear.select("without", 100 * pl.col("accuracy_loss")).rows()
    kinds = listed(f"{kind} ({points:.1f} points)" for kind, points in rows)
    return f'"{system}" clearly loses accuracy without: {kinds}.'
