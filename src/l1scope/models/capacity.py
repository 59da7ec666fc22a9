"""Which solver a corpus of a given size gets, and whether the machine can hold it."""

from dataclasses import replace

import psutil

from l1scope.errors import L1scopeError
from l1scope.workers import Workers

# The dual form's time grows with the cube of the texts, and stops paying about here.
MOST_DUAL_TEXTS = 7000
# Matrices of texts by texts: the sum of views, and for each job its own, its inverse and a result.
_MATRICES_PER_JOB = 3
_USABLE_MEMORY = 0.7
# The peak over tokens, counts and weights in the primal path, with some room.
_BYTES_PER_CHARACTER = 200


def usable_memory() -> float:
    # The total, and not what is free, so that the same machine always takes the same path.
    return _USABLE_MEMORY * psutil.virtual_memory().total


def _dual_jobs(texts: int) -> int:
    return int((usable_memory() / (4 * max(texts, 1) ** 2) - 1) // _MATRICES_PER_JOB)


def solves_in_dual(training_texts: int) -> bool:
    return training_texts <= MOST_DUAL_TEXTS and _dual_jobs(training_texts * 10 // 9) >= 1


def dual_workers(workers: Workers, texts: int) -> Workers:
    """The workers, with no more jobs than there is memory for."""
    return replace(workers, jobs=max(1, min(workers.cores, _dual_jobs(texts))))


def check_fits(characters: int, source: str) -> None:
    """Refuse, before any work, texts whose counts cannot be held."""
    needed = characters * _BYTES_PER_CHARACTER
    if needed > (total := psutil.virtual_memory().total):
        raise L1scopeError(
            f"{source}: fitting on {characters:,} characters needs about {needed / 1e9:.1f} GB of "
            f"memory, and this machine has {total / 1e9:.1f} GB. Use a larger machine, or fewer "
            "texts (--where, --labels, --balance level)."
        )
