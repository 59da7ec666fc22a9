"""Phrase structure in the style of the Penn Treebank, projected from dependencies.

A word heads a stack of phrases, one for each `Level` at which a dependent joins it. In "that she
has left early", *early* joins *left* at CORE, *has* at AUXILIARY, *she* at CLAUSE and *that* at
SUBORDINATE. Only tags, morphology and relations are read, never words.
"""

from enum import IntEnum

import numpy as np
from numba import njit

from l1scope.column import Column
from l1scope.features.phrases import Phrases
from l1scope.features.schemes import Parse, R
from l1scope.tokens import Tokens


class Level(IntEnum):
    """Conjuncts join one step above their own highest level, hence the gaps."""

    LOOSE = -1  # joins along with the next dependent further out
    WORD = 0
    CORE = 2
    MODIFIED = 4
    PREPOSITIONAL = 6
    AUXILIARY = 8  # and a step more for each further auxiliary
    LAST_AUXILIARY = 14
    CLAUSE = 16
    SUBORDINATE = 18
    TOP = 20


_PHRASE_OF = {
    "VERB": "VP",
    "AUX": "VP",
    "ADJ": "ADJP",
    "ADV": "ADVP",
    "ADP": "PP",
    "SCONJ": "SBAR",
    "INTJ": "INTJ",
}


def project(tokens: Tokens, tags: Column) -> Phrases:
    """The phrases of every sentence, with `tags` standing for the words."""
    parse = _with_flat_coordination(Parse.of(tokens))
    verbal = parse.verbs | parse.governs(parse.are(R.CHAIN))
    clausal = verbal | parse.governs(parse.auxiliaries | parse.are(R.SUBJECT))
    obligatory = _obligatory_levels(parse, verbal, clausal)
    level = _attachment_levels(parse, verbal, clausal)

    words = np.arange(len(tokens))
    dependents = np.flatnonzero(parse.parent != words)
    dependents = dependents[np.argsort(parse.parent[dependents], kind="stable")]
    offsets = np.searchsorted(parse.parent[dependents], np.arange(len(tokens) + 1))
    highest = obligatory.max(axis=0)
    _nest(dependents, offsets, level, highest)

    # Words and phrases are nodes alike, numbered by head and then by level.
    present = np.zeros((len(tokens), Level.TOP), dtype=bool)
    present[:, Level.WORD] = present[words, obligatory] = True
    present[parse.parent[dependents], level[dependents]] = True
    nodes = np.flatnonzero(present)
    head, height = np.divmod(nodes, Level.TOP)
    topmost = np.diff(head, append=len(tokens)) != 0
    above = np.searchsorted(nodes, parse.parent[head] * Level.TOP + level[head])
    mother = np.where(topmost, above, np.arange(len(nodes)) + 1)
    mother[topmost & (parse.parent == words)[head]] = -1

    category = _categories(parse, verbal, head, height)
    daughters = np.flatnonzero(mother >= 0)
    daughters = daughters[np.argsort(mother[daughters], kind="stable")]
    phrases = np.flatnonzero(height != Level.WORD)
    runs = np.searchsorted(mother[daughters], np.append(phrases, len(nodes)))
    symbols = category.replace(height == Level.WORD, tags.take(head)).take(daughters)
    start, end = tokens.start[head], tokens.end[head]
    _widen(start, end, mother)
    return Phrases(
        tokens.text[head[phrases]],
        category.take(phrases),
        symbols.join_runs(runs, " "),
        start[phrases],
        end[phrases],
    )


def _with_flat_coordination(parse: Parse) -> Parse:
    """Conjuncts, and the conjunctions and commas between them, all hang from the first conjunct."""
    position, parent = np.arange(len(parse.parent)), parse.parent
    relation = np.where(
        parse.are(R.CONJUNCT) & parse.tagged("CCONJ"), R.COORDINATOR, parse.relation
    )
    conjunct, coordinator = relation == R.CONJUNCT, relation == R.COORDINATOR
    first = np.where((conjunct | coordinator) & (parent < position), parent, position)
    while ((further := first[first]) != first).any():
        first = further
    between = (relation == R.PUNCTUATION) & conjunct[parent]
    between &= (position < parent) | parse.governs(conjunct | coordinator)[parent]
    parent = np.where(conjunct | coordinator | between, first[parent], parent)
    return Parse(parse.tokens, relation, parent)


def _obligatory_levels(parse: Parse, verbal: np.ndarray, clausal: np.ndarray) -> np.ndarray:
    """Three rows: the levels that a word reaches even if no dependent joins it there."""
    has_subject = parse.governs(parse.are(R.SUBJECT, R.OUTER_SUBJECT, R.EXPLETIVE))
    minor = parse.auxiliaries | parse.tagged("PART", "PUNCT", "CCONJ")
    minor |= parse.are(R.ADPOSITION, R.MARKER, R.COORDINATOR, R.PUNCTUATION)
    minor |= _premodifiers(parse) & ~parse.governs(parse.are(R.ADPOSITION))
    minor |= parse.are(R.OBLIQUE, R.MODIFIER) & parse.tagged("ADV") & ~clausal[parse.parent]
    participle = parse.are(R.MODIFIER) & ~parse.governs(
        parse.are(R.MARKER) | parse.infinitive_markers
    )
    bare_verb_phrase = parse.are(R.CHAIN, R.CONJUNCT) | participle
    clause = clausal & (has_subject | ~(minor | bare_verb_phrase))
    subordinate = clause & (parse.are(R.RELATIVE) | (parse.are(R.CLAUSE) & has_subject))
    levels = [[Level.CORE], [Level.CLAUSE], [Level.SUBORDINATE]]
    return np.stack([~minor | (verbal & clause), clause, subordinate]) * levels


def _premodifiers(parse: Parse) -> np.ndarray:
    """Words that stand bare inside their head's smallest phrase."""
    inside = parse.are(R.SPECIFIER, R.PARTICLE) | (parse.are(R.MODIFIER) & (parse.tokens.head > 0))
    return inside & ~parse.tagged("ADP")[parse.parent]


def _attachment_levels(parse: Parse, verbal: np.ndarray, clausal: np.ndarray) -> np.ndarray:
    """The level at which each word's relation would have it join its head."""
    tokens, parent = parse.tokens, parse.parent
    precedes = np.arange(len(parent)) < parent
    adverbial = parse.are(R.OBLIQUE, R.ADVERBIAL, R.OTHER) | parse.tagged("PART")
    nominal = parse.tagged("NOUN", "PROPN", "PRON", "NUM", "DET", "SYM", "X")
    wh_word = tokens.xpos.test(lambda tag: tag.startswith(("W", "PREL", "PW")))
    wh_word |= tokens.morph.test(lambda morph: "PronType=Rel" in morph or "PronType=Int" in morph)
    embedded = (clausal & ~parse.are(R.ROOT, R.CONJUNCT))[parent]
    modifies_predicate = adverbial & parse.governs(parse.are(R.COPULA))[parent]
    rules = [
        (parse.are(R.PUNCTUATION, R.COORDINATOR), Level.LOOSE),
        (parse.auxiliaries | (parse.infinitive_markers & ~verbal), Level.AUXILIARY),
        (parse.are(R.MARKER) | (wh_word & precedes & embedded), Level.SUBORDINATE),
        (
            parse.are(R.SUBJECT, R.OUTER_SUBJECT)
            & (precedes | ~parse.governs(parse.are(R.EXPLETIVE))[parent]),
            Level.CLAUSE,
        ),
        (
            parse.are(R.EXPLETIVE)
            & ~tokens.morph.test(lambda morph: "Reflex=Yes" in morph or "Clitic=Yes" in morph),
            Level.CLAUSE,
        ),
        (parse.are(R.ADPOSITION) & ~parse.tagged("PART"), Level.PREPOSITIONAL),
        (
            adverbial & precedes & (verbal[parent] | (modifies_predicate & nominal[parent])),
            Level.LOOSE,
        ),
        (modifies_predicate & ~precedes & (nominal[parent] | clausal), Level.AUXILIARY),
        (nominal[parent] & ~precedes & ~parse.are(R.SPECIFIER, R.ADPOSITION), Level.MODIFIED),
    ]
    level = np.select(*zip(*rules, strict=True), default=Level.CORE)

    conjunct = parse.are(R.CONJUNCT)
    own = np.full(len(parent), Level.CORE)
    np.maximum.at(own, parent, np.where(conjunct | parse.are(R.ROOT), Level.CORE, level))
    own[own == Level.CORE] = Level.MODIFIED
    own[own == Level.AUXILIARY] = Level.LAST_AUXILIARY
    return np.where(conjunct, own + 1, level)


@njit(cache=True, nogil=True)
def _nest(
    dependents: np.ndarray,
    offsets: np.ndarray,
    level: np.ndarray,
    highest: np.ndarray,
) -> None:
    """Settle `level` so that, on either side of a head, no word joins before a nearer one does."""
    for head in range(len(highest)):
        family = dependents[offsets[head] : offsets[head + 1]]
        split = np.searchsorted(family, head)
        sides = (family[:split][::-1], family[split:][::1])
        top = max(highest[head], Level.CORE.value)
        for side in sides:
            reached = Level.CORE.value
            for word in side:
                if level[word] == Level.AUXILIARY and word < head and reached >= Level.AUXILIARY:
                    level[word] = max(reached, min(reached + 1, Level.LAST_AUXILIARY.value))
                elif Level.LOOSE < level[word] < reached:
                    level[word] = Level.LOOSE if word < head else reached
                reached = max(reached, level[word])
            top = max(top, reached)
        for side in sides:
            outer = top
            for word in side[::-1]:
                if level[word] == Level.LOOSE:
                    level[word] = outer
                outer = level[word]


def _categories(parse: Parse, verbal: np.ndarray, head: np.ndarray, height: np.ndarray) -> Column:
    core = parse.tokens.upos.map(lambda tag: _PHRASE_OF.get(tag, "NP")).replace(verbal, "VP")
    category = core.take(head)
    for level, name in (
        (Level.PREPOSITIONAL, "PP"),
        (Level.AUXILIARY, "VP"),
        (Level.CLAUSE, "S"),
        (Level.SUBORDINATE, "SBAR"),
    ):
        category = category.replace(height >= level, name)
    return category


@njit(cache=True, nogil=True)
def _widen(start: np.ndarray, end: np.ndarray, mother: np.ndarray) -> None:
    """Stretch each node over its daughters, from the words upwards."""
    waiting = np.zeros(len(mother), dtype=np.int32)
    for above in mother[mother >= 0]:
        waiting[above] += 1
    for node in np.flatnonzero(waiting == 0):
        while waiting[node] == 0 and mother[node] >= 0:
            above = mother[node]
            start[above], end[above] = min(start[above], start[node]), max(end[above], end[node])
            waiting[above] -= 1
            node = above
