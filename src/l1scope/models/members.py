"""Fitting one member by ordinary means: its encoders, then its classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from l1scope.features.counts import Counts
from l1scope.features.encoding import Encoding, encode, with_values
from l1scope.features.view import Measures, View
from l1scope.folds import inner_splits
from l1scope.grouping.encodings import CutAverages
from l1scope.grouping.logistic import fit_logistic
from l1scope.models.descent import FEW_PASSES, UNTIL_SETTLED, fit_ridges, fit_svms
from l1scope.models.encoders import ENCODERS, per_cell
from l1scope.models.system import Input, Member

MOST_WEIGHTS = 100_000_000


@dataclass(frozen=True, eq=False)
class Training:
    """The rows to fit on. `label_of` and `groups` cover all rows, but only these are read."""

    rows: np.ndarray
    label_of: np.ndarray
    label_count: int
    groups: np.ndarray
    seed: int

    def inner(self, folds: int) -> list[tuple["Training", np.ndarray]]:
        """For each inner fold, its own training and the positions in `rows` that it holds out."""
        splits = inner_splits(self.label_of[self.rows], self.groups[self.rows], folds, self.seed)
        settings = self.label_of, self.label_count, self.groups, self.seed
        return [(Training(self.rows[split.train], *settings), split.test) for split in splits]

    @property
    def signs(self) -> np.ndarray:
        """For each label, 1 on its training rows, -1 on the other training rows, and else 0."""
        signs = np.zeros((len(self.label_of), self.label_count), dtype=np.float32)
        signs[self.rows] = signs_of(self.label_of[self.rows], self.label_count)
        return signs


@dataclass(frozen=True, eq=False)
class Fit:
    """A member fitted on a training set, with the scores that its combiner needs.

    `scores` covers every row. `inner` has the training rows' scores from fits that left them out.
    """

    encodings: list[Encoding]
    weights: np.ndarray
    intercepts: np.ndarray
    scores: np.ndarray
    inner: np.ndarray

    @property
    def cutoff(self) -> float | None:
        """The height at which a grouped input was cut."""
        return next((one.cutoff for one in self.encodings if isinstance(one, CutAverages)), None)


def signs_of(label_of: np.ndarray, label_count: int) -> np.ndarray:
    return np.where(label_of[..., None] == np.arange(label_count), np.float32(1), np.float32(-1))


def fit_member(
    member: Member, counts: Mapping[View | Measures, Counts], training: Training, inner_folds: int
) -> Fit:
    """With no `inner_folds`, the inner scores are the fit's own, which no combiner may use."""
    encodings = [_fit_encoding(part, counts[part.view], training) for part in member.inputs]
    blocks = [
        encode(encoding, counts[part.view])
        for part, encoding in zip(member.inputs, encodings, strict=True)
    ]
    relearn = any(ENCODERS[part.encoder].learns_from_labels for part in member.inputs)
    matrix = side_by_side(blocks, member.unit_length)
    weights, intercepts, scores, inner = fit_rows(
        member, matrix, training, 0 if relearn else inner_folds
    )
    for fold, held in training.inner(inner_folds) if relearn and inner_folds else []:
        # An encoder that has seen a text's label would flatter that text's inner score.
        refitted = [
            encode(_fit_encoding(part, counts[part.view], fold), counts[part.view])
            if ENCODERS[part.encoder].learns_from_labels
            else block
            for part, block in zip(member.inputs, blocks, strict=True)
        ]
        fold_scores = fit_rows(member, side_by_side(refitted, member.unit_length), fold, 0)[2]
        inner[held] = fold_scores[training.rows[held]]
    return Fit(encodings, weights, intercepts, scores, inner)


def fit_rows(
    member: Member,
    matrix: csr_array,
    training: Training,
    inner_folds: int,
    private: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The classifier on encoded rows: the last four fields of a `Fit`."""
    folds = training.inner(inner_folds) if inner_folds else []
    trainings = [training, *(fold for fold, _ in folds)]
    # Fits share passes over the rows, unless their weights would take too much memory together.
    together = matrix.shape[1] * training.label_count * len(trainings) <= MOST_WEIGHTS
    every: list[np.ndarray] = []
    for batch in [trainings] if together else [[one] for one in reversed(trainings)]:
        weights, intercepts = _fit_classifiers(member, matrix, training.rows, batch, private)
        every[:0] = np.hsplit(matrix @ weights + intercepts, len(batch))
    scores, *of_folds = every
    inner = scores[training.rows]
    for (_, held), of_fold in zip(folds, of_folds, strict=True):
        inner[held] = of_fold[training.rows[held]]
    own = slice(training.label_count)
    return np.ascontiguousarray(weights[:, own]), intercepts[own], scores, inner


def side_by_side(blocks: Sequence[csr_array], unit_length: bool) -> csr_array:
    matrix = blocks[0] if len(blocks) == 1 else hstack(blocks, format="csr")
    if not unit_length:
        return matrix
    values = matrix.data / per_cell(matrix, lengths_of([matrix]))
    return with_values(matrix, values)


def lengths_of(blocks: Sequence[csr_array]) -> np.ndarray:
    """The Euclidean length of each row of the blocks side by side; 1 for an empty row."""
    squares = sum(
        with_values(block, block.data**2) @ np.ones(block.shape[1], dtype=np.float32)
        for block in blocks
    )
    return np.sqrt(np.where(squares > 0, squares, 1))


def _fit_encoding(part: Input, counts: Counts, training: Training) -> Encoding:
    encoder, rows, options = ENCODERS[part.encoder], training.rows, dict(part.options)
    if encoder.learns_from_labels:
        options["seed"] = training.seed
    labelled = (training.label_of[rows], training.groups[rows]) if encoder.variationist else ()
    return encoder.fit(counts.take(rows), *labelled, **options)


def _fit_classifiers(
    member: Member,
    matrix: csr_array,
    rows: np.ndarray,
    trainings: Sequence[Training],
    private: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and intercepts for each training, side by side. All lie within `rows`."""
    if member.classifier == "logistic":
        return _fit_logistics(matrix, trainings, member.strength)
    signs = np.hstack([one.signs for one in trainings])
    if member.classifier == "svm":
        return fit_svms(matrix, signs, rows, member.strength)
    # A kernel member comes here only when the corpus is too large for its closed form.
    steps = FEW_PASSES if member.is_kernel else UNTIL_SETTLED
    return fit_ridges(matrix, signs, rows, member.strength, steps, private)


def _fit_logistics(
    matrix: csr_array, trainings: Sequence[Training], C: float
) -> tuple[np.ndarray, np.ndarray]:
    fits = [
        fit_logistic(matrix[one.rows], one.label_of[one.rows], one.label_count, C)
        for one in trainings
    ]
    weights, intercepts = (np.hstack(part).astype(np.float32) for part in zip(*fits, strict=True))
    return weights, intercepts
