"""Whether two systems differ, and how far the members of one agree."""

import math

import numpy as np

MOST_EXACT_WRITERS = 2000


def mcnemar(first_right: np.ndarray, second_right: np.ndarray, groups: np.ndarray) -> float:
    """The two-sided p of McNemar's test, with whole writers as the unit.

    If the systems are equally good, each writer's surplus of texts that the first gets right could
    as well be a deficit. With one text each, this is the exact binomial form of the test. With
    very many writers the sum is taken as normal.
    """
    surplus = np.bincount(groups, first_right.astype(float) - second_right).round().astype(int)
    sizes, observed = np.abs(surplus[surplus != 0]), abs(int(surplus.sum()))
    if len(sizes) > MOST_EXACT_WRITERS:
        return math.erfc(observed / math.sqrt(2 * float(sizes @ sizes)))
    chances = np.ones(1)
    for size in sizes:
        chances = (np.pad(chances, (size, 0)) + np.pad(chances, (0, size))) / 2
    sums = 2 * np.arange(len(chances)) - sizes.sum()
    return min(1.0, float(chances[np.abs(sums) >= observed].sum()))


def holm(p: np.ndarray) -> np.ndarray:
    """P-values adjusted for their number, by Holm's step-down method."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def yule_q(first_right: np.ndarray, second_right: np.ndarray) -> float | None:
    """Yule's Q: 1 if two members get the same texts right, and 0 if they err independently."""
    neither, second, first, both = np.bincount(2 * first_right + second_right, minlength=4).tolist()
    together, apart = both * neither, first * second
    return (together - apart) / (together + apart) if together + apart else None
