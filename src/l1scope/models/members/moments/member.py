"""Ridge regression on the second moments of token states. Its kernel is fixed, so one inverse
serves every fold.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from l1scope.annotation.states.language_model import (
    LanguageModel,
    check_installed,
    find_language_model,
)
from l1scope.models.capacity import dual_workers, usable_memory
from l1scope.models.held_out import Folds, HeldOutScores
from l1scope.models.keys import check_keys
from l1scope.models.members.closed_form import ridge_scores
from l1scope.models.members.member import FittedMember, Member, ViewFinder
from l1scope.models.members.moments.vectors import MomentVectors
from l1scope.models.members.moments.weights import MomentWeights
from l1scope.support.errors import L1scopeError
from l1scope.support.workers import Workers
from l1scope.text.tokens import Tokens

MOST_TEXTS = 20_000
# A text's vector from a model of the usual size, and its row in three matrices of texts by texts.
_BYTES_PER_TEXT, _BYTES_PER_PAIR = 300_000, 12
_OPTIONS = ("language_model", "device")


@dataclass(frozen=True)
class MomentMember(Member):
    """`language_model` and `device` are as the user gave them; `model` is what they led to."""

    penalty: float
    language_model: str | None = None
    device: str | None = None
    model: LanguageModel | None = None

    run_options: ClassVar = dict.fromkeys(_OPTIONS, "--system contextual")

    @classmethod
    def parse(cls, entry: Mapping[str, Any], view_named: ViewFinder) -> Self:
        check_keys(entry, {"name": str, "penalty": float, "signed": bool})
        if not 0 < (penalty := entry.get("penalty", 0.05)) < math.inf:
            raise L1scopeError('"penalty" must be above 0.')
        check_installed()
        return cls(entry.get("name", "token states"), entry.get("signed", False), float(penalty))

    def with_options(self, options: Mapping[str, Any]) -> Self:
        return replace(self, **{name: options[name] for name in _OPTIONS if name in options})

    def check_size(self, texts: int) -> None:
        needed = texts * _BYTES_PER_TEXT + texts**2 * _BYTES_PER_PAIR
        if texts > MOST_TEXTS or needed > usable_memory():
            raise L1scopeError(
                f"A language model's members take up to {MOST_TEXTS:,} texts, memory allowing. "
                f"These {texts:,} need {needed / 1e9:.1f} GB, and {usable_memory() / 1e9:.1f} GB "
                "can be used. Choose fewer (--where, --labels, --balance level), or use "
                "--system default."
            )

    def suited_to(self, tokens: Tokens, adaptive: bool) -> Self:
        self.check_size(len(tokens.texts))
        found = find_language_model(self.language_model, tokens.language, self.device)
        return replace(self, model=found)

    @classmethod
    def held_out(
        cls, members: Sequence[Self], tokens: Tokens, folds: Folds, workers: Workers, step: str
    ) -> list[list[HeldOutScores]]:
        model = _ready_model(members, workers)
        # The vectors are let go before the inverses are made, since both are large.
        gram = MomentVectors.of(tokens, model, workers).cosines(workers)
        return _solved(members, model, gram, folds, workers, step)

    @classmethod
    def fit(
        cls, members: Sequence[Self], tokens: Tokens, folds: Folds, workers: Workers
    ) -> list[tuple[FittedMember, np.ndarray]]:
        model = _ready_model(members, workers)
        vectors = MomentVectors.of(tokens, model, workers)
        solved = _solved(members, model, vectors.cosines(workers), folds, workers, "Training")
        fits = [scores.fit for [scores] in solved if scores.fit]
        weights = vectors.weighted_sums(np.hstack([fit.dual for fit in fits]), workers)
        parts = zip(np.split(weights, len(fits), axis=1), fits, solved, strict=True)
        return [
            (MomentWeights(model, own, fit.intercepts), scores.inner[0])
            for own, fit, [scores] in parts
        ]

    def describe(self, members: Sequence[Member]) -> tuple[str, str]:
        return f"ridge regression (λ = {self.penalty:g})", "the second moments of token states"

    @classmethod
    def remarks(cls, members: Sequence[Self], scores: Sequence[HeldOutScores]) -> list[str]:
        return [scores[0].remark]

    @property
    def sources(self) -> frozenset[Hashable]:
        return frozenset(["token states"])

    def permutes_cheaply(self, training_texts: int) -> bool:
        return True


def _ready_model(members: Sequence[MomentMember], workers: Workers) -> LanguageModel:
    """A run's options are the same for all its members, so they share one model."""
    [model] = {member.model for member in members}
    assert model, "suited_to finds the model"
    return model.ready(workers)


def _solved(
    members: Sequence[MomentMember],
    model: LanguageModel,
    gram: np.ndarray,
    folds: Folds,
    workers: Workers,
    step: str,
) -> list[list[HeldOutScores]]:
    task = partial(ridge_scores, gram, features=model.features, folds=folds)
    penalties = [member.penalty for member in members]
    [layer] = model.layers
    remark = (
        f"Token states came from layer {layer} of the frozen language model {model}, run in "
        f"{model.precision}. They were whitened by statistics of a fixed text, and a text was the "
        "matrix square root of their second moments."
    )
    solved = dual_workers(workers, len(gram)).map(task, penalties, step)
    return [[replace(scores, remark=remark) for scores in own] for own in solved]
