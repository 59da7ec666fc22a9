"""Held-out accuracy at every cut of a dendrogram that was fitted on training texts alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from l1scope.features.counts import Counts
from l1scope.features.encoding import encode
from l1scope.folds import Split, inner_splits
from l1scope.grouping.choices import tally_choices
from l1scope.grouping.dendrogram import cluster, cutoffs_to
from l1scope.grouping.encodings import MicroAverages, Presence, shares_within
from l1scope.grouping.logistic import fit_logistic
from l1scope.workers import Workers

BVM, SC, SC_BVM = SETTINGS = ("bvm", "s/c", "s/c+bvm")
INNER_FOLDS = 3
# Only the top label counts here, and closer fits than this hardly ever change it.
TOLERANCE = 3e-3


@dataclass(frozen=True, eq=False)
class Curve:
    """One setting in one split: with no grouping first, then at 0.1, 0.2 and so on to the root."""

    groups: np.ndarray
    features: np.ndarray
    correct: np.ndarray


def score_cuts(
    counts: Counts,
    labels: np.ndarray,
    settings: Sequence[str],
    distance: str,
    transposed: bool,
    split: Split,
) -> list[Curve]:
    """A curve for each setting. Each fit starts from that of the cut before."""
    known, size = labels[split.train], len(split.train)
    choices = tally_choices(counts.take(split.train), known)
    tree = cluster(choices.profiles(transposed), distance)
    counts = counts.take(np.concatenate([split.train, split.test]))
    presence = encode(Presence(choices.variables), counts)
    located = MicroAverages.of(choices).locate(counts)
    frequency = choices.by_label.sum(axis=1)
    label_count = int(labels.max()) + 1

    fits: dict[str, tuple[np.ndarray, np.ndarray]] = {}
    points: dict[str, list[tuple[int, int, int]]] = {setting: [] for setting in settings}
    last_count, last_column = -1, np.zeros(0, dtype=np.int64)
    for grouping in [np.arange(len(tree.order)), *map(tree.cut, cutoffs_to(tree.root))]:
        group_count = grouping.max(initial=-1) + 1
        if group_count == last_count:
            for curve in points.values():
                curve.append(curve[-1])
            continue
        encoding = MicroAverages.of(choices, grouping, transposed)
        group, column = encoding.place(*located)
        kept = np.flatnonzero(column >= 0)
        pooling = csr_array(
            (np.ones(len(kept), np.float32), (kept, column[kept])), (len(column), encoding.width)
        )
        averages = shares_within(counts.matrix, group) @ pooling
        column = column[choices.column]
        for setting in settings:
            if setting == BVM and BVM in fits:
                continue
            matrix = {BVM: presence, SC: averages}.get(setting)
            if matrix is None:
                matrix = hstack([averages, presence], format="csr")
            start = fits.get(setting)
            if start is not None:
                weights = start[0]
                share = frequency / np.bincount(column, frequency)[column]
                merged = np.zeros((encoding.width, label_count))
                np.add.at(merged, column, weights[last_column] * share[:, None])
                start = np.vstack([merged, weights[last_column.max() + 1 :]]), start[1]
            fit = fits[setting] = fit_logistic(
                matrix[:size], known, label_count, start=start, tolerance=TOLERANCE
            )
            predicted = (matrix[size:] @ fit[0] + fit[1]).argmax(axis=1)
            correct = int((predicted == labels[split.test]).sum())
            points[setting].append((group_count, matrix.shape[1], correct))
        last_count, last_column = group_count, column
    return [Curve(*np.array(points[setting]).T) for setting in settings]


def aligned(values: Sequence[np.ndarray]) -> np.ndarray:
    """Several splits' values, a row each. A split that is cut past its root keeps one group."""
    longest = max(map(len, values))
    return np.array([np.pad(row, (0, longest - len(row)), mode="edge") for row in values])


def choose_cutoff(
    counts: Counts,
    labels: np.ndarray,
    groups: np.ndarray,
    distance: str,
    transposed: bool,
    seed: int,
    workers: Workers | None = None,
) -> float:
    """The lowest cut-off at which s/c+bvm does best on inner folds that keep `groups` whole."""
    from functools import partial

    splits = inner_splits(labels, groups, INNER_FOLDS, seed)
    task = partial(score_cuts, counts, labels, [SC_BVM], distance, transposed)
    curves = workers.map(task, splits) if workers else map(task, splits)
    correct = aligned([curve.correct for (curve,) in curves]).sum(axis=0)
    return float(correct[1:].argmax() + 1) / 10
