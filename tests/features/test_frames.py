from dataclasses import replace

import pytest
from builders import parsed

from l1scope.features.registry import find_view


def names(view, tokens):
    found = find_view(view).find(tokens)
    return [found.name(row) for row in range(len(found))]


def tree(words, arcs, language="en"):
    """Words as `form/lemma/UPOS`, and for each its `head/label`."""
    pairs = zip(words.split(), arcs.split(), strict=True)
    return parsed(" ".join(map("/".join, pairs)), language=language)


# Each sentence's frames, then its tree in Universal Dependencies, spaCy's labels and CoNLL-2009.
ENGLISH = {
    "I/I/PRON believe/believe/VERB that/that/SCONJ it/it/PRON works/work/VERB": (
        "believe_s_o work_s",
        "2/nsubj 0/root 5/mark 5/nsubj 2/ccomp",
        "2/nsubj 0/ROOT 5/mark 5/nsubj 2/ccomp",
        "2/SBJ 0/ROOT 2/OBJ 5/SBJ 3/SUB",
    ),
    "She/she/PRON may/may/AUX believe/believe/VERB it/it/PRON": (
        "may_s_x believe_o",
        "3/nsubj 3/aux 0/root 3/obj",
        "3/nsubj 3/aux 0/ROOT 3/dobj",
        "2/SBJ 0/ROOT 2/VC 3/OBJ",
    ),
    "She/she/PRON is/be/AUX happy/happy/ADJ": (
        "be_s_x",
        "3/nsubj 3/cop 0/root",
        "2/nsubj 0/ROOT 2/acomp",
        "2/SBJ 0/ROOT 2/PRD",
    ),
    "It/it/PRON was/be/AUX written/write/VERB by/by/ADP Ann/Ann/PROPN": (
        "be_s_x write_s",
        "3/nsubj:pass 3/aux:pass 0/root 5/case 3/obl:agent",
        "3/nsubjpass 3/auxpass 0/ROOT 3/agent 4/pobj",
        "2/SBJ 0/ROOT 2/VC 3/LGS 4/PMOD",
    ),
    "They/they/PRON made/make/VERB him/he/PRON king/king/NOUN": (
        "make_s_o_x",
        "2/nsubj 0/root 2/obj 2/xcomp",
        "2/nsubj 0/ROOT 2/dobj 2/oprd",
        "2/SBJ 0/ROOT 2/OBJ 2/OPRD",
    ),
    "She/she/PRON gave/give/VERB him/he/PRON a/a/DET book/book/NOUN": (
        "give_s_o_o",
        "2/nsubj 0/root 2/iobj 5/det 2/obj",
        "2/nsubj 0/ROOT 2/dative 5/det 2/dobj",
        "2/SBJ 0/ROOT 2/OBJ 5/NMOD 2/OBJ",
    ),
    "She/she/PRON gave/give/VERB a/a/DET book/book/NOUN to/to/ADP him/he/PRON": (
        "give_s_o_x",
        "2/nsubj 0/root 4/det 2/obj 6/case 2/obl",
        "2/nsubj 0/ROOT 4/det 2/dobj 2/dative 5/pobj",
        "2/SBJ 0/ROOT 4/NMOD 2/OBJ 2/DTV 5/PMOD",
    ),
    "He/he/PRON put/put/VERB it/it/PRON on/on/ADP the/the/DET table/table/NOUN": (
        "put_s_o_x",
        "2/nsubj 0/root 2/obj 6/case 6/det 2/obl",
        "2/nsubj 0/ROOT 2/dobj 2/prep 6/det 4/pobj",
        "2/SBJ 0/ROOT 2/OBJ 2/PUT 6/NMOD 4/PMOD",
    ),
    "I/I/PRON want/want/VERB to/to/PART leave/leave/VERB": (
        "want_s_x leave_none",
        "2/nsubj 0/root 4/mark 2/xcomp",
        "2/nsubj 0/ROOT 4/aux 2/xcomp",
        "2/SBJ 0/ROOT 2/OPRD 3/IM",
    ),
    "She/she/PRON bought/buy/VERB tea/tea/NOUN for/for/ADP him/he/PRON": (
        "buy_s_o_x",
        "2/nsubj 0/root 2/obj 5/case 2/obl",
        "2/nsubj 0/ROOT 2/dobj 2/prep 4/pobj",
        "2/SBJ 0/ROOT 2/OBJ 2/BNF 4/PMOD",
    ),
    "She/she/PRON went/go/VERB to/to/ADP Rome/Rome/PROPN": (
        "go_s",
        "2/nsubj 0/root 4/case 2/obl",
        "2/nsubj 0/ROOT 2/prep 3/pobj",
        "2/SBJ 0/ROOT 2/DIR 3/PMOD",
    ),
    "She/she/PRON may/may/AUX have/have/AUX been/be/AUX in/in/ADP Rome/Rome/PROPN": (
        "may_s_x have_x be_x",
        "6/nsubj 6/aux 6/aux 6/cop 6/case 0/root",
        "4/nsubj 4/aux 4/aux 0/ROOT 4/prep 5/pobj",
        "2/SBJ 0/ROOT 2/VC 3/VC 4/LOC-PRD 5/PMOD",
    ),
    "There/there/PRON is/be/VERB a/a/DET problem/problem/NOUN": (
        "be_s_x",
        "2/expl 0/root 4/det 2/nsubj",
        "2/expl 0/ROOT 4/det 2/attr",
        "2/SBJ 0/ROOT 4/NMOD 2/PRD",
    ),
    "It/it/PRON is/be/AUX clear/clear/ADJ that/that/SCONJ he/he/PRON left/leave/VERB": (
        "be_s_x leave_s",
        "3/expl 3/cop 0/root 6/mark 6/nsubj 3/csubj",
        "2/nsubj 0/ROOT 2/acomp 6/mark 6/nsubj 2/ccomp",
        "2/SBJ 0/ROOT 2/PRD 2/EXTR 6/SBJ 4/SUB",
    ),
    "It/it/PRON is/be/AUX that/that/SCONJ he/he/PRON will/will/AUX go/go/VERB": (
        "be_s_x will_s_x go_none",
        "6/nsubj:outer 6/cop 6/mark 6/nsubj 6/aux 0/root",
        "2/nsubj 0/ROOT 6/mark 6/nsubj 6/aux 2/ccomp",
        "2/SBJ 0/ROOT 2/PRD 5/SBJ 3/SUB 5/VC",
    ),
    "I/I/PRON want/want/VERB him/he/PRON to/to/PART go/go/VERB": (
        "want_s_o_x go_none",
        "2/nsubj 0/root 2/obj 5/mark 2/xcomp",
        "2/nsubj 0/ROOT 5/nsubj 5/aux 2/ccomp",
        "2/SBJ 0/ROOT 2/OBJ 2/OPRD 4/IM",
    ),
    "She/she/PRON sang/sing/VERB and/and/CCONJ danced/dance/VERB": (
        "sing_s dance_none",
        "2/nsubj 0/root 4/cc 2/conj",
        "2/nsubj 0/ROOT 2/cc 2/conj",
        "2/SBJ 0/ROOT 2/COORD 3/CONJ",
    ),
}


@pytest.mark.parametrize("words", ENGLISH)
def test_every_english_scheme_gives_the_same_frames(words):
    expected, *schemes = ENGLISH[words]
    trees = [tree(words, arcs) for arcs in schemes]
    assert [names("frames", tokens) for tokens in trees] == [expected.split()] * 3
    assert len({tuple(names("frames-ordered", tokens)) for tokens in trees}) == 1


def test_raw_text_gives_the_same_frames(english):
    for words, (expected, *_) in ENGLISH.items():
        sentence = " ".join(word.split("/")[0] for word in words.split()) + "."
        assert names("frames", english(sentence)) == expected.split()


@pytest.mark.parametrize(
    ("language", "words", "arcs", "expected"),
    [
        (
            "de",
            "Sie/sie/PRON hat/haben/AUX ihm/er/PRON Geld/Geld/NOUN gegeben/geben/VERB",
            "2/sb 0/ROOT 5/da 5/oa 2/oc",
            "haben_sbj_vc geben_obj_obj",
        ),
        (
            "de",
            "Es/es/PRON wird/werden/AUX von/von/ADP Anna/Anna/PROPN gelesen/lesen/VERB",
            "2/SB 0/ROOT 5/SBP 3/NK 2/OC",
            "werden_sbj_vc lesen_lgs",
        ),
        (
            "de",
            "Ich/ich/PRON glaube/glauben/VERB dass/dass/SCONJ es/es/PRON geht/gehen/VERB",
            "2/sb 0/ROOT 5/cp 5/sb 2/oc",
            "glauben_sbj_obj gehen_sbj",
        ),
        (
            "de",
            "Ich/ich/PRON versuche/versuchen/VERB zu/zu/PART gehen/gehen/VERB",
            "2/sb 0/ROOT 4/pm 2/oc",
            "versuchen_sbj_opr gehen_none",
        ),
        (
            "de",
            "Ich/ich/PRON freue/freuen/VERB mich/ich/PRON auf/auf/ADP dich/du/PRON",
            "2/sb 0/ROOT 2/oa 2/op 4/nk",
            "freuen_sbj_obj",
        ),
        (
            "de",
            "Er/er/PRON legt/legen/VERB es/es/PRON aufs/auf/ADP Bett/Bett/NOUN",
            "2/sb 0/ROOT 2/oa 2/mo 4/nk",
            "legen_sbj_obj_put",
        ),
        ("de", "Es/es/PRON gibt/geben/VERB Tee/Tee/NOUN", "2/ep 0/ROOT 2/oa", "geben_sbj_obj"),
        ("de", "Sie/sie/PRON ist/sein/AUX krank/krank/ADV", "2/sb 0/ROOT 2/pd", "sein_sbj_prd"),
        (
            "de",
            "er/er/PRON gesehen/sehen/VERB worden/werden/AUX ist/sein/AUX",
            "2/nsubj:pass 0/root 2/aux:pass 2/aux",
            "sehen_none werden_vc sein_sbj_vc",
        ),
        (
            "it",
            "Anna/Anna/PROPN si/si/PRON lava/lavare/VERB",
            "3/nsubj 3/expl 0/ROOT",
            "lavare_sbj_obj",
        ),
        (
            "pt",
            "Ela/ela/PRON se/se/PRON queixa/queixar/VERB",
            "3/nsubj 3/expl:pv 0/root",
            "queixar_sbj_obj",
        ),
        (
            "es",
            "Doy/dar/VERB pan/pan/NOUN a/a/ADP Ana/Ana/PROPN",
            "0/ROOT 1/obj 4/case 1/obj",
            "dar_obj_dtv",
        ),
        ("es", "Veo/ver/VERB a/a/ADP Ana/Ana/PROPN", "0/ROOT 3/case 1/obj", "ver_obj"),
        (
            "es",
            "Fue/ser/AUX visto/ver/VERB por/por/ADP Ana/Ana/PROPN",
            "2/aux 0/ROOT 4/case 2/obj",
            "ser_vc ver_lgs",
        ),
        (
            "fi",
            "Hän/hän/PRON lukee/lukea/VERB kirjaa/kirja/NOUN",
            "2/nsubj 0/root 2/obj",
            "lukea_sbj_obj",
        ),
    ],
)
def test_frames_in_other_languages(language, words, arcs, expected):
    assert names("frames-unordered", tree(words, arcs, language)) == expected.split()


def test_a_pronoun_left_in_the_lemma_is_an_object():
    tokens = parsed("darlo/x/VERB/0/ROOT", language="es")
    assert names("frames", replace(tokens, lemma=tokens.lemma.map(lambda _: "dar él"))) == ["dar_o"]


def test_only_the_ordered_level_keeps_the_order():
    tokens = tree("Tea/tea/NOUN she/she/PRON likes/like/VERB", "3/obj 3/nsubj 0/root")
    views = ("frames-ordered", "frames-unordered", "frames")
    assert [names(view, tokens) for view in views] == [
        ["like_obj_sbj"],
        ["like_sbj_obj"],
        ["like_s_o"],
    ]


def test_a_missing_lemma_gives_way_to_the_form():
    assert names("frames", tree("She//PRON Sings//VERB", "2/nsubj 0/root")) == ["sings_s"]


def test_a_frame_marks_its_verb_and_then_its_arguments():
    tokens = parsed(
        "She/she/PRON/2/nsubj likes/like/VERB/0/root old/old/ADJ/4/amod tea/tea/NOUN/2/obj"
    )
    found = find_view("frames").find(tokens)
    assert [tokens.texts[0][start:end] for start, end in found.spans(0)] == ["likes", "She", "tea"]
    assert (found.variable[0], found.variant[0]) == ("like", "s_o")
    assert find_view("frames").gloss("like_s_o") == '"like" with subject + object'


def test_texts_in_one_batch_keep_their_own_schemes():
    tiger = "Er/er/PRON/2/sb liest/lesen/VERB/0/ROOT es/es/PRON/2/oa"
    universal = "Er/er/PRON/2/nsubj liest/lesen/VERB/0/root es/es/PRON/2/obj"
    assert names("frames", parsed(tiger, *[universal] * 5, language="de")) == ["lesen_s_o"] * 6


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("She/she/PRON", ["may_pronoun"]),
        ("Cats/cat/NOUN", ["may_noun"]),
        ("Ann/Ann/PROPN", []),
        ("This/this/PRON", []),
    ],
)
@pytest.mark.parametrize("arcs", ["3/nsubj 3/aux 0/root", "2/SBJ 0/ROOT 2/VC", "2/sb 0/ROOT 2/oc"])
def test_subjects_are_personal_pronouns_or_common_nouns(subject, expected, arcs):
    assert names("subjects", tree(f"{subject} may/may/AUX go/go/VERB", arcs)) == expected


def test_a_personal_pronoun_is_known_by_its_morphology_in_any_language():
    tokens = parsed("Hän/hän/PRON/2/nsubj//PronType=Prs lukee/lukea/VERB/0/root", language="fi")
    assert names("subjects", tokens) == ["lukea_pronoun"]


def test_the_agent_of_a_passive_is_not_counted_as_a_subject():
    tokens = tree("seen/see/VERB by/by/ADP cats/cat/NOUN", "0/root 3/case 1/obl:agent")
    assert names("subjects", tokens) == []
