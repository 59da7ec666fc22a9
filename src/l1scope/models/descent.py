"""Linear SVMs and ridge regression on sparse rows, at a cost that is linear in the corpus.

Dual coordinate descent (Hsieh et al. 2008), which keeps the primal weights and needs no Gram
matrix. The objective is LIBLINEAR's, with its regularised intercept. Here one pass over the rows
serves many problems (labels of several folds), and threads do not share a random generator.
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
FEW_PASSES = np.array([1, 0.8, 0.4, 0.15])


def fit_svms(
    matrix: csr_array, signs: np.ndarray, seen: np.ndarray, C: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weights and intercept of a squared-hinge SVM for each column of `signs`.

    A sign is 1 or -1, or 0 for a row that the column's fit must not see. Only the rows
    `seen` are visited, in an order that does not depend on the columns.
    """
    return _fit(matrix, signs, seen, np.zeros(len(signs)), 0.5 / C, UNTIL_SETTLED, hinge=True)


def fit_ridges(
    matrix: csr_array,
    signs: np.ndarray,
    seen: np.ndarray,
    penalty: float,
    steps: np.ndarray = UNTIL_SETTLED,
    private: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """As `fit_svms`, for ridge regression.

    `private` is each row's squared norm in features that no other row has, left out of `matrix`.
    """
    private = np.zeros(len(signs)) if private is None else private
    return _fit(matrix, signs, seen, private, penalty, steps, hinge=False)


def _fit(
    matrix: csr_array,
    signs: np.ndarray,
    seen: np.ndarray,
    private: np.ndarray,
    penalty: float,
    steps: np.ndarray,
    hinge: bool,
) -> tuple[np.ndarray, np.ndarray]:
    rows = (
        matrix.indptr.astype(np.int64),
        matrix.indices,
        matrix.data.astype(np.float32, copy=False),
    )
    problems = signs.shape[1]
    signs = np.pad(signs.astype(np.float32), ((0, 0), (0, -problems % LANES)))
    weights = np.zeros((matrix.shape[1] + 1, signs.shape[1]), dtype=np.float32)
    _descend(*rows, signs, seen.copy(), private + penalty, steps, hinge, weights)
    return weights[:-1, :problems], weights[-1, :problems]


def _vector_add(_: Any, target: Any, to: Any, source: Any, of: Any, times: Any) -> Any:
    """Add `times` a block of `source` to a block of `target`. A block is `LANES` numbers."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def block(at: int) -> Any:
            data = context.make_array(signature.args[at])(context, builder, args[at]).data
            return builder.gep(builder.bitcast(data, vector.as_pointer()), [args[at + 1]])

        first = builder.insert_element(vector(None), args[4], ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        scaled = builder.fmul(spread, builder.load(block(2), align=4, typ=vector))
        total = builder.fadd(builder.load(block(0), align=4, typ=vector), scaled)
        builder.store(total, block(0), align=4)

    return types.none(target, types.intp, source, types.intp, types.float32), generate


_add_block: Any = intrinsic(_vector_add)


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
    lanes, blocks = np.empty_like(signs[0]), signs.shape[1] // LANES
    np.random.seed(0)  # Numba keeps a generator per thread.
    for step in steps:
        np.random.shuffle(order)
        furthest = 0.0
        for text in order:
            start, stop = indptr[text], indptr[text + 1]
            lanes[:] = weights[-1]
            for cell in range(start, stop):
                first, value = indices[cell] * blocks, values[cell]
                for block in range(blocks):
                    _add_block(lanes, block, weights, first + block, value)
            largest = 0.0
            for lane in range(len(lanes)):
                sign, before = signs[text, lane], dual[text, lane]
                slope = sign * lanes[lane] - abs(sign) + diagonal[text] * before
                after = before - step * slope / curvature[text]
                dual[text, lane] = max(after, 0.0) if hinge else after
                lanes[lane] = sign * (dual[text, lane] - before)
                largest = max(largest, abs(lanes[lane]))
            if largest:
                furthest = max(furthest, largest * curvature[text])
                for cell in range(start, stop):
                    first, value = indices[cell] * blocks, values[cell]
                    for block in range(blocks):
                        _add_block(weights, first + block, lanes, block, value)
                weights[-1] += lanes
        if furthest < TOLERANCE:
            break
