"""Native language identification and learner-corpus research.

Names are imported on first use, so that `import l1scope` and `l1scope --help` are instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from l1scope.api import audit, contrast, evaluate, groups, read_corpus, study
    from l1scope.errors import L1scopeError
    from l1scope.estimators import L1Classifier, ViewVectorizer
    from l1scope.exports import concordance, export
    from l1scope.grouping.transformer import FeatureGrouper
    from l1scope.prediction import load_model, predict, train

__all__ = [
    "FeatureGrouper",
    "L1Classifier",
    "L1scopeError",
    "ViewVectorizer",
    "audit",
    "concordance",
    "contrast",
    "evaluate",
    "export",
    "groups",
    "load_model",
    "predict",
    "read_corpus",
    "study",
    "train",
]
# From the quickest to import to the slowest.
_HOMES = ("errors", "api", "exports", "prediction", "grouping.transformer", "estimators")


def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"l1scope.{home}"), name, None):
            return found
    raise AttributeError(f"module 'l1scope' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
