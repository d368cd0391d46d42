import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.suggestions.comparing import Comparison
from annotation.suggestions.evidence import in_words, of_candidate
from annotation.suggestions.steps import step
from annotation.table_1 import PaperStep
from semantics.science.analysis import WordAnalysis

LAVORO = WordAnalysis("lavoro", "NOUN", "Gender=Masc|Number=Sing")


@pytest.mark.parametrize(
    ("candidate", "relation", "expected"),
    [
        ("lavoro NOUN Gender=Masc|Number=Plur", "synonym", 8),
        ("lavorare VERB VerbForm=Inf", "synonym", 7),
        ("impiego NOUN Gender=Masc|Number=Sing", "synonym", 6),
        ("mestiere NOUN Gender=Masc|Number=Plur", "hyponym", 5),
        ("faticare VERB VerbForm=Inf", "synonym", 4),
        ("giardino NOUN Gender=Masc|Number=Sing", "", 3),
        ("caffè NOUN Gender=Masc", "", 3),
        ("finestra NOUN Gender=Fem|Number=Sing", "", 2),
        ("lavare VERB VerbForm=Inf", "", 1),
        ("Roma PROPN _", "", 3),
    ],
)
def test_each_step_of_the_scale(candidate, relation, expected):
    assert step(LAVORO, WordAnalysis(*candidate.split()), relation) == expected


def test_an_auxiliary_is_a_verb():
    third = "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"
    assert step(WordAnalysis("dormire", "VERB", third), WordAnalysis("essere", "AUX", third)) == 3


@pytest.mark.parametrize(
    ("target", "candidate", "expected"),
    [
        ("innamorare VERB Gender=Fem|VerbForm=Part", "solo ADJ Gender=Fem", 3),
        ("innamorare VERB Gender=Fem|VerbForm=Part", "solo ADJ Gender=Masc", 2),
        ("innamorare VERB VerbForm=Inf", "solo ADJ Gender=Fem", 1),
        ("chiudere VERB VerbForm=Part", "solo ADJ Gender=Fem|Place=AfterAux", 1),
        ("essere AUX Gender=Fem|VerbForm=Part", "solo ADJ Gender=Fem", 1),
    ],
)
def test_a_participle_is_of_an_adjectives_category(target, candidate, expected):
    assert step(WordAnalysis(*target.split()), WordAnalysis(*candidate.split())) == expected


@pytest.mark.parametrize(
    ("target", "candidate", "expected"),
    [
        ("rapido ADJ _", "rapidamente ADV _", 7),
        ("govern VERB _", "government NOUN _", 7),
        ("porta NOUN _", "portare VERB _", 1),
        ("lavoro NOUN _", "lavoratore NOUN _", 3),
        ("interno ADJ _", "interesse NOUN _", 1),
    ],
)
def test_a_long_stem_in_two_categories_is_one_word_with_no_wordnet(target, candidate, expected):
    assert step(WordAnalysis(*target.split()), WordAnalysis(*candidate.split())) == expected


@pytest.mark.parametrize(
    ("target", "candidate", "expected"),
    [
        (
            "bind VERB Tense=Pres|VerbForm=Fin",
            "fill VERB Number=Sing|Person=3|Tense=Pres|VerbForm=Fin",
            2,
        ),
        (
            "bind VERB Tense=Pres|VerbForm=Fin",
            "fill VERB Number=Plur|Person=3|Tense=Pres|VerbForm=Fin",
            3,
        ),
        ("veloce ADJ Degree=Abs|Number=Sing", "bianco ADJ Number=Sing", 2),
    ],
)
def test_an_ending_that_only_one_word_has_can_be_a_difference(target, candidate, expected):
    assert step(WordAnalysis(*target.split()), WordAnalysis(*candidate.split())) == expected


def test_not_is_an_adverb_and_to_is_not():
    always = WordAnalysis("always", "ADV", "")
    assert step(always, WordAnalysis("not", "PART", "Polarity=Neg")) == 3
    assert step(always, WordAnalysis("to", "PART", "")) == 1


def test_a_name_has_number_but_no_gender():
    assert step(LAVORO, WordAnalysis("alpi", "PROPN", "Gender=Fem|Number=Plur")) == 2
    assert step(LAVORO, WordAnalysis("roma", "PROPN", "Gender=Fem|Number=Sing")) == 3


def test_evidence_is_a_few_words():
    spinte = WordAnalysis("spinta", "NOUN", "Gender=Fem|Number=Plur")
    assert of_candidate(spinte, Comparison(5, "synonym")) == "NOUN|Fem Plur|synonym"
    doubting = of_candidate(spinte, Comparison(5, "synonym", doubts_the_target=True))
    assert in_words(doubting) == "noun, fem pl · synonym · on another reading of the target"
    assert in_words("NOUN|Fem Plur|synonym") == "noun, fem pl · synonym"
    assert in_words(of_candidate(WordAnalysis("sempre", "ADV", ""), Comparison(1, ""))) == "adverb"


analyses = st.builds(
    WordAnalysis,
    st.sampled_from(["lavoro", "lavora", "lavorare", "cane"]),
    st.sampled_from(["NOUN", "VERB", "AUX", "ADJ", "X", ""]),
    st.sampled_from(["", "Number=Sing", "Gender=Fem|Number=Plur", "VerbForm=Part", "nonsense"]),
)


@given(analyses, analyses)
def test_steps_are_symmetric_and_a_relation_never_lowers_one(one, other):
    assert step(one, other) == step(other, one)
    assert PaperStep.NO_WORD < step(one, other) <= step(one, other, "synonym") < PaperStep.IDENTICAL


@pytest.mark.parametrize(
    ("treebanks", "taggers"),
    [
        ("Aspect=Imp|Mood=Ind|Person=3|Tense=Past", "Mood=Ind|Person=3|Tense=Imp|VerbForm=Fin"),
        ("Tense=Past|Voice=Pass", "Tense=Past|VerbForm=Part"),
        ("Voice=Act", "VerbForm=Inf"),
        ("VerbForm=Conv", "VerbForm=Ger"),
    ],
)
def test_a_treebanks_conventions_are_no_difference(treebanks, taggers):
    assert (
        WordAnalysis("a", "VERB", treebanks).features == WordAnalysis("b", "VERB", taggers).features
    )
