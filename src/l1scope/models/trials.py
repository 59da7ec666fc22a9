"""What members are asked to score, and what they answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from l1scope.folds import Split
from l1scope.models.members import Training
from l1scope.models.system import Member


@dataclass(frozen=True, eq=False)
class Trial:
    """Splits to fit and score under each of several labellings, which has a row per labelling."""

    splits: Sequence[Split]
    labellings: np.ndarray
    label_count: int
    groups: np.ndarray
    seed: int

    def training(self, split: Split, labelling: int) -> Training:
        labels = self.labellings[labelling]
        return Training(split.train, labels, self.label_count, self.groups, self.seed)


@dataclass(frozen=True, eq=False)
class Scores:
    """One member in one split. Both arrays run over labellings, texts and labels.

    `inner` scores the training texts, each from a fit that left it out. `cutoff` is the height at
    which a grouped input was cut. `dual` is α, where a kernel member was fitted on all texts.
    """

    inner: np.ndarray
    test: np.ndarray
    features: int
    solver: str
    cutoff: float | None = None
    dual: np.ndarray | None = None


# A member, and the number of inner folds that its system's combiner needs.
Request = tuple[Member, int]
