"""Each text's vector: from the cache, or fresh from the language model."""

import csv
import io
import warnings
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch

from l1scope.annotation.cache import TextCache
from l1scope.annotation.packing import CHECKSUM_BYTES, with_checksum
from l1scope.annotation.states.language_model import LanguageModel
from l1scope.annotation.states.moments import fit_whitening, subword_shares, vector_of
from l1scope.annotation.states.reader import read
from l1scope.support.paths import SAMPLE
from l1scope.support.workers import Workers
from l1scope.text.tokens import batches

# Part of the cache's file name. Saved models depend on the vectors too: see docs/architecture.md.
REVISION = 1
# A batch fills the processor's matrix products, and is no great loss when a run is interrupted.
BATCH_CHARACTERS, BATCH_TEXTS = 24_000, 64
_READ_AT_ONCE = 256


def text_vectors(texts: Sequence[str], model: LanguageModel, workers: Workers) -> np.ndarray:
    """A row of bytes for each text. The model must be `ready`."""
    store, vectors = _cache_of(model), np.empty((len(texts), model.features), dtype=np.int8)
    rows_of: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        rows_of.setdefault(text, []).append(row)

    def fill(entries: dict[str, bytes]) -> None:
        for text, entry in entries.items():
            vectors[rows_of.pop(text)] = np.frombuffer(entry, np.int8, model.features)

    for first in range(0, len(texts), _READ_AT_ONCE):
        fill(store.get([text for text in texts[first : first + _READ_AT_ONCE] if text in rows_of]))
    if not (missing := sorted(rows_of, key=len, reverse=True)):
        return vectors

    least = BATCH_CHARACTERS // BATCH_TEXTS
    parts = batches(missing, BATCH_CHARACTERS, lambda text: max(len(text), least))
    work = [missing[part.start : part.stop] for part in parts]
    task = partial(_vectors, model, whitening_of(model, workers))
    for entries in workers.map(task, work, f"Reading with {model.name}"):
        store.put(entries)
        fill(entries)
    if store.trouble:
        warnings.warn(
            f"The language model's states could not be stored ({store.trouble}), so they will be "
            "computed again. L1SCOPE_CACHE moves the cache.",
            stacklevel=1,
        )
    return vectors


def shares_of(
    text: str, model: LanguageModel, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each subword's last character, and what it adds to the text's score for each label."""
    [reading] = read(model, [text])
    shares = subword_shares(reading.states, whitening_of(model, Workers()), weights)
    return reading.last_characters, shares


def whitening_of(model: LanguageModel, workers: Workers) -> np.ndarray:
    """It is fitted to the bundled sample, so it belongs to the model and never to a corpus."""
    store, key = _cache_of(model), "\0whitening"
    if not (entry := store.get([key]).get(key)):
        texts = reference_texts()
        work = [texts[part.start : part.stop] for part in batches(texts, BATCH_CHARACTERS // 2)]
        states = workers.map(partial(_states, model), work, f"Preparing {model.name}")
        [whitening] = Workers(1).map(fit_whitening, [torch.from_numpy(np.hstack(list(states)))])
        store.put({key: (entry := with_checksum(whitening.tobytes()))})
    numbers = np.frombuffer(entry[:-CHECKSUM_BYTES], np.float32)
    return numbers.reshape(len(model.layers), -1, model.width).copy()


def reference_texts() -> list[str]:
    rows = csv.DictReader(io.StringIO(SAMPLE.read_text(encoding="utf-8")))
    return [" ".join(row["text"].split()) for row in rows]


def _cache_of(model: LanguageModel) -> TextCache:
    layers = "+".join(map(str, model.layers))
    return TextCache("states", f"{model.digest[:24]}-{layers}-{model.precision}.r{REVISION}")


def _states(model: LanguageModel, texts: Sequence[str]) -> np.ndarray:
    """As an array, since Dask cannot send a tensor in bfloat16."""
    return torch.cat([one.states for one in read(model, texts)], dim=1).float().numpy()


def _vectors(model: LanguageModel, whitening: np.ndarray, texts: Sequence[str]) -> dict[str, bytes]:
    return {
        text: with_checksum(vector_of(reading.states, whitening).tobytes())
        for text, reading in zip(texts, read(model, texts), strict=True)
    }
