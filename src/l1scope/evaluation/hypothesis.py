"""Which variants mark one label against the others (Bykh and Meurers 2016, section 7)."""

from dataclasses import dataclass
from functools import partial
from statistics import NormalDist

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from l1scope.errors import NotApplicable
from l1scope.evaluation.design import Design
from l1scope.evaluation.sweep import sweep
from l1scope.features.counts import Counts
from l1scope.features.encoding import encode
from l1scope.folds import inner_splits
from l1scope.grouping.cuts import ROUGHEST, SC, SC_BVM, choose_cutoff
from l1scope.grouping.encodings import Presence
from l1scope.grouping.logistic import fit_logistic
from l1scope.grouping.tables import NamedTree
from l1scope.workers import Workers

ERROR_RATE = 0.05
RESAMPLES = 200
FEWEST_WRITERS = 10
MEMBERS_NAMED = 12
# A constant column this large leaves the intercept all but unpenalised, like LIBLINEAR's -B.
FREE_INTERCEPT = 10.0


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """`focus` against the labels in `against`. A positive weight speaks for `focus`.

    `sweep` is laid out like `GroupStudy.sweep`, for s/c+bvm on this two-way question, and `cutoff`
    is its peak unless one was given. The other tables start with `setting, cutoff, group, size,
    members`: s/c at the root, then s/c+bvm at the cut-off, with the number of variables in the
    group and the most frequent of them.

    - `patterns` is the paper's Table 2, fitted on all texts. It goes on with `variant, weight`: the
      variant with the highest positive weight, or null.
    - `weights` goes on with `variant, weight` for every variant.
    - `confirmation` has groups of its own, fitted with their cut-off on half of the writers. It
      goes on with `variant, closest_group` (the group of `patterns` with most of its occurrences),
      `first_half_weight`, then `weight, low, high` (95%) on the other half, and `confirmed`: true
      or false for each group's pattern in the first half, and null for its other variants. The
      last four are null for a variant that the other half never uses. The table is None where
      there are too few writers.

    In the transposed form `variable` stands in place of `variant`. `notes` are for the reader.
    """

    focus: str
    against: tuple[str, ...]
    cutoff: float
    sweep: pl.DataFrame
    patterns: pl.DataFrame
    weights: pl.DataFrame
    confirmation: pl.DataFrame | None
    notes: tuple[str, ...]

    def tables(self) -> dict[str, pl.DataFrame]:
        tables = {
            "hypothesis": self.patterns,
            "hypothesis-weights": self.weights,
            "hypothesis-sweep": self.sweep,
            "hypothesis-confirmation": self.confirmation,
        }
        return {stem: table for stem, table in tables.items() if table is not None}


def study_hypothesis(
    design: Design,
    counts: Counts,
    tree: NamedTree,
    focus: str,
    cutoff: float | None,
    workers: Workers,
) -> Hypothesis:
    """Section 7, given the `tree` of all texts. Every label of the design informs the groups."""
    # The focus is target 0, so a fit for one label is the focus against the rest.
    targets = (design.label_of != design.labels.index(focus)).astype(np.int64)
    curve = sweep(design, counts, tree.clustering, workers, [SC_BVM], targets)
    best = curve.filter("optimistic_peak")["cutoff"].item() if cutoff is None else cutoff
    parts = []
    for setting, height in _settings(tree, best):
        columns = _columns(tree, setting, height)
        weights = fit_logistic(_matrix(tree, setting, height, counts), targets, 1)[0]
        parts.append(columns.with_columns(weight=weights[: columns.height, 0]))
    table = pl.concat(parts)
    is_pattern = _is_pattern("weight")
    patterns = table.group_by(table.columns[:5], maintain_order=True).agg(
        pl.col(tree.roles[1], "weight").filter(is_pattern).first()
    )
    larger_side = np.bincount(targets).max() / len(targets)
    notes = [
        "These groups and weights were fitted on the same labels, which flatters them.",
        f"Always guessing the larger side is right for {larger_side:.1%} of the texts.",
    ]
    try:
        confirmation = _confirm(design, counts, tree, best, targets, cutoff, workers)
        tested = confirmation["confirmed"].drop_nulls()
        notes.append(
            f"Patterns from half of the writers were tested on the other half: {tested.sum()} of "
            f"{len(tested)} confirmed."
        )
    except NotApplicable as reason:
        confirmation = None
        notes.append(str(reason))
    against = tuple(label for label in design.labels if label != focus)
    return Hypothesis(focus, against, best, curve, patterns, table, confirmation, tuple(notes))


def _confirm(
    design: Design,
    counts: Counts,
    whole: NamedTree,
    whole_cutoff: float,
    targets: np.ndarray,
    cutoff: float | None,
    workers: Workers,
) -> pl.DataFrame:
    """Groups, cut-off and patterns from half of the writers; weights from the other half."""
    fewest = min(len(np.unique(design.groups[targets == side])) for side in (0, 1))
    if fewest < FEWEST_WRITERS:
        raise NotApplicable(
            f"The patterns were not put to the test on other writers: that needs {FEWEST_WRITERS} "
            f"writers on each side, and one side has {fewest}."
        )
    halves = inner_splits(design.label_of, design.groups, 2, design.seed)[0]
    first, second = halves.train, halves.test
    found_in, labels = counts.take(first), design.label_of[first]
    tree = NamedTree.fit(found_in, labels, whole.clustering)
    if cutoff is None:
        cutoff = choose_cutoff(
            found_in,
            labels,
            design.groups[first],
            tree.clustering,
            design.seed,
            targets=targets[first],
            workers=workers,
        )
    parts = []
    both = zip(_settings(tree, cutoff), _settings(whole, whole_cutoff), strict=True)
    for (setting, height), (_, whole_height) in both:
        columns = _columns(tree, setting, height)
        # A penalised intercept would pass the focus's share of the texts on to every variant.
        constant = csr_array(np.full((len(counts), 1), FREE_INTERCEPT))
        matrix = hstack([_matrix(tree, setting, height, counts), constant], format="csr")
        found = fit_logistic(matrix[first], targets[first], 1)[0][:, 0]
        weights, errors = _weights_with_errors(
            matrix[second], targets[second], design.groups[second], design.seed, workers
        )
        shown = slice(columns.height)
        used = pl.Series(matrix[second].count_nonzero(axis=0)[shown] > 0)
        closest = _closest(tree.grouped(height), whole.grouped(whole_height))
        parts.append(
            columns.join(closest, "group", maintain_order="left").with_columns(
                first_half_weight=found[shown],
                weight=pl.when(used).then(pl.Series(weights[shown])),
                error=errors[shown],
            )
        )
    return _with_intervals(pl.concat(parts))


def _with_intervals(table: pl.DataFrame) -> pl.DataFrame:
    """A pattern is confirmed if its weight is positive, with Bonferroni's correction."""
    weight, error, normal = pl.col("weight"), pl.col("error"), NormalDist()
    is_pattern = _is_pattern("first_half_weight").over("setting", "group")
    tested = table.select(is_pattern & weight.is_not_null()).to_series()
    margin = normal.inv_cdf(1 - ERROR_RATE / 2) * error
    bar = normal.inv_cdf(1 - ERROR_RATE / 2 / max(int(tested.sum()), 1)) * error
    return table.with_columns(
        low=weight - margin, high=weight + margin, confirmed=pl.when(tested).then(weight > bar)
    ).drop("error")


def _weights_with_errors(
    matrix: csr_array, targets: np.ndarray, groups: np.ndarray, seed: int, workers: Workers
) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and their spread over samples of writers drawn with replacement."""
    weights, intercepts = fit_logistic(matrix, targets, 1)
    writers = np.unique(groups, return_inverse=True)[1]
    task = partial(_resampled_weights, matrix, targets, writers, matrix @ weights + intercepts)
    seeds = np.random.SeedSequence(seed).spawn(RESAMPLES)
    return weights[:, 0], np.std(list(workers.map(task, seeds)), axis=0, ddof=1)


def _resampled_weights(
    matrix: csr_array,
    targets: np.ndarray,
    writers: np.ndarray,
    scores: np.ndarray,
    seed: np.random.SeedSequence,
) -> np.ndarray:
    count = writers.max() + 1
    times = np.bincount(np.random.default_rng(seed).integers(count, size=count), minlength=count)
    rows = np.repeat(np.arange(len(writers)), times[writers])
    weights, _ = fit_logistic(
        matrix[rows], targets[rows], 1, start=scores[rows], tolerance=ROUGHEST
    )
    return weights[:, 0]


def _is_pattern(weight: str) -> pl.Expr:
    """Within a group: the variant with the highest weight, if that is positive."""
    return (pl.col(weight).rank("ordinal", descending=True) == 1) & (pl.col(weight) > 0)


def _settings(tree: NamedTree, cutoff: float) -> list[tuple[str, float]]:
    return [(SC, float(tree.dendrogram.cutoffs[-1])), (SC_BVM, cutoff)]


def _matrix(tree: NamedTree, setting: str, cutoff: float, counts: Counts) -> csr_array:
    """The micro-averages, in the order of `_columns`, then any bvm columns."""
    averages = encode(tree.encoding(cutoff), counts)[:, tree.columns(cutoff)["column"].to_numpy()]
    if setting == SC:
        return averages
    return hstack([averages, encode(Presence(tree.choices.variables), counts)], format="csr")


def _columns(tree: NamedTree, setting: str, cutoff: float) -> pl.DataFrame:
    members = pl.col(tree.roles[0]).unique(maintain_order=True)
    groups = (
        tree.groups(cutoff)
        .group_by("group")
        .agg(size=members.len().cast(pl.Int64), members=members.head(MEMBERS_NAMED).str.join(", "))
    )
    return (
        tree.columns(cutoff)
        .join(groups, "group", maintain_order="left")
        .with_columns(setting=pl.lit(setting), cutoff=pl.lit(cutoff, pl.Float64))
        .select("setting", "cutoff", "group", "size", "members", tree.roles[1])
    )


def _closest(half: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """For each group of the half, the group of the whole that holds most of its occurrences."""
    return (
        half.join(
            whole.select("variable", "variant", closest_group="group"), ["variable", "variant"]
        )
        .group_by("group", "closest_group")
        .agg(pl.sum("occurrences"))
        .sort(-pl.col("occurrences"), "closest_group")
        .unique("group", keep="first")
        .drop("occurrences")
    )
