"""The task that a worker is sent. Only the process that runs it pays for importing spaCy."""

import gc
from collections.abc import Sequence

from l1scope.annotation.pipelines import Pipeline


def annotate_with(pipeline: Pipeline, texts: Sequence[str]) -> list[bytes]:
    # spaCy makes a million lasting objects, which the collector would scan again and again.
    collecting = gc.isenabled()
    gc.disable()
    try:
        from l1scope.annotation.parsing import annotate_batch

        return annotate_batch(pipeline, texts)
    finally:
        if collecting:
            gc.enable()
