"""Nested cross-validation of kernel ridge regression from one matrix inverse.

With G = (K + λI)⁻¹ and α = GY, the model refitted without a set S of texts predicts
Y[S] − G[S,S]⁻¹ α[S] for them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from l1scope.corpus.folds import Split
from l1scope.models.held_out import Folds, HeldOutScores, KernelFit
from l1scope.solvers.lapack import invert, whiten
from l1scope.solvers.logistic import signs_of
from l1scope.solvers.sparse import times_dense
from l1scope.support.errors import L1scopeError


class Changes(NamedTuple):
    """How each split's Gram matrix differs from a common one: by U diag(amounts) Uᵀ.

    `columns` is U, with a row per text. `amounts` has a row per split, most of it 0.
    """

    columns: np.ndarray
    amounts: np.ndarray


class Inverse(NamedTuple):
    """The matrix `common - left @ right.T`, which is never formed."""

    common: np.ndarray
    left: np.ndarray
    right: np.ndarray

    def columns(self, wanted: np.ndarray) -> np.ndarray:
        found = self.common.take(wanted, axis=1)
        if self.left.size:
            found -= self.left @ self.right[wanted].T
        return found

    def blocks(self, rows: np.ndarray) -> np.ndarray:
        """The square block on the diagonal for each line of `rows`."""
        found = self.common[rows[:, :, None], rows[:, None, :]]
        if self.left.size:
            found -= self.left[rows] @ self.right[rows].transpose(0, 2, 1)
        return found


def ridge_scores(
    gram: np.ndarray, penalty: float, features: int, folds: Folds, changes: Changes | None = None
) -> list[HeldOutScores]:
    """A ridge's scores in each split, from the similarities of all texts in single precision.

    Only the lower triangle of `gram` is read. `features` is the number of columns to report.
    """
    common = ridge_inverse(gram, penalty)
    changes = changes or Changes(common[:, :0], np.zeros((len(folds.splits), 0)))
    all_targets = signs_of(folds.labellings.T, folds.label_count).reshape(len(common), -1)
    common_dual, scores = common @ all_targets, []
    for split, inverse in zip(folds.splits, _changed_inverses(common, changes), strict=True):
        shape = (-1, len(folds.labellings_in(split)), folds.label_count)
        targets, dual = (part[:, : shape[1] * shape[2]] for part in (all_targets, common_dual))
        if inverse.left.size:
            dual = dual - inverse.left @ (inverse.right.T @ targets)
        held_out = held_out_scores(inverse, targets, dual, split, folds.groups_in(split))
        inner, test = (part.reshape(shape).swapaxes(0, 1) for part in held_out)
        fit = KernelFit(dual, dual.sum(axis=0)) if len(split.train) == len(common) else None
        scores.append(HeldOutScores(inner, test, features, "dual", fit=fit))
    return scores


def _changed_inverses(common: np.ndarray, changes: Changes) -> Iterator[Inverse]:
    """Woodbury's identity: with V = GU, the new inverse is G − V (diag(1/amounts) + UᵀV)⁻¹ Vᵀ."""
    columns = csr_array(changes.columns.T)
    solved = times_dense(columns, common)
    for amounts in changes.amounts:
        own = np.flatnonzero(amounts)
        right = np.ascontiguousarray(solved[own].T)
        overlaps = times_dense(columns[own], right)
        middle = np.linalg.inv(overlaps + np.diag(1 / amounts[own].astype(float)))
        yield Inverse(common, right @ middle.astype(np.float32), right)


def ridge_inverse(gram: np.ndarray, penalty: float) -> np.ndarray:
    """G, from the lower triangle of a Gram matrix. Adding 1 fits an intercept."""
    gram = gram + 1
    gram[np.diag_indices_from(gram)] += penalty
    try:
        return invert(gram)
    except np.linalg.LinAlgError as error:
        raise L1scopeError(
            f"Ridge regression cannot be solved with a penalty of {penalty}. Use a larger one."
        ) from error


def held_out_scores(
    inverse: Inverse, targets: np.ndarray, dual: np.ndarray, split: Split, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Scores of the training texts, each without its group, and of the test texts.

    Both are what refitting on `split.train` would give. `dual` is `inverse @ targets`.

    Leaving a group out makes its own label rarer in training, which lowers that label's score for
    the group. A combiner could learn to read the true label from that dip, so the change in the
    targets' mean is added back.
    """
    outside = np.ones(len(targets), dtype=bool)
    outside[split.train] = False
    held = np.flatnonzero(outside)
    # With WᵀW = G[S,S]⁻¹, the training texts' own inverse is G − across @ across.T.
    across = inverse.columns(held)
    root = whiten(across[held], across) if len(held) else across[held]
    whitened = root @ dual[held]
    test = targets[split.test] - (root.T @ whitened)[np.searchsorted(held, split.test)]

    own_dual = dual - across @ whitened
    inner, mean = targets.copy(), targets[split.train].mean(axis=0)
    for members in _groups_by_size(split.train, groups):
        blocks, own = inverse.blocks(members), across[members]
        blocks -= own @ own.transpose(0, 2, 1)
        inner[members] -= np.linalg.inv(blocks) @ own_dual[members]
        surplus = (targets[members] - mean).sum(axis=1, keepdims=True)
        inner[members] += surplus / max(len(split.train) - members.shape[1], 1)
    return inner[split.train], test


def _groups_by_size(rows: np.ndarray, groups: np.ndarray) -> list[np.ndarray]:
    """For each size of group, an array with one group's rows in each line."""
    rows = rows[np.argsort(groups[rows], kind="stable")]
    sizes = np.bincount(groups[rows])[groups[rows]]
    return [rows[sizes == size].reshape(-1, size) for size in np.unique(sizes)]
