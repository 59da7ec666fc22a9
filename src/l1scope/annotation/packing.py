"""One text's annotation as bytes, which is how workers return it and the cache holds it."""

import struct
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from l1scope.column import Column
from l1scope.hashing import offsets_of
from l1scope.tokens import ARRAY_FIELDS, STRING_FIELDS, Layer, Tokens

# Part of the cache's file name: raise it when the packing or the annotation changes.
REVISION = 1
NUMBER_FIELDS = ("start", "end", "head", "sentence_start", "oov")
WIDTH = len(STRING_FIELDS) + len(NUMBER_FIELDS)
_HEADER = struct.Struct("<III")
_CHECKSUM = 4


def pack(rows: np.ndarray, strings: Sequence[str], layers: frozenset[Layer]) -> bytes:
    """A row per token: positions in `strings` for `STRING_FIELDS`, then `NUMBER_FIELDS`."""
    flags = sum(1 << bit for bit, layer in enumerate(Layer) if layer in layers)
    body = b"".join(
        [
            _HEADER.pack(len(rows), len(strings), flags),
            rows.astype("<i4").tobytes(),
            "".join(f"{string}\n" for string in strings).encode(),
        ]
    )
    return body + zlib.crc32(body).to_bytes(_CHECKSUM, "little")


def is_whole(packed: object) -> bool:
    return (
        isinstance(packed, bytes)
        and len(packed) >= _HEADER.size + _CHECKSUM
        and zlib.crc32(packed[:-_CHECKSUM]) == int.from_bytes(packed[-_CHECKSUM:], "little")
    )


def unpack(texts: Sequence[str], packed: Sequence[bytes], language: str) -> Tokens:
    lengths, string_counts, flags = np.array([_HEADER.unpack_from(one) for one in packed]).T
    ends = (_HEADER.size + lengths * WIDTH * 4).tolist()
    parts = [(memoryview(one), end) for one, end in zip(packed, ends, strict=True)]
    rows = np.frombuffer(b"".join(one[_HEADER.size : end] for one, end in parts), "<i4")
    cells = iter(rows.reshape(-1, WIDTH).T)
    strings = Column.of_lines(b"".join(one[end:-_CHECKSUM] for one, end in parts).decode())
    first_string = np.repeat(offsets_of(string_counts)[:-1], lengths)
    fields: dict[str, Any] = {
        name: strings.take(next(cells) + first_string).compact() for name in STRING_FIELDS
    }
    fields |= {name: next(cells).astype(ARRAY_FIELDS[name]) for name in NUMBER_FIELDS}
    layers = frozenset(layer for bit, layer in enumerate(Layer) if flags[0] >> bit & 1)
    masked = np.zeros(lengths.sum(), dtype=bool)
    return Tokens(list(texts), offsets_of(lengths), language, layers, masked=masked, **fields)
