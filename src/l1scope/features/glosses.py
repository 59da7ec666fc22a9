"""Tags, morphology and relations in a linguist's words."""

TAGS = {
    "ADJ": "adjective", "ADP": "preposition", "ADV": "adverb", "AUX": "auxiliary",
    "CCONJ": "coordinator", "DET": "determiner", "INTJ": "interjection", "NOUN": "noun",
    "NUM": "numeral", "PART": "particle", "PRON": "pronoun", "PROPN": "proper noun",
    "PUNCT": "punctuation", "SCONJ": "subordinator", "SYM": "symbol", "VERB": "verb",
    "X": "unclassified word",
}  # fmt: skip
MORPHOLOGY = {
    "Aspect": {"Perf": "perfective", "Imp": "imperfective", "Prog": "progressive"},
    "Case": {"Nom": "nominative", "Acc": "accusative", "Dat": "dative", "Gen": "genitive"},
    "Clitic": {"Yes": "clitic"},
    "Definite": {"Def": "definite", "Ind": "indefinite"},
    "Degree": {"Pos": "positive", "Cmp": "comparative", "Sup": "superlative"},
    "Gender": {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter"},
    "Mood": {"Ind": "indicative", "Sub": "subjunctive", "Imp": "imperative", "Cnd": "conditional"},
    "Number": {"Sing": "singular", "Plur": "plural"},
    "NumType": {"Card": "cardinal", "Ord": "ordinal"},
    "Person": {"1": "1st person", "2": "2nd person", "3": "3rd person"},
    "Polarity": {"Neg": "negative"},
    "Poss": {"Yes": "possessive"},
    "PronType": {
        "Art": "article", "Dem": "demonstrative", "Ind": "indefinite", "Int": "interrogative",
        "Neg": "negative", "Prs": "personal", "Rel": "relative", "Tot": "universal",
    },
    "PunctType": {"Peri": "full stop", "Comm": "comma", "Quot": "quote", "Brck": "bracket"},
    "Reflex": {"Yes": "reflexive"},
    "Tense": {"Pres": "present", "Past": "past", "Imp": "imperfect", "Fut": "future"},
    "VerbForm": {"Fin": "finite", "Inf": "infinitive", "Part": "participle", "Ger": "gerund"},
}  # fmt: skip
# Universal Dependencies, spaCy's English labels and TIGER.
RELATIONS = {
    "subject": "nsubj sb", "passive subject": "nsubjpass", "clausal subject": "csubj",
    "object": "obj dobj oa", "indirect object": "iobj dative da", "oblique": "obl",
    "complement clause": "ccomp oc", "open complement": "xcomp", "adverbial clause": "advcl",
    "adverbial": "advmod mo", "adjectival modifier": "amod", "nominal modifier": "nmod mnr",
    "clausal modifier": "acl", "relative clause": "relcl rc", "determiner": "det",
    "preposition": "case prep", "prepositional object": "pobj op", "auxiliary": "aux auxpass",
    "copula": "cop", "predicate": "attr acomp pd", "subordinator": "mark cp",
    "coordinator": "cc cd", "conjunct": "conj cj", "punctuation": "punct", "negation": "neg ng",
    "possessor": "poss ag", "expletive": "expl ep", "apposition": "appos app",
    "numeral": "nummod", "compound part": "compound", "name part": "flat pnc",
    "noun-phrase part": "nk", "particle": "prt svp pm", "repeated element": "re",
    "placeholder": "ph", "comparison": "cm", "adposition part": "ac", "genitive object": "og",
    "passive agent": "agent sbp", "parenthesis": "parataxis par", "fixed part": "fixed avc",
    "dependent": "dep", "nominal adverbial": "npadvmod", "object complement": "oprd",
    "prepositional complement": "pcomp", "interjection": "intj discourse dm",
}  # fmt: skip
_RELATION_OF = {label: words for words, labels in RELATIONS.items() for label in labels.split()}


def gloss_relation(label: str) -> str:
    return _RELATION_OF.get(label.partition(":")[0], label)


def gloss_symbols(name: str) -> str:
    """ "the ADJ NOUN:Number=Plur" is "‘the’ + adjective + noun (plural)"."""
    return " + ".join(map(_gloss_symbol, name.split(" ")))


def _gloss_symbol(symbol: str) -> str:
    tag, _, features = symbol.partition(":")
    if tag not in TAGS:
        return f"‘{symbol}’"
    if not features:
        return TAGS[tag]
    return f"{TAGS[tag]} ({', '.join(map(_gloss_feature, features.split('|')))})"


def _gloss_feature(feature: str) -> str:
    name, _, value = feature.partition("=")
    return MORPHOLOGY.get(name, {}).get(value, feature)
