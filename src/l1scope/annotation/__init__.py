"""From a corpus to its tokens: spaCy pipelines, and the cache of what they gave."""

from l1scope.annotation.annotator import Annotation, annotate

__all__ = ["Annotation", "annotate"]
