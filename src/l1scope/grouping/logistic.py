"""One-versus-rest L2 logistic regression, with the objective of LIBLINEAR (Fan et al. 2008).

Each label minimises ½|w|² + C Σ log(1 + exp(-y w·x)), where x ends in a constant 1, so that the
intercept is regularised too. The method is Newton's, with conjugate gradients. What makes it fast
is that one pass over the sparse matrix serves four labels, and that it can start from a near fit.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

LANES = 4
MOST_NEWTON_STEPS = 200
MOST_GRADIENT_STEPS = 500
# Below 1, the preconditioner leans towards the identity, which suits columns that overlap.
DAMPING = 0.3

# A sparse matrix as the compiled functions take it: row offsets, columns and values.
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]

_compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


def fit_logistic(
    matrix: csr_array | np.ndarray,
    labels: np.ndarray,
    label_count: int,
    C: float = 1.0,
    *,
    start: tuple[np.ndarray, np.ndarray] | None = None,
    tolerance: float = 1e-5,
) -> tuple[np.ndarray, np.ndarray]:
    """The weights (columns by labels) and intercepts; `matrix @ weights + intercepts` is log-odds.

    `start` is a guess at both. `tolerance` is roughly the error that may remain in a text's score.
    """
    matrix = csr_array(matrix)
    rows = (
        matrix.indptr.astype(np.uint64),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        matrix.data.astype(np.float32, copy=False),
    )
    weights = np.zeros((matrix.shape[1] + 1, label_count))
    if start is not None:
        weights[:-1], weights[-1] = start
    for first in range(0, label_count, LANES):
        # Spare lanes repeat the last label, and so cost no further steps.
        lanes = np.arange(first, first + LANES).clip(max=label_count - 1)
        signs = np.where(labels[:, None] == lanes, 1.0, -1.0)
        guess = weights.take(lanes, axis=1)
        weights[:, lanes] = _newton(rows, signs, guess, float(C), tolerance)
    return weights[:-1], weights[-1]


@_compiled
def _newton(
    rows: Rows, signs: np.ndarray, weights: np.ndarray, C: float, tolerance: float
) -> np.ndarray:
    enough = tolerance**2 * C * len(signs)
    loss, gradient, curvature = _objective(rows, signs, weights, C)
    means, scales = _standardisation(rows, curvature, len(weights))
    for _ in range(MOST_NEWTON_STEPS):
        step = _conjugate_gradients(rows, curvature, gradient, means, scales, enough)
        slope, before, length = _dot(gradient, step), loss, 1.0
        if slope == 0:
            break
        _add(weights, length, step)
        loss, gradient, curvature = _objective(rows, signs, weights, C)
        while loss > before + 0.01 * length * slope:
            length /= 2
            if length < 1e-10:
                return weights
            _add(weights, -length, step)
            loss, gradient, curvature = _objective(rows, signs, weights, C)
        if before - loss > 0.1 * loss:
            means, scales = _standardisation(rows, curvature, len(weights))
    return weights


@_compiled
def _objective(
    rows: Rows, signs: np.ndarray, weights: np.ndarray, C: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """The loss, its gradient, and its curvature in each text's scores."""
    loss, gradient, curvature = _dot(weights, weights) / 2, weights.copy(), np.empty_like(signs)
    slopes = np.empty(LANES)
    for text in range(len(signs)):
        scores, product = _gather(rows, text, weights), 1.0
        for lane in range(LANES):
            margin = signs[text, lane] * scores[lane]
            odds = np.exp(-abs(margin))
            wrong = (odds if margin > 0 else 1.0) / (1 + odds)
            product *= 1 + odds
            loss += C * max(-margin, 0.0)
            slopes[lane] = -C * signs[text, lane] * wrong
            curvature[text, lane] = C * wrong * (1 - wrong)
        loss += C * np.log(product)
        _scatter(rows, text, gradient, (slopes[0], slopes[1], slopes[2], slopes[3]))
    return loss, gradient, curvature


@_compiled
def _standardisation(
    rows: Rows, curvature: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Means and scales of the columns under the curvature, to precondition the Hessian.

    Counts all lean the same way as the intercept, and centring them halves the number of steps.
    """
    means, scales = np.zeros((width, LANES)), np.zeros((width, LANES))
    squares = rows[0], rows[1], rows[2] * rows[2]
    for text, by in enumerate(curvature):
        _scatter(rows, text, means, (by[0], by[1], by[2], by[3]))
        _scatter(squares, text, scales, (by[0], by[1], by[2], by[3]))
    totals = means[-1] + 1
    means[-1] = 0
    for column in range(width):
        for lane in range(LANES):
            spread = max(scales[column, lane] - means[column, lane] ** 2 / totals[lane], 0.0)
            means[column, lane] /= totals[lane]
            scales[column, lane] = 1 / (1 + DAMPING * spread)
    return means, scales


@_compiled
def _preconditioned(residual: np.ndarray, means: np.ndarray, scales: np.ndarray) -> np.ndarray:
    result = np.empty_like(residual)
    for lane in range(LANES):
        intercept, shift = residual[-1, lane], 0.0
        for column in range(len(result)):
            value = (residual[column, lane] - means[column, lane] * intercept) * scales[
                column, lane
            ]
            result[column, lane] = value
            shift += means[column, lane] * value
        result[-1, lane] -= shift
    return result


@_compiled
def _conjugate_gradients(
    rows: Rows,
    curvature: np.ndarray,
    gradient: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
    enough: float,
) -> np.ndarray:
    """Newton's step, solved roughly; zero if the gradient is small `enough` already."""
    step, residual = np.zeros_like(gradient), -gradient
    direction = _preconditioned(residual, means, scales)
    size = _dot(residual, direction)
    if size <= enough:
        return step
    goal = max(size / 200, enough / 2)
    for _ in range(MOST_GRADIENT_STEPS):
        bent = direction.copy()
        for text in range(len(curvature)):
            a, b, c, d = _gather(rows, text, direction)
            by = curvature[text]
            _scatter(rows, text, bent, (a * by[0], b * by[1], c * by[2], d * by[3]))
        length = size / _dot(direction, bent)
        _add(step, length, direction)
        _add(residual, -length, bent)
        scaled = _preconditioned(residual, means, scales)
        before, size = size, _dot(residual, scaled)
        if size <= goal:
            break
        _add(scaled, size / before, direction)
        direction = scaled
    return step


@njit(inline="always")
def _gather(rows: Rows, text: int, weights: np.ndarray) -> tuple[float, float, float, float]:
    """A text's four scores. The lanes are spelled out so that they stay in registers."""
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
def _scatter(rows: Rows, text: int, totals: np.ndarray, times: tuple[float, ...]) -> None:
    """Add a multiple of a text's row to each lane of `totals`."""
    offsets, columns, values = rows
    for cell in range(offsets[text], offsets[text + 1]):
        column, value = columns[cell], values[cell]
        for lane in range(LANES):
            totals[column, lane] += value * times[lane]
    for lane in range(LANES):
        totals[-1, lane] += times[lane]


@_compiled
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    first, second, total = first.ravel(), second.ravel(), 0.0
    for cell in range(len(first)):
        total += first[cell] * second[cell]
    return total


@_compiled
def _add(target: np.ndarray, times: float, source: np.ndarray) -> None:
    target, source = target.ravel(), source.ravel()
    for cell in range(len(target)):
        target[cell] += times * source[cell]
