"""Products in lanes against NumPy's, at sizes that fill the lanes, fall short and run over."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from l1scope.solvers.blocks import Block
from l1scope.solvers.gram import add_similarities
from l1scope.solvers.sparse import times_dense


def cells(rng, rows, columns):
    """Columns range from nearly empty to full."""
    present = rng.random((rows, columns)) < np.geomspace(0.01, 1, columns)
    return rng.normal(size=(rows, columns)) * present


@pytest.mark.parametrize("rows", [0, 1, 23])
@pytest.mark.parametrize("width", [0, 1, 16, 37])
def test_a_sparse_matrix_times_a_dense_one(rows, width):
    rng = np.random.default_rng(width)
    left, right = cells(rng, rows, 50), rng.normal(size=(50, width)).astype(np.float32)
    np.testing.assert_allclose(times_dense(csr_array(left), right), left @ right, atol=1e-4)


@pytest.mark.parametrize("texts", [1, 2, 16, 17, 150])
def test_similarities_are_added_to_the_lower_triangle_alone(texts):
    rng = np.random.default_rng(texts)
    values, emphasis = cells(rng, 160, 90), rng.uniform(0.5, 2, 90).astype(np.float32)
    rows = np.sort(rng.choice(160, texts, replace=False))
    gram = np.ones((texts, texts), dtype=np.float32)
    add_similarities(gram, Block.of(csr_array(values)).emphasised(emphasis, 1), rows)
    expected = 1 + np.tril(values[rows] * emphasis @ values[rows].T)
    np.testing.assert_allclose(gram, expected, atol=1e-4)
