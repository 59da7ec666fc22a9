"""Tail probabilities of a label's total score when labels are permuted within strata.

A rare feature's total is far from normal, so the tail is a saddlepoint approximation (Daniels 1954)
in Barndorff-Nielsen's r* form, from the cumulant generating function K of the permutations.
"""

import math

import numpy as np
from numba import njit

# Within this many standard deviations the normal tail serves: such a p is never near significance.
NORMAL_WITHIN = 1.5
# K is exact in a stratum where one side has at most this many writers. In other strata, writers
# are drawn independently, and those of nearly the same score are pooled into bins.
EXACT_UP_TO = 8
BINS = 16
# The largest tilt, times the range of the scores, at which the exact K cannot underflow.
STEEPEST = 600 / EXACT_UP_TO


@njit(cache=True, nogil=True)
def upper_tails(
    scores: np.ndarray, labels: np.ndarray, strata: np.ndarray, signs: np.ndarray
) -> np.ndarray:
    """For each label, the chance that its writers' scores, times its sign, sum to this or more.

    The first three have an entry per writer, and `strata` ascends. A sign of 0 gives 1.
    """
    offsets = np.concatenate(
        (np.zeros(1, np.int64), np.flatnonzero(np.diff(strata)) + 1, np.full(1, len(strata)))
    )
    centred = scores.copy()
    drawn = np.zeros((len(offsets) - 1, len(signs)), np.int64)
    totals, variances = np.zeros(len(signs)), np.zeros(len(signs))
    for stratum in range(len(drawn)):
        start, stop = offsets[stratum], offsets[stratum + 1]
        size, squares = stop - start, 0.0
        mean = scores[start:stop].sum() / max(size, 1)
        for writer in range(start, stop):
            centred[writer] -= mean
            squares += centred[writer] ** 2
            totals[labels[writer]] += centred[writer]
            drawn[stratum, labels[writer]] += 1
        for label, k in enumerate(drawn[stratum]):
            variances[label] += squares * k * (size - k) / max(size * (size - 1), 1)

    tails = np.ones(len(signs))
    for label, sign in enumerate(signs):
        if sign and variances[label] > 1e-18:
            total, variance = sign * totals[label], variances[label]
            if total < NORMAL_WITHIN * math.sqrt(variance):
                tails[label] = _normal_tail(total / math.sqrt(variance))
            else:
                tails[label] = _saddlepoint(
                    sign * centred, offsets, drawn[:, label], total, variance
                )
    return tails


@njit(cache=True, nogil=True)
def _normal_tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


@njit(cache=True, nogil=True)
def _saddlepoint(
    scores: np.ndarray, offsets: np.ndarray, drawn: np.ndarray, total: float, variance: float
) -> float:
    exact = np.minimum(drawn, np.diff(offsets) - drawn) <= EXACT_UP_TO
    bins, remainder = _binned(scores, offsets, drawn, ~exact)
    steepest = STEEPEST / (scores.max() - scores.min())
    low, high, tilt = 0.0, math.inf, min(total / variance, steepest)
    for _ in range(60):
        k0, k1, k2 = _independent_cumulants(bins, remainder, tilt)
        for stratum in np.flatnonzero(exact):
            part = scores[offsets[stratum] : offsets[stratum + 1]]
            e0, e1, e2 = _exact_cumulants(part, drawn[stratum], tilt)
            k0, k1, k2 = k0 + e0, k1 + e1, k2 + e2
        # Chernoff's bound holds at any tilt, and is the exact tail of the most extreme total.
        exponent = max(tilt * total - k0, 1e-12)
        if (total - k1) ** 2 < 1e-4 * k2:
            w, v = math.sqrt(2 * exponent), tilt * math.sqrt(k2)
            return min(_normal_tail(w + math.log(v / w) / w), math.exp(-exponent))
        low, high = (tilt, high) if k1 < total else (low, tilt)
        if low == steepest:
            break
        newton = min(tilt + (total - k1) / max(k2, 1e-300), steepest)
        tilt = newton if low < newton < high else (low + min(high, steepest)) / 2
    return math.exp(-exponent)


@njit(cache=True, nogil=True)
def _exact_cumulants(scores: np.ndarray, drawn: int, tilt: float) -> tuple[float, float, float]:
    """K, K' and K'' for the sum of `drawn` of these centred scores, taken without replacement.

    The sum of exp(tilt * total) over all subsets is built up a writer at a time.
    """
    # Centred scores sum to nothing, so the writers left behind give the same total, negated.
    sign = 1 if 2 * drawn <= len(scores) else -1
    drawn = min(drawn, len(scores) - drawn)
    if drawn == 0:
        return 0.0, 0.0, 0.0
    sums = np.zeros((drawn + 1, 4))
    sums[0, 0] = sums[0, 3] = 1
    for score in scores:
        score *= sign
        weight = math.exp(tilt * score)
        for k in range(drawn, 0, -1):
            zeroth, first, second = sums[k - 1, 0], sums[k - 1, 1], sums[k - 1, 2]
            sums[k, 0] += weight * zeroth
            sums[k, 1] += weight * (first + score * zeroth)
            sums[k, 2] += weight * (second + score * (2 * first + score * zeroth))
            sums[k, 3] += sums[k - 1, 3]
    zeroth, first, second, subsets = sums[drawn]
    return math.log(zeroth / subsets), first / zeroth, second / zeroth - (first / zeroth) ** 2


@njit(cache=True, nogil=True)
def _binned(
    scores: np.ndarray, offsets: np.ndarray, drawn: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, float]:
    """Rows of (score, writers, chance to be drawn), and the variance that they leave out."""
    bins = np.empty((wanted.sum() * (2 * BINS + 1), 3))
    filled, remainder = 0, 0.0
    for stratum in np.flatnonzero(wanted):
        part = scores[offsets[stratum] : offsets[stratum + 1]]
        chance, scale = drawn[stratum] / len(part), BINS**2 / max(np.abs(part).max(), 1e-100)
        sums, sizes = np.zeros(2 * BINS + 1), np.zeros(2 * BINS + 1)
        squares = 0.0
        for score in part:
            slot = int(BINS + 0.5 + math.copysign(math.sqrt(abs(score) * scale), score))
            sums[slot] += score
            sizes[slot] += 1
            squares += score**2 * len(part) / (len(part) - 1)
        for slot in np.flatnonzero(sizes):
            bins[filled] = sums[slot] / sizes[slot], sizes[slot], chance
            squares -= sums[slot] ** 2 / sizes[slot]
            filled += 1
        remainder += squares * chance * (1 - chance)
    return bins[:filled], remainder


@njit(cache=True, nogil=True)
def _independent_cumulants(
    bins: np.ndarray, remainder: float, tilt: float
) -> tuple[float, float, float]:
    """K, K' and K'' for independent draws from the bins, plus normal noise of that variance."""
    k0, k1, k2 = remainder * tilt**2 / 2, remainder * tilt, remainder
    for row in range(len(bins)):
        score, writers, chance = bins[row, 0], bins[row, 1], bins[row, 2]
        weight = chance * math.exp(tilt * score)
        tilted = weight / (1 - chance + weight)
        k0 += writers * math.log(1 - chance + weight)
        k1 += writers * score * tilted
        k2 += writers * score**2 * tilted * (1 - tilted)
    return k0, k1, k2
