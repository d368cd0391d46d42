from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.nlp import lemmas, tagging
from corpora.nlp.italian import conjugation, lexicon, word_lists
from semantics import upkeep
from semantics.science.analysis import TargetSlot, WordAnalysis, analyse


def values(analysis):
    lemma, category, morphology = analysis
    features = [feature.partition("=")[2] for feature in morphology.split("|")]
    return " ".join([lemma, category, *features]).strip()


def tagged(marked):
    """The word in brackets, in its sentence."""
    start, text = marked.index("["), marked.replace("[", "").replace("]", "")
    words = next(tagging.analyse(upkeep.pipeline("it"), [text]))
    [word] = [word for word in words if word.start == start]
    return text, word


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("lasciai", ["lasciare VERB Ind Sing 1 Past Fin"]),
        ("udiron", ["udire VERB Ind Plur 3 Past Fin"]),
        ("vidi", ["vedere VERB Ind Sing 1 Past Fin"]),
        ("disse", ["dire VERB Ind Sing 3 Past Fin"]),
        ("dicea", ["dire VERB Ind Sing 3 Imp Fin"]),
        ("rispuose", ["rispondere VERB Ind Sing 3 Past Fin"]),
        ("vorrò", ["volere VERB Ind Sing 1 Fut Fin"]),
        ("spero", ["sperare VERB Ind Sing 1 Pres Fin"]),
        ("levar", ["levare VERB Inf"]),
        ("ottenere", ["ottenere VERB Inf"]),
        ("cercare", ["cercare VERB Inf"]),
        ("venire", ["venire VERB Inf"]),
        ("chiesto", ["chiedere VERB Masc Sing Past Part"]),
        ("quartieri", ["quartiere NOUN Masc Plur"]),
        ("bar", ["bar NOUN Masc"]),
        ("dicendogli", ["dire VERB Ger"]),
        ("legollo", ["legare VERB Ind Sing 3 Past Fin"]),
        ("uomini", ["uomo NOUN Masc Plur"]),
        ("bolge", ["bolgia NOUN Fem Plur"]),
        ("città", ["città NOUN Fem"]),
        ("lume", ["lume NOUN Masc Sing"]),
        ("piccolissima", ["piccolo ADJ Abs Fem Sing"]),
        ("lunghe", ["lungo ADJ Fem Plur"]),
        ("lentamente", ["lentamente ADV"]),
        ("zxqa", []),
    ],
)
def test_a_form_has_only_the_readings_that_it_can_have(form, expected):
    assert list(map(values, lexicon.readings(form))) == expected


@pytest.mark.parametrize(
    ("form", "reading"),
    [
        ("detto", "dire VERB Masc Sing Past Part"),
        ("offerte", "offrire VERB Fem Plur Past Part"),
        ("offerte", "offerta NOUN Fem Plur"),
        ("mosse", "muovere VERB Ind Sing 3 Past Fin"),
        ("mosse", "muovere VERB Fem Plur Past Part"),
        ("caschi", "cascare VERB Sub Sing 2 Pres Fin"),
        ("caschi", "casco NOUN Masc Plur"),
        ("benissimo", "bene ADV Abs"),
    ],
)
def test_an_ambiguous_form_has_each_reading(form, reading):
    assert reading in map(values, lexicon.readings(form))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Per ch'io il corpo sù arso [lasciai].", "lasciare VERB Ind Sing 1 Past Fin"),
        ("Non credo che splendesse tanto [lume] sotto le ciglia.", "lume NOUN Masc Sing"),
        ("Si [riprese] e venne dimesso.", "riprendere VERB Ind Sing 3 Past Fin"),
        ("Fu così che io [compresi] tutto.", "comprendere VERB Ind Sing 1 Past Fin"),
        ("Le spese sono state [comprese] nel prezzo.", "comprendere VERB Fem Plur Past Part"),
        ("Il vento [porta] la pioggia.", "portare VERB Ind Sing 3 Pres Fin"),
        ("Ha chiuso la [porta] di casa.", "porta NOUN Fem Sing"),
        ("Gli diede un [bacio] sulla fronte.", "bacio NOUN Masc Sing"),
        ("Arrivarono due [cavalieri] stanchi.", "cavaliere NOUN Masc Plur"),
        ("Coglieva i [fior] del prato.", "fiore NOUN Masc Plur"),
        ("[Maggior] difetto men vergogna lava.", "maggiore ADJ Cmp Sing"),
        ("Domani [devo] partire.", "dovere AUX Ind Sing 1 Pres Fin"),
        ("[Alice] ha letto il libro.", "Alice PROPN"),
        ("[Guido] ha letto il libro.", "Guido PROPN"),
        ("[Approfittò] inoltre delle sue conoscenze.", "approfittare VERB Ind Sing 3 Past Fin"),
        ("Ho parlato con [Rosa] ieri.", "Rosa PROPN"),
        ("E poi mi [sbirluca] il cuore.", "sbirlucare VERB Ind Sing 3 Pres Fin"),
    ],
)
def test_the_sentence_chooses_among_readings(db, marked, expected):
    _, word = tagged(marked)
    assert values(word.analysis) == expected


@pytest.mark.parametrize(
    ("marked", "candidate", "expected"),
    [
        ("Ancor par che si [creda] questo.", "pensi", "pensare VERB Sub Sing 3 Pres Fin"),
        ("Tu [vedi] il mare.", "sei", "essere VERB Ind Sing 2 Pres Fin"),
        ("Tu [vedi] il mare.", "per", "per ADP"),
    ],
)
def test_a_candidate_is_read_as_its_place_invites(db, marked, candidate, expected):
    text, word = tagged(marked)
    slot = TargetSlot(text, word.start, word.end, WordAnalysis(*word.analysis))
    [found] = analyse(upkeep.pipeline("it"), [(slot, candidate)])
    category = found.category.replace("AUX", "VERB")
    assert values((found.lemma, category, found.morphology)) == expected


@pytest.mark.parametrize("infinitive", ["cantare", "vendere", "dormire"])
def test_every_form_of_a_regular_verb_has_its_reading(infinitive):
    stem, vowel = infinitive[:-3], infinitive[-3:]
    for ending, readings in conjugation.ENDINGS[vowel].items():
        if ending != "-":
            found = conjugation.finite_verbs(stem + ending)
            assert {conjugation.FiniteVerb(infinitive, *each) for each in readings} <= set(found)


@given(st.text("aeiouòìchglmnrst", min_size=1, max_size=9))
def test_any_string_of_letters_gets_readings_or_guesses_with_a_lemma(form):
    readings = lexicon.readings(form) or lexicon.guesses(form)
    assert readings
    assert all(lemma and category for lemma, category, _ in readings)


def test_word_lists_are_sorted_and_in_lower_case():
    for file in Path(word_lists.__file__).parent.glob("*.txt"):
        lines = file.read_text(encoding="utf-8").splitlines()
        assert lines == sorted({line.lower() for line in lines}), file.name


def test_lavori_is_the_plural_of_lavoro():
    assert lemmas.best_lemma("lavori", "lavoro", "NOUN", "it") == "lavoro"
