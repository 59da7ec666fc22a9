"""Phrase structure from bracketed trees, as the Penn Treebank writes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from l1scope.column import Column
from l1scope.errors import L1scopeError
from l1scope.features.phrases import Phrases
from l1scope.features.view import Span

MAX_DEPTH = 1000
# The most spaces and punctuation marks that may lie between one leaf and the next in the text.
_REACH = 40
_PIECE = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+(?:\s+[^\s()]+)*)\s*\)|(\()\s*([^\s()]*)|(\S)")
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=].*")
_WRAPPERS = {"", "ROOT", "TOP", "VROOT", "S1"}
_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
}
_PLAIN_QUOTES = str.maketrans("‘’`“”„", "'''\"\"\"")


@dataclass
class _OpenPhrase:
    category: str
    daughters: list[str] = field(default_factory=list)
    start: int = 0
    end: int = 0

    def add(self, daughter: str, start: int, end: int) -> None:
        if self.start == self.end:
            self.start = start
        self.daughters.append(daughter)
        self.end = end


def read_phrases(trees: Sequence[str], texts: Sequence[str]) -> Phrases:
    """The phrases in each text's trees, without function tags, traces and the outer wrapper."""
    found = [list(_phrases(*pair)) for pair in zip(trees, texts, strict=True)]
    phrases = [phrase for text in found for phrase in text]
    return Phrases(
        np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) for text in found]),
        Column.of(phrase.category for phrase in phrases),
        Column.of(" ".join(phrase.daughters) for phrase in phrases),
        np.array([phrase.start for phrase in phrases], dtype=np.int32),
        np.array([phrase.end for phrase in phrases], dtype=np.int32),
    )


def _phrases(trees: str, text: str) -> Iterator[_OpenPhrase]:
    def malformed(problem: str, place: int) -> L1scopeError:
        opening, near = " ".join(text[:40].split()), trees[max(place - 30, 0) : place + 30]
        return L1scopeError(
            f'The trees of the text that begins "{opening}" have {problem}, near '
            f'"{" ".join(near.split())}". Write each tree like (S (NP (PRP It)) (VP (VBZ works))).'
        )

    plain, cursor, missed = text.translate(_PLAIN_QUOTES), 0, 0
    stack: list[_OpenPhrase] = []
    for piece in _PIECE.finditer(trees):
        tag, word, opening, category, other = piece.groups()
        if opening:
            stack.append(_OpenPhrase(_FUNCTION_TAGS.sub("", category)))
            if len(stack) > MAX_DEPTH:
                raise malformed(f"more than {MAX_DEPTH} levels of brackets", piece.start())
        elif tag:
            if tag != "-NONE-":
                start, cursor = _locate(word, plain, cursor, missed)
                missed = missed + len(word) + 1 if start == cursor else 0
                if stack:
                    stack[-1].add(tag, start, cursor)
        elif other != ")":
            raise malformed("a word without a tag", piece.start())
        elif not stack:
            raise malformed("a bracket that closes nothing", piece.start())
        elif (phrase := stack.pop()).daughters:
            if phrase.category not in _WRAPPERS:
                yield phrase
            if stack:
                stack[-1].add(phrase.category, phrase.start, phrase.end)
    if stack:
        raise malformed("a bracket that is never closed", len(trees))


def _locate(word: str, text: str, cursor: int, missed: int) -> Span:
    """Where a leaf stands, or an empty span: parsers respell some words and split contractions."""
    spellings = {word, _ESCAPES.get(word, word).replace("\\/", "/")}
    found = []
    for spelling in spellings:
        spelling = spelling.translate(_PLAIN_QUOTES)
        start = text.find(spelling, cursor, cursor + missed + _REACH + len(spelling))
        if start >= 0 and sum(map(str.isalnum, text[cursor:start])) <= missed:
            found.append((start, start + len(spelling)))
    return min(found, default=(cursor, cursor))
