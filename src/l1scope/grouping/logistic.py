"""One-versus-rest L2 logistic regression, with the objective of LIBLINEAR (Fan et al. 2008).

Each label minimises ½|w|² + C Σ log(1 + exp(-y w·x)), where x ends in a constant 1, so that the
intercept is regularised too. The method is coordinate descent in the dual, which has one unknown
per text, so a fit can start from one on other columns. A pass over the texts serves four labels.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

LANES = 4
MOST_PASSES = 300
# Beyond this many texts, they are visited in runs of neighbours, which memory serves much faster.
MOST_RUNS = 4096
# With nothing to start from, every text is taken to be well classified, so the weights start small.
FIRST_MARGIN = 6.0

# A sparse matrix as the compiled functions take it: row offsets, columns and values.
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


def fit_logistic(
    matrix: csr_array | np.ndarray,
    labels: np.ndarray,
    label_count: int,
    C: float = 1.0,
    *,
    start: np.ndarray | None = None,
    tolerance: float = 1e-4,
) -> tuple[np.ndarray, np.ndarray]:
    """The weights (columns by labels) and intercepts; `matrix @ weights + intercepts` is log-odds.

    `start` is a guess at those log-odds, and `tolerance` is roughly the error left in them.
    """
    matrix = csr_array(matrix)
    if len(labels) >= MOST_RUNS:
        # Runs of like texts, as in a corpus sorted by label, would double the number of passes.
        order = np.random.default_rng(0).permutation(len(labels))
        matrix, labels = matrix[order], labels[order]
        start = None if start is None else start[order]
    rows = (
        matrix.indptr.astype(np.uint64),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        matrix.data.astype(np.float32, copy=False),
    )
    weights = np.empty((matrix.shape[1] + 1, label_count))
    for first in range(0, label_count, LANES):
        # Spare lanes repeat the last label, and so cost no further passes.
        lanes = np.arange(first, first + LANES).clip(max=label_count - 1)
        signs = np.where(labels[:, None] == lanes, 1.0, -1.0)
        margins = np.full(signs.shape, FIRST_MARGIN)
        if start is not None:
            margins = signs * start.take(lanes, axis=1)
        found, settled = _descend(rows, len(weights), signs, margins, float(C), tolerance)
        weights[:, lanes] = found if settled else _newton(matrix, signs, C, tolerance)
    return weights[:-1], weights[-1]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend(
    rows: Rows, width: int, signs: np.ndarray, margins: np.ndarray, C: float, tolerance: float
) -> tuple[np.ndarray, bool]:
    """The weights, and whether they settled.

    The weights are always the sum of the texts, each times its pull y C / (1 + exp(margin)). They
    are optimal when each margin assumed is the margin y w·x that they give.
    """
    offsets, _, values = rows
    weights, change = np.zeros((width, LANES)), np.empty(LANES)
    wrong, norms = np.empty_like(margins), np.ones(len(signs))
    for text in range(len(signs)):
        for cell in range(offsets[text], offsets[text + 1]):
            norms[text] += values[cell] * values[cell]
        for lane in range(LANES):
            wrong[text, lane] = 1 / (1 + np.exp(margins[text, lane]))
            change[lane] = C * signs[text, lane] * wrong[text, lane]
        _add_row(rows, text, change, weights)
    order: np.ndarray = np.empty(len(signs), dtype=np.int64)
    state = 1
    for _ in range(MOST_PASSES):
        state, error = _reorder(order, state), 0.0
        for text in order:
            scores = _scores(rows, text, weights)
            for lane in range(LANES):
                gap = signs[text, lane] * scores[lane] - margins[text, lane]
                before = wrong[text, lane]
                error += gap * gap
                # Newton's step. Up to a length of 1 it cannot overshoot by enough to do harm.
                step = gap / (1 + C * norms[text] * before * (1 - before))
                margins[text, lane] += min(max(step, -1.0), 1.0)
                wrong[text, lane] = 1 / (1 + np.exp(margins[text, lane]))
                change[lane] = C * signs[text, lane] * (wrong[text, lane] - before)
            _add_row(rows, text, change, weights)
        if error <= tolerance**2 * signs.size:
            return weights, True
    return weights, False


@njit(inline="always")
def _scores(rows: Rows, text: int, weights: np.ndarray) -> tuple[float, float, float, float]:
    """A text's score in each lane. The lanes are spelled out so that they stay in registers."""
    offsets, columns, values = rows
    a, b, c, d = weights[-1, 0], weights[-1, 1], weights[-1, 2], weights[-1, 3]
    for cell in range(offsets[text], offsets[text + 1]):
        column, value = columns[cell], values[cell]
        a += value * weights[column, 0]
        b += value * weights[column, 1]
        c += value * weights[column, 2]
        d += value * weights[column, 3]
    return a, b, c, d


@njit(inline="always")
def _add_row(rows: Rows, text: int, times: np.ndarray, weights: np.ndarray) -> None:
    offsets, columns, values = rows
    in_registers = times[0], times[1], times[2], times[3]
    for cell in range(offsets[text], offsets[text + 1]):
        column, value = columns[cell], values[cell]
        for lane in range(LANES):
            weights[column, lane] += value * in_registers[lane]
    for lane in range(LANES):
        weights[-1, lane] += times[lane]


@njit(inline="always")
def _reorder(order: np.ndarray, state: int) -> int:
    """Fill in the texts by shuffled runs. The generator is Lehmer's, so that every fit is alike."""
    length, filled = 1 + len(order) // MOST_RUNS, 0
    runs: np.ndarray = np.arange(0, len(order), length)
    for place in range(1, len(runs)):
        state = state * 48271 % 2147483647
        other = state * (place + 1) >> 31
        runs[place], runs[other] = runs[other], runs[place]
    for run in runs:
        for text in range(run, min(run + length, len(order))):
            order[filled] = text
            filled += 1
    return state


def _newton(matrix: csr_array, signs: np.ndarray, C: float, tolerance: float) -> np.ndarray:
    """Newton's method in the primal, for the large values or large C that stall the descent."""
    from scipy.optimize import minimize
    from scipy.sparse import hstack
    from scipy.special import expit

    rows = hstack([matrix, csr_array(np.ones((len(signs), 1)))], format="csr")

    def loss(weights: np.ndarray, sign: np.ndarray) -> tuple[float, np.ndarray]:
        margins = sign * (rows @ weights)
        gradient = weights - C * (sign * expit(-margins)) @ rows
        return weights @ weights / 2 + C * np.logaddexp(0, -margins).sum(), gradient

    def bend(weights: np.ndarray, direction: np.ndarray, sign: np.ndarray) -> np.ndarray:
        share = expit(rows @ weights)
        return direction + C * (share * (1 - share) * (rows @ direction)) @ rows

    zero = np.zeros(rows.shape[1])
    options = {"method": "trust-ncg", "jac": True, "hessp": bend, "tol": tolerance}
    return np.column_stack([minimize(loss, zero, (sign,), **options).x for sign in signs.T])
