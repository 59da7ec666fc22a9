"""The inverse of a positive definite matrix, computed without holding the interpreter's lock.

SciPy's wrappers keep the lock, which would make the members of a system wait for each other.
"""

import ctypes

import numpy as np
import scipy.linalg.cython_lapack  # noqa: F401  (loaded now, so that its threads can be limited)
from numba.extending import get_cython_function_address

from l1scope.models.gram import mirror

_INT = ctypes.POINTER(ctypes.c_int)
_SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_char_p, _INT, ctypes.c_void_p, _INT, _INT)


def invert(matrix: np.ndarray) -> np.ndarray:
    """Overwrite a matrix, of which only the lower triangle is read, with its whole inverse."""
    assert matrix.flags.c_contiguous
    precision = {"float32": "s", "float64": "d"}[matrix.dtype.name]
    size, status = ctypes.c_int(len(matrix)), ctypes.c_int()
    for routine in ("potrf", "potri"):
        address = get_cython_function_address("scipy.linalg.cython_lapack", precision + routine)
        # The lower triangle of a C array is the upper one of a Fortran array.
        _SIGNATURE(address)(b"U", size, matrix.ctypes.data, size, status)
        if status.value:
            raise np.linalg.LinAlgError("the matrix is not positive definite")
    mirror(matrix)
    return matrix
