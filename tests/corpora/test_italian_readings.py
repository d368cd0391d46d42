import pytest

from corpora.nlp import lemmas, tagging
from corpora.nlp.italian import conjugation, verbs
from semantics import upkeep

THIRD_PERSON = "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"


def values(analysis):
    lemma, category, morphology = analysis
    features = [feature.partition("=")[2] for feature in morphology.split("|")]
    return " ".join([lemma, category, *features]).strip()


@pytest.mark.parametrize(
    ("form", "category", "morphology", "expected"),
    [
        ("lasciai", "ADJ", "Number=Plur", "lasciare VERB Ind Sing 1 Past Fin"),
        ("udiron", "NOUN", "Gender=Fem", "udire VERB Ind Plur 3 Past Fin"),
        ("vidi", "VERB", THIRD_PERSON, "vedere VERB Ind Sing 1 Past Fin"),
        ("disse", "VERB", "Mood=Sub|VerbForm=Fin", "dire VERB Ind Sing 3 Past Fin"),
        ("dicea", "VERB", THIRD_PERSON, "dire VERB Ind Sing 3 Imp Fin"),
        ("rispuose", "VERB", THIRD_PERSON, "rispondere VERB Ind Sing 3 Past Fin"),
        ("vorrò", "VERB", THIRD_PERSON, "volere VERB Ind Sing 1 Fut Fin"),
        ("spero", "VERB", THIRD_PERSON, "sperare VERB Ind Sing 1 Pres Fin"),
        ("devo", "AUX", THIRD_PERSON, "dovere AUX Ind Sing 1 Pres Fin"),
        ("levar", "VERB", THIRD_PERSON, "levare VERB Inf"),
        ("dicendogli", "VERB", "VerbForm=Inf", "dire VERB Ger"),
        ("occhi", "VERB", THIRD_PERSON, "occhio NOUN"),
    ],
)
def test_a_reading_that_the_ending_rules_out_is_mended(form, category, morphology, expected):
    assert values(verbs.mend(form, (form, category, morphology))) == expected


@pytest.mark.parametrize(
    ("form", "tagged"),
    [
        *((noun, (noun, "NOUN", "")) for noun in ("credo", "era", "danno", "fascino", "marinai")),
        ("bacio", ("bacio", "NOUN", "")),
        ("cavalieri", ("cavaliere", "NOUN", "Number=Plur")),
        ("Beria", ("Beria", "NOUN", "")),
        ("militari", ("militare", "ADJ", "Number=Plur")),
        ("chiusi", ("chiudere", "VERB", "Number=Plur|Tense=Past|VerbForm=Part")),
        ("porta", ("portare", "VERB", THIRD_PERSON)),
        ("prese", ("prendere", "VERB", THIRD_PERSON.replace("Pres", "Past"))),
        ("sono", ("essere", "AUX", THIRD_PERSON.replace("Person=3", "Person=1"))),
    ],
)
def test_a_possible_reading_is_kept(form, tagged):
    assert verbs.mend(form, tagged) == tagged


def test_a_present_that_can_only_be_a_verb_is_no_noun():
    mended = verbs.mend("scrive", ("scrive", "NOUN", "Gender=Fem|Number=Plur"))
    assert values(mended) == "scrivere VERB Ind Sing 3 Pres Fin"


@pytest.mark.parametrize("infinitive", ["cantare", "vendere", "dormire"])
def test_every_form_of_a_regular_verb_has_its_reading(infinitive):
    stem, vowel = infinitive[:-3], infinitive[-3:]
    for ending, readings in conjugation.ENDINGS[vowel].items():
        if ending != "-":
            found = conjugation.finite_verbs(stem + ending)
            assert {conjugation.FiniteVerb(infinitive, *each) for each in readings} <= set(found)


def test_imported_verse_has_the_mended_readings(db):
    text = "Per ch'io il corpo sù arso lasciai."
    words = next(tagging.analyse(upkeep.pipeline("it"), [text]))
    [last] = [word for word in words if text[word.start : word.end] == "lasciai"]
    assert values(last.analysis) == "lasciare VERB Ind Sing 1 Past Fin"


def test_lavori_is_the_plural_of_lavoro():
    assert lemmas.best_lemma("lavori", "lavoro", "NOUN", "it") == "lavoro"
