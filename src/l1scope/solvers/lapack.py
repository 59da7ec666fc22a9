"""Inverses and products of symmetric matrices, in place and without the interpreter's lock.

SciPy's wrappers keep the lock, which would make the members of a system wait for each other.
"""

import ctypes

import numpy as np
import scipy.linalg.cython_lapack  # noqa: F401  (loaded now, so that its threads can be limited)
from numba import njit
from numba.extending import get_cython_function_address

_TILE = 64


def invert(matrix: np.ndarray) -> np.ndarray:
    """Overwrite a matrix, of which only the lower triangle is read, with its whole inverse."""
    _checked("potrf", matrix)
    _checked("potri", matrix)
    _mirror(matrix)
    return matrix


def whiten(matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Overwrite `rows` with `rows @ W.T`, and return the triangular W with WᵀW = `matrix`⁻¹.

    This takes half the work of multiplying by the inverse. `matrix` is overwritten too.
    """
    _checked("potrf", matrix)
    _checked("trtri", matrix, b"N")
    size, one = len(matrix), np.ones(1, matrix.dtype)
    _call("blas", "trmm", b"L", b"U", b"T", b"N", size, len(rows), one, matrix, size, rows, size)
    return np.tril(matrix)


def add_products(matrix: np.ndarray, rows: np.ndarray, times: float) -> None:
    """Add `times * rows @ rows.T` to the lower triangle of the matrix."""
    (size, width), factor, one = rows.shape, np.full(1, times, np.float32), np.ones(1, np.float32)
    if size and width:
        _call("blas", "syrk", b"U", b"T", size, width, factor, rows, width, one, matrix, size)


def _checked(routine: str, matrix: np.ndarray, *options: bytes) -> None:
    size, status = len(matrix), np.zeros(1, np.intc)
    # The lower triangle of a C array is the upper one of a Fortran array.
    _call("lapack", routine, b"U", *options, size, matrix, size, status)
    if status[0]:
        raise np.linalg.LinAlgError("the matrix is not positive definite")


def _call(library: str, routine: str, *arguments: bytes | int | np.ndarray) -> None:
    """Call a routine in single precision. Fortran takes every argument by its address."""
    arrays = [np.array([one], np.intc) if isinstance(one, int) else one for one in arguments]
    assert all(
        isinstance(one, bytes) or (one.flags.c_contiguous and one.itemsize == 4) for one in arrays
    )
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", f"s{routine}")
    function = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arrays))(address)
    function(*(one if isinstance(one, bytes) else one.ctypes.data for one in arrays))


@njit(cache=True, nogil=True)
def _mirror(matrix: np.ndarray) -> None:
    """Copy the lower triangle onto the upper."""
    for top in range(0, len(matrix), _TILE):
        for left in range(0, top + 1, _TILE):
            for column in range(left, min(left + _TILE, len(matrix))):
                for row in range(max(top, column), min(top + _TILE, len(matrix))):
                    matrix[column, row] = matrix[row, column]
