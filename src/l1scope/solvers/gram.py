"""Gram matrices: the similarity of every pair of texts."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from l1scope.solvers.blocks import Block
from l1scope.solvers.lanes import LANES, gather, zero_lines

# A feature in more than this share of the texts is cheaper as a column of bits than as a list.
FREQUENT = 1 / 24
# With values, a feature in more than this share of the texts is cheaper in lanes than as a list.
IN_LANES = 1 / 20
_TILE = 64


def presence_gram(counts: csr_array) -> np.ndarray:
    """The cosines of the rows' presence vectors, in the lower triangle.

    Shared features are counted as integers, so the result is exact whatever the column order.
    """
    frequent = max(2, int(counts.shape[0] * FREQUENT))
    gram = np.zeros((counts.shape[0],) * 2, dtype=np.float32)
    _add_cosines(gram, counts.indptr.astype(np.int64), counts.indices, counts.shape[1], frequent)
    return gram


@njit(inline="always")
def _ones_in(word: np.uint64) -> np.uint64:
    """Count the bits in pairs, fours and bytes. The compiler turns this into one instruction."""
    pairs, fours = np.uint64(0x5555555555555555), np.uint64(0x3333333333333333)
    word -= (word >> np.uint64(1)) & pairs
    word = (word & fours) + ((word >> np.uint64(2)) & fours)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)


@njit(cache=True, nogil=True)
def _add_cosines(
    gram: np.ndarray, indptr: np.ndarray, indices: np.ndarray, width: int, frequent: int
) -> None:
    size = len(gram)
    # Per feature: the start and the length so far of its list of texts; or its bit, and -1.
    place = np.zeros((width, 2), dtype=np.int32)
    for feature in indices:
        place[feature, 1] += 1
    listed, bits = 0, 0
    for feature in range(width):
        texts = place[feature, 1]
        if texts > frequent:
            place[feature, 0], place[feature, 1] = bits, -1
            bits += 1
        else:
            place[feature, 0], place[feature, 1] = listed, 0
            listed += texts
    lists = np.empty(listed, dtype=np.uint32)
    words = np.zeros((size, (bits + 1023) // 1024 * 16), dtype=np.uint64)
    scale = 1 / np.sqrt(np.maximum(np.diff(indptr), 1))
    shared = np.zeros((_TILE, size), dtype=np.uint32)

    for first in range(0, size, _TILE):
        stop = min(first + _TILE, size)
        for text in range(first, stop):
            row = shared[text - first]
            row[:stop] = 0
            for feature in indices[indptr[text] : indptr[text + 1]]:
                start, length = place[feature, 0], place[feature, 1]
                if length < 0:
                    words[text, start >> 6] |= np.uint64(1) << np.uint64(start & 63)
                else:
                    lists[start + length] = text
                    place[feature, 1] += 1
                    for other in lists[start : start + length + 1]:
                        row[other] += 1
        for other in range(stop):
            for text in range(max(first, other), stop):
                both = np.uint64(0)
                for word in range(words.shape[1]):
                    both += _ones_in(words[text, word] & words[other, word])
                shared[text - first, other] += both
        for text in range(first, stop):
            for other in range(text + 1):
                gram[text, other] += shared[text - first, other] * scale[text] * scale[other]


def add_similarities(gram: np.ndarray, block: Block, rows: np.ndarray) -> None:
    """Add these rows' similarities to the lower triangle. The block has values and emphasis."""
    assert block.values is not None and block.emphasis is not None
    texts_with = block.rows_with(rows)
    frequent = texts_with > max(2, IN_LANES * len(rows))
    # A frequent column's place counts down from -1; a rare one's is the start of its list.
    listed = np.where(frequent, 0, texts_with)
    place = np.where(frequent, -np.cumsum(frequent.astype(int)), np.cumsum(listed) - listed)
    cells = block.offsets, block.columns, block.values, block.scales, np.sqrt(block.emphasis)
    rest = _add_rare(gram, *cells, rows, place, listed.sum(), texts_with[frequent].sum())
    _add_frequent(gram, *rest, zero_lines(frequent.sum()))
    gram[np.diag_indices_from(gram)] += block.private[rows]


@njit(cache=True, nogil=True)
def _add_rare(
    gram: np.ndarray,
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    scales: np.ndarray,
    factors: np.ndarray,
    rows: np.ndarray,
    place: np.ndarray,
    listed: int,
    frequent: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Add the products in the rare columns, and return the `frequent` cells as sparse rows."""
    rest_offsets, kept = np.zeros(len(rows) + 1, dtype=np.int64), 0
    rest_columns, rest_values = np.empty(frequent, np.int32), np.empty(frequent, np.float32)
    texts, cells = np.empty(listed, dtype=np.uint32), np.empty(listed, dtype=np.float32)
    ends = place.copy()
    for text, row in enumerate(rows):
        sums = gram[text]
        for cell in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            column = np.uint32(columns[cell])
            value, end = values[cell] * scales[row] * factors[column], ends[column]
            if end < 0:
                rest_columns[kept], rest_values[kept] = -1 - end, value
                kept += 1
            else:
                texts[np.uint64(end)], cells[np.uint64(end)], ends[column] = text, value, end + 1
                for other in range(np.uint64(place[column]), np.uint64(end + 1)):
                    sums[texts[other]] += value * cells[other]
        rest_offsets[text + 1] = kept
    return rest_offsets, rest_columns, rest_values


@njit(cache=True, nogil=True)
def _add_frequent(
    gram: np.ndarray,
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    strip: np.ndarray,
) -> None:
    """A few texts at a time are spread out in `strip`, a lane each, to meet all later texts."""
    sums = np.empty(LANES, dtype=np.float32)
    for first in range(0, len(gram), LANES):
        strip[:] = 0
        for text in range(first, min(first + LANES, len(gram))):
            for cell in range(offsets[text], offsets[text + 1]):
                strip[columns[cell], text - first] = values[cell]
        for text in range(first, len(gram)):
            sums[:] = 0
            gather(strip, columns, values, offsets[text], offsets[text + 1], sums)
            for lane in range(min(LANES, text + 1 - first)):
                gram[text, first + lane] += sums[lane]
