from itertools import combinations

import numpy as np
import pytest
from builders import corpus_of
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from l1scope.corpus import duplicate_sets, writer_groups

CHINESE = "我去年夏天和家人一起去了海边我们每天早上游泳下午在沙滩上看书晚上吃很多新鲜的鱼"


def slow_sets(texts):
    words = [text.split() for text in texts]
    shingles = [set(zip(w, w[1:], w[2:], strict=False)) for w in words]
    pairs = combinations(enumerate(shingles), 2)
    similar = [(i, j) for (i, a), (j, b) in pairs if len(a & b) >= 0.7 * len(a | b)]
    graph = coo_array((np.ones(len(similar)), np.transpose(similar)), shape=(len(texts),) * 2)
    return connected_components(graph, directed=False)[1]


@pytest.mark.parametrize("length", [12, 60, 400])
def test_sets_are_those_of_comparing_every_pair(length):
    rng = np.random.default_rng(length)
    originals = rng.integers(500, size=(40, length))
    edited = [
        np.where(rng.random(length) < rng.uniform(0, 0.1), rng.integers(500, size=length), words)
        for words in originals.repeat(3, axis=0)
    ]
    texts = [" ".join(map(str, words)) for words in rng.permutation(edited)]
    assert 40 < slow_sets(texts).max() < 119
    assert duplicate_sets(texts).tolist() == slow_sets(texts).tolist()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Él vino, y se fue.", "Otra cosa", "ÉL  vino\ny se fue!"], [0, 1, 0]),
        ([CHINESE, CHINESE[::-1], CHINESE.replace("鱼", "虾") + "。"], [0, 1, 0]),
        (["", " ", "", "Yes", "yes.", "No", "?!", "?!", "..."], [0, 1, 2, 3, 3, 4, 5, 5, 6]),
        (["the very same words again"] * 20_000, [0] * 20_000),
        ([], []),
    ],
    ids=["folded", "unspaced", "short", "many", "none"],
)
def test_worked_examples(texts, expected):
    assert duplicate_sets(texts).tolist() == expected


def test_a_shared_text_joins_two_writers():
    corpus = corpus_of(writer=["a", "b", "b", "c", None, None], text=[""] * 6)
    assert writer_groups(corpus, np.array([0, 1, 0, 2, 3, 4])).tolist() == [0, 0, 0, 1, 2, 3]
