"""Presence vectors in the form that the linear-cost solver takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from l1scope.features.counts import Counts
from l1scope.models.encoders import per_cell
from l1scope.models.members import side_by_side


@dataclass(frozen=True, eq=False)
class SharedFeatures:
    """The columns that two texts or more have, which are a small part of all `width`.

    A feature of one text only adds to that text's similarity to itself, so its column is replaced,
    with no change to any score, by the squared norm in `private`.
    """

    matrix: csr_array
    private: np.ndarray
    width: int

    @classmethod
    def of(cls, counts: Counts) -> "SharedFeatures":
        found = counts.matrix
        texts_with = np.zeros(found.shape[1], dtype=np.int32)
        np.add.at(texts_with, found.indices, np.int32(1))
        matrix = found[:, texts_with > 1]
        sizes = np.maximum(np.diff(found.indptr), 1)
        matrix.data = per_cell(matrix, sizes**-0.5)
        return cls(matrix, np.diff(found.indptr - matrix.indptr) / sizes, found.shape[1])

    @classmethod
    def side_by_side(cls, parts: Sequence["SharedFeatures"]) -> "SharedFeatures":
        return cls(
            side_by_side([part.matrix for part in parts], unit_length=False),
            np.sum([part.private for part in parts], axis=0),
            sum(part.width for part in parts),
        )
