"""Texts as vectors of length 1, kept in a byte for each number, and the products of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from l1scope.annotation.states.language_model import LanguageModel
from l1scope.support.workers import Workers
from l1scope.text.characters import plain_texts
from l1scope.text.tokens import Tokens

_TILE = 512
_COLUMNS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class MomentVectors:
    """`rows` has a text's bytes in each row, and `scales` brings each row to length 1."""

    rows: np.ndarray
    scales: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, model: LanguageModel, workers: Workers) -> "MomentVectors":
        """The model reads what the views see, so what is masked or set aside never reaches it."""
        from l1scope.annotation.states.vectors import text_vectors

        rows = text_vectors([plain.text for plain in plain_texts(tokens)], model, workers)
        lengths = np.array([np.linalg.norm(row.astype(np.float32)) for row in rows])
        return cls(rows, 1 / np.maximum(lengths, 1))

    def cosines(self, workers: Workers) -> np.ndarray:
        """The lower triangle of the Gram matrix."""
        from l1scope.annotation.states.hardware import byte_products

        gram = np.zeros((len(self.rows),) * 2, dtype=np.float32)

        def fill(tile: tuple[slice, slice]) -> None:
            across, down = tile
            products = byte_products(self.rows[down], self.rows[across])
            gram[down, across] = products * np.outer(self.scales[down], self.scales[across])

        tiles = list(combinations_with_replacement(_slices(len(gram), _TILE), 2))
        list(_here(workers, fill, tiles, "Comparing texts"))
        return gram

    def weighted_sums(self, weights: np.ndarray, workers: Workers) -> np.ndarray:
        """`vectors.T @ weights`."""
        scaled = weights * self.scales[:, None]

        def sums(columns: slice) -> np.ndarray:
            return self.rows[:, columns].astype(np.float32).T @ scaled

        return np.vstack(list(_here(workers, sums, _slices(self.rows.shape[1], _COLUMNS_AT_ONCE))))

    def scores(self, weights: np.ndarray, workers: Workers) -> np.ndarray:
        """`vectors @ weights`."""

        def part(columns: slice) -> np.ndarray:
            return self.rows[:, columns].astype(np.float32) @ weights[columns]

        parts = _here(workers, part, _slices(len(weights), _COLUMNS_AT_ONCE))
        return np.sum(list(parts), axis=0) * self.scales[:, None]


def _slices(length: int, size: int) -> list[slice]:
    return [slice(first, first + size) for first in range(0, length, size)]


def _here(
    workers: Workers, task: Callable[[Any], Any], items: Sequence[Any], step: str | None = None
) -> Iterator[Any]:
    """On this machine, since sending the vectors to a cluster would take longer than the work."""
    return replace(workers, scheduler=None).map(task, items, step)
