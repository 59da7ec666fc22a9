"""The design of an experiment: which texts are fitted on and which are scored."""

from dataclasses import dataclass

import numpy as np

from l1scope.corpus.corpus import Corpus
from l1scope.folds import Split
from l1scope.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Design:
    """Labelled, annotated texts and their splits. Every analysis that scores texts starts here.

    `label_of` indexes `corpus.labels`. `groups` numbers the sets of texts that belong together:
    a writer's, joined with their near-duplicates. `description` says in a sentence how the texts
    were split. Where the user gave the folds, `split_writers` and `split_duplicates` count the
    writers and the sets of duplicates that lie on both sides of a split.
    """

    corpus: Corpus
    tokens: Tokens
    label_of: np.ndarray
    groups: np.ndarray
    splits: list[Split]
    seed: int
    description: str
    split_writers: int = 0
    split_duplicates: int = 0

    @property
    def labels(self) -> list[str]:
        return self.corpus.labels
