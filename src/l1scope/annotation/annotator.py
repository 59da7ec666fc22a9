"""A corpus's tokens: supplied, cached, or fresh from the pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from l1scope.annotation.cache import AnnotationCache
from l1scope.annotation.packing import unpack
from l1scope.annotation.pipelines import SUPPLIED, SURFACE, Pipeline, choose_pipeline, folder_of
from l1scope.corpus.corpus import Corpus
from l1scope.errors import L1scopeError
from l1scope.tokens import Tokens, batches
from l1scope.workers import Workers

# Large enough for the work per word type to pay, and small enough to lose little when interrupted.
BATCH_CHARACTERS = 80_000
UNPACKED_CHARACTERS = 20_000_000


@dataclass(frozen=True, eq=False)
class Annotation:
    """The tokens, what made them, and how many distinct texts were not in the cache."""

    tokens: Tokens
    pipeline: Pipeline
    fresh: int = 0
    notes: tuple[str, ...] = ()


def annotate(
    corpus: Corpus, workers: Workers, pipeline: str | Path | Pipeline | None = None
) -> Annotation:
    """Annotate the texts that need it. Supplied annotation is used as it is."""
    if corpus.tokens is not None:
        if pipeline not in (None, SUPPLIED):
            raise L1scopeError(
                f"{corpus.source} comes annotated, and is never parsed again. Leave out "
                "--pipeline, or first export the plain texts to a .jsonl file."
            )
        tokens = replace(corpus.tokens, trees=corpus.trees, language=corpus.language)
        return Annotation(tokens, SUPPLIED)
    chosen = (
        pipeline if isinstance(pipeline, Pipeline) else choose_pipeline(corpus.language, pipeline)
    )
    texts, cache = corpus.texts, AnnotationCache(chosen)
    distinct = list(dict.fromkeys(texts))
    packed = cache.get(distinct)
    missing = [text for text in distinct if text not in packed]
    if missing and chosen != SURFACE and not workers.scheduler:
        folder_of(chosen)  # Once here, rather than once in each worker.
    work = [missing[part.start : part.stop] for part in batches(missing, BATCH_CHARACTERS)]
    done = workers.map(partial(_annotate_batch, chosen), work, "Annotating", processes=True)
    for batch, results in zip(work, done, strict=True):
        entries = dict(zip(batch, results, strict=True))
        cache.put(entries)
        packed |= entries

    shards = [texts[part.start : part.stop] for part in batches(texts, UNPACKED_CHARACTERS)]
    parts = [unpack(shard, [packed[text] for text in shard], corpus.language) for shard in shards]
    tokens = Tokens.concatenate(parts) if len(parts) > 1 else parts[0]
    notes = []
    if chosen == SURFACE:
        notes.append(
            f'spaCy has no pipeline for "{corpus.language}", so only the surface views are used: '
            "words, characters and shapes. Supply CoNLL-U for tags and parses."
        )
    if cache.trouble:
        notes.append(
            f"Annotations could not be stored in {cache.path.parent} ({cache.trouble}), so the "
            "next run will annotate again. L1SCOPE_CACHE moves the cache."
        )
    return Annotation(replace(tokens, trees=corpus.trees), chosen, len(missing), tuple(notes))


def _annotate_batch(pipeline: Pipeline, texts: Sequence[str]) -> list[bytes]:
    # Imported here, so that only the process that parses pays for spaCy.
    from l1scope.annotation.parsing import annotate_batch

    return annotate_batch(pipeline, texts)
