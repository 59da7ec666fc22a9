"""Linear SVMs and ridge regression on sparse rows, at a cost that is linear in the corpus.

Dual coordinate descent (Hsieh et al. 2008), which keeps the primal weights and needs no Gram
matrix. The objective is LIBLINEAR's, with its regularised intercept. Here one pass over the rows
serves sixteen problems (labels of several folds), and threads do not share a random generator.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from scipy.sparse import csr_array

LANES = 16
TOLERANCE = 1e-2
# The length of the steps in each pass over the rows.
UNTIL_SETTLED = np.ones(1000)
# A few passes with ever shorter steps come as near as accuracy can tell, at a fixed cost per text.
FEW_PASSES = np.array([1, 1, 0.7, 0.4, 0.2, 0.1])


def fit_svms(matrix: csr_array, signs: np.ndarray, C: float) -> tuple[np.ndarray, np.ndarray]:
    """The weights and intercept of a squared-hinge SVM for each column of `signs`.

    A sign is 1 or -1, or 0 for a row that the column's fit must not see.
    """
    return _fit(matrix, signs, np.zeros(len(signs)), 0.5 / C, UNTIL_SETTLED, hinge=True)


def fit_ridges(
    matrix: csr_array,
    signs: np.ndarray,
    penalty: float,
    steps: np.ndarray = UNTIL_SETTLED,
    private: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """As `fit_svms`, for ridge regression.

    `private` is each row's squared norm in features that no other row has, left out of `matrix`.
    """
    private = np.zeros(len(signs)) if private is None else private
    return _fit(matrix, signs, private, penalty, steps, hinge=False)


def _fit(
    matrix: csr_array,
    signs: np.ndarray,
    private: np.ndarray,
    penalty: float,
    steps: np.ndarray,
    hinge: bool,
) -> tuple[np.ndarray, np.ndarray]:
    seen = np.flatnonzero(signs.any(axis=1))
    rows = (
        matrix.indptr.astype(np.int64),
        matrix.indices,
        matrix.data.astype(np.float32, copy=False),
    )
    fitted = np.empty((matrix.shape[1] + 1, signs.shape[1]), dtype=np.float32)
    for first in range(0, signs.shape[1], LANES):
        used = signs[:, first : first + LANES]
        lanes = np.zeros((len(signs), LANES), dtype=np.float32)
        lanes[:, : used.shape[1]] = used
        weights = np.zeros((len(fitted), LANES), dtype=np.float32)
        _descend(*rows, lanes, seen.copy(), private + penalty, steps, hinge, weights)
        fitted[:, first : first + LANES] = weights[:, : used.shape[1]]
    return fitted[:-1], fitted[-1]


def _vector_add(_: Any, target: Any, to: Any, source: Any, of: Any, times: Any) -> Any:
    """`target[to] += times * source[of]`, as one vector operation over the lanes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def row(at: int) -> Any:
            data = context.make_array(signature.args[at])(context, builder, args[at]).data
            return builder.gep(builder.bitcast(data, vector.as_pointer()), [args[at + 1]])

        first = builder.insert_element(vector(None), args[4], ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        scaled = builder.fmul(spread, builder.load(row(2), align=4, typ=vector))
        total = builder.fadd(builder.load(row(0), align=4, typ=vector), scaled)
        builder.store(total, row(0), align=4)

    return types.none(target, types.intp, source, types.intp, types.float32), generate


_add_row: Any = intrinsic(_vector_add)


@njit(cache=True, nogil=True)
def _descend(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    signs: np.ndarray,
    order: np.ndarray,
    diagonal: np.ndarray,
    steps: np.ndarray,
    hinge: bool,
    weights: np.ndarray,
) -> None:
    """Fill `weights`, whose last row is the intercept."""
    curvature = diagonal + 1
    for text in order:
        for value in values[indptr[text] : indptr[text + 1]]:
            curvature[text] += value * value
    dual = np.zeros_like(signs)
    lanes = np.empty((1, LANES), dtype=np.float32)
    np.random.seed(0)  # Numba keeps a generator per thread.
    for step in steps:
        np.random.shuffle(order)
        furthest = 0.0
        for text in order:
            lanes[0] = weights[-1]
            for cell in range(indptr[text], indptr[text + 1]):
                _add_row(lanes, 0, weights, indices[cell], values[cell])
            largest = 0.0
            for lane in range(LANES):
                sign, before = signs[text, lane], dual[text, lane]
                slope = sign * lanes[0, lane] - abs(sign) + diagonal[text] * before
                after = before - step * slope / curvature[text]
                dual[text, lane] = max(after, 0.0) if hinge else after
                lanes[0, lane] = sign * (dual[text, lane] - before)
                largest = max(largest, abs(lanes[0, lane]))
            if largest:
                furthest = max(furthest, largest * curvature[text])
                for cell in range(indptr[text], indptr[text + 1]):
                    _add_row(weights, indices[cell], lanes, 0, values[cell])
                _add_row(weights, len(weights) - 1, lanes, 0, np.float32(1))
        if furthest < TOLERANCE:
            break
