"""Small operations on the rows of a sparse matrix."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from l1scope.solvers.lanes import LANES, gather, zero_lines


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    """Other values in the same cells."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def squared_lengths(matrix: csr_array) -> np.ndarray:
    """The squared Euclidean length of each row."""
    return with_values(matrix, matrix.data**2) @ np.ones(matrix.shape[1], dtype=np.float32)


def times_dense(matrix: csr_array, dense: np.ndarray) -> np.ndarray:
    """`matrix @ dense` in single precision, a strip of columns at a time to stay in the cache."""
    product = np.empty((matrix.shape[0], dense.shape[1]), dtype=np.float32)
    if product.size:
        cells = matrix.indptr, matrix.indices, matrix.data.astype(np.float32, copy=False)
        _multiply(*cells, dense, zero_lines(len(dense)), product)
    return product


@njit(cache=True, nogil=True)
def _multiply(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    strip: np.ndarray,
    product: np.ndarray,
) -> None:
    sums = np.empty(LANES, dtype=np.float32)
    for first in range(0, dense.shape[1], LANES):
        width = min(LANES, dense.shape[1] - first)
        for row in range(len(dense)):
            for lane in range(width):
                strip[row, lane] = dense[row, first + lane]
        for row in range(len(product)):
            sums[:] = 0
            gather(strip, columns, values, offsets[row], offsets[row + 1], sums)
            for lane in range(width):
                product[row, first + lane] = sums[lane]
