"""Rate ratios within cells of topic and level, with intervals that take the writer as the unit.

The ratio is that of a Poisson regression with a term per cell and the log of the opportunities as
offset. Its variance is the sandwich estimate, clustered by writer (Liang and Zeger 1986).
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

TAIL = 0.025


class Ratios(NamedTuple):
    """Each has a row per feature and a column per label. NaN means not estimable."""

    ratio: np.ndarray
    low: np.ndarray
    high: np.ndarray
    log_error: np.ndarray


def rate_ratios(
    uses: np.ndarray, chances: np.ndarray, writer: np.ndarray, label: np.ndarray, cell: np.ndarray
) -> Ratios:
    """Each label's rate over that of all the others, with a 95% interval.

    `uses` and `chances` have a row per feature. Their columns are described by `writer` (in runs),
    `label` and `cell`.
    """
    from scipy.special import stdtrit

    ratio, error, freedom, bound = _fit_all(uses, chances, writer, label, cell)
    # The quantile is slow to compute and smooth in 1 / freedom, which lies between 0 and 1/2.
    grid = np.linspace(1e-9, 0.5, 200)
    margin = np.exp(np.interp(1 / freedom, grid, stdtrit(1 / grid, 1 - TAIL)) * error)
    never, only = ratio == 0, np.isinf(ratio)
    low = np.select([never, only], [0, bound], ratio / margin)
    high = np.select([never, only], [bound, np.inf], ratio * margin)
    return Ratios(ratio, low, high, error)


@njit(cache=True, nogil=True)
def _fit_all(
    uses: np.ndarray, chances: np.ndarray, writer: np.ndarray, label: np.ndarray, cell: np.ndarray
) -> np.ndarray:
    """Ratios, their log standard errors and degrees of freedom, and bounds for 0 and infinity."""
    shape = label.max() + 1, cell.max() + 1
    fits = np.full((4, len(uses), shape[0]), np.nan)
    for feature in range(len(uses)):
        y, n = uses[feature], chances[feature]
        used, had, by_writer = np.zeros(shape), np.zeros(shape), np.zeros(writer.max() + 1)
        for row in range(len(y)):
            used[label[row], cell[row]] += y[row]
            had[label[row], cell[row]] += n[row]
            by_writer[writer[row]] += y[row]
        all_used, all_had, users = used.sum(axis=0), had.sum(axis=0), np.zeros(shape[1])
        for row in np.flatnonzero(y):
            users[cell[row]] += y[row] / by_writer[writer[row]]

        for own in range(shape[0]):
            shared = np.flatnonzero((all_used > 0) & (had[own] > 0) & (had[own] < all_had))
            if not len(shared):
                continue
            odds = had[own][shared] / (all_had[shared] - had[own][shared])
            totals, observed = all_used[shared], used[own][shared].sum()
            if observed == 0:
                fits[0, feature, own] = 0
                fits[3, feature, own] = _bound_without_use(odds, users[shared])
            elif observed == totals.sum():
                fits[0, feature, own] = np.inf
                fits[3, feature, own] = 1 / _bound_without_use(1 / odds, users[shared])
            else:
                ratio, information = _likeliest_ratio(odds, totals, observed)
                # Per cell, for the others and for the label: a residual's weight, and the rate.
                weights, rates = np.zeros((shape[1], 2)), np.zeros((shape[1], 2))
                for c in shared:
                    scaled = all_had[c] + (ratio - 1) * had[own, c]
                    share = ratio * had[own, c] / scaled
                    weights[c, 0], weights[c, 1] = -share, 1 - share
                    rates[c, 0], rates[c, 1] = all_used[c] / scaled, ratio * all_used[c] / scaled
                squares, fourths = _influence(y, n, writer, label, cell, own, weights, rates)
                # With few users the sandwich can be near 0, so the binomial variance is a floor.
                floor = information * max(1 - totals.sum() / all_had[shared].sum(), 0)
                fits[0, feature, own] = ratio
                fits[1, feature, own] = math.sqrt(max(squares, floor)) / information
                # Satterthwaite: few degrees of freedom where few writers make up the variance.
                fits[2, feature, own] = max(2 * squares**2 / max(fourths, 1e-100), 2)
    return fits


@njit(cache=True, nogil=True)
def _likeliest_ratio(odds: np.ndarray, totals: np.ndarray, observed: float) -> tuple[float, float]:
    """The ratio at which the label's expected uses equal the observed, and the information there.

    The expectation is concave in the ratio, so Newton's method climbs to it from below.
    """
    ratio = observed / (totals * odds).sum()
    for _ in range(200):
        expected = information = 0.0
        for c in range(len(odds)):
            share = ratio * odds[c] / (1 + ratio * odds[c])
            expected += totals[c] * share
            information += totals[c] * share * (1 - share)
        if observed - expected < 1e-9 * information:
            break
        ratio *= 1 + (observed - expected) / information
    return ratio, information


@njit(cache=True, nogil=True)
def _bound_without_use(odds: np.ndarray, users: np.ndarray) -> float:
    """The ratio at which the chance is `TAIL` that none of the users has the label."""
    ratio = 0.0
    for _ in range(200):
        short, slope = -math.log(TAIL), 0.0
        for c in range(len(odds)):
            short -= users[c] * math.log1p(ratio * odds[c])
            slope += users[c] * odds[c] / (1 + ratio * odds[c])
        if short < 1e-6:
            break
        ratio += short / slope
    return ratio


@njit(cache=True, nogil=True)
def _influence(
    y: np.ndarray,
    n: np.ndarray,
    writer: np.ndarray,
    label: np.ndarray,
    cell: np.ndarray,
    own: int,
    weights: np.ndarray,
    rates: np.ndarray,
) -> tuple[float, float]:
    """The sums of the squares and of the fourth powers of the writers' weighted residuals."""
    squares = fourths = residual = 0.0
    for row in range(len(y)):
        c, side = cell[row], int(label[row] == own)
        residual += weights[c, side] * (y[row] - n[row] * rates[c, side])
        if row + 1 == len(y) or writer[row + 1] != writer[row]:
            squares += residual**2
            fourths += residual**4
            residual = 0.0
    return squares, fourths
