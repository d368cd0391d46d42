import random

import pytest

from corpora.nlp import tagger, tagging
from corpora.nlp.english import old_forms as english
from corpora.nlp.italian import old_forms as italian
from semantics import upkeep
from semantics.science.analysis import TargetSlot, WordAnalysis, analyse

pytestmark = pytest.mark.django_db


def shown(text, language):
    """What the tagger reads."""
    forms = tagger.grammar_of(language).modernise(upkeep.pipeline(language).make_doc(text))
    return " ".join(filter(None, forms))


def analyses(text, language):
    [words] = tagging.analyse(upkeep.pipeline(language), [text])
    return {text[word.start : word.end]: (word.lemma, word.category) for word in words}


@pytest.mark.parametrize(
    ("old", "modern"),
    [
        ("amor", "amore"),
        ("cantan", "cantano"),
        ("diss'", "disse"),
        ("avea", "aveva"),
        ("saria", "sarebbe"),
        ("pietade", "pietà"),
        ("rispuose", "rispose"),
        ("etterno", "eterno"),
        ("'nferno", "inferno"),
        ("sanza", "senza"),
        ("scoverta", "scoperta"),
    ],
)
def test_an_old_italian_form_has_its_modern_spelling(old, modern):
    assert italian.modern_spelling(old) == modern


@pytest.mark.parametrize("word", ["film", "social", "tuoni", "faremmo", "idea", "buon", "po'"])
def test_a_modern_italian_word_that_looks_old_stays(word):
    assert italian.modern_spelling(word) == word


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("it", "Amor mi mosse de la mente", "Amore mi mosse di la mente"),
        ("it", "e 'l sol tace", "e il sole tace"),
        ("it", "e dissemi queste parole", "e disse queste parole"),
        ("it", "vidi sol lei", "vidi solo lei"),
        ("it", "Sì, sì bella", "Sì , così bella"),
        ("it", "disse 'casa' a Mobil", "disse ' casa ' a Mobil"),
        ("it", "diss'io, e cred'io, dov'io era", "dissi io , e credo io , dove io ero"),
        ("it", "io vedea seco il fin", "io vedevo sé il fine"),
        ("it", "se lei dormiva io leggevo", "se lei dormiva io leggevo"),
        ("it", "s'io fossi sotto i piè", "se io fossi sotto i piedi"),
        ("en", "Seest thou where'er O'Brien went", "See you wherever O'Brien went"),
        ("en", "the angelick horrour answerd", "the angelic horror answered"),
        ("en", "Thou art pale and knowest it", "You are pale and know it"),
        ("en", "The art of Kenneth hath faded", "The art of Kenneth has faded"),
        ("en", "it hateth the truest forest", "it hates the truest forest"),
        ("en", "he dropt it o'er heav'n", "he dropped it over heaven"),
        ("en", "thine eyes are thine", "your eyes are yours"),
    ],
)
def test_the_tagger_is_shown_modern_words(language, text, expected):
    assert shown(text, language) == expected


def test_a_second_person_is_another_form_and_not_another_spelling():
    assert english.modern_spelling("knoweth") == "knows"
    assert english.modern_spelling("knowest") == "knowest"


def test_an_old_word_keeps_its_place_and_gets_the_modern_lemma():
    verse = analyses("Poscia rispuose che 'l foco ardea nel cor.", "it")
    assert verse["rispuose"] == ("rispondere", "VERB")
    assert verse["foco"] == ("fuoco", "NOUN")
    assert verse["ardea"] == ("ardere", "VERB")
    assert analyses("The rose fadeth in the sun.", "en")["fadeth"] == ("fade", "VERB")


def test_an_english_ending_overrules_the_tagger():
    assert analyses("My tough lance thrusteth sure.", "en")["thrusteth"] == ("thrust", "VERB")
    assert analyses("Dotting the shoreless watery wild.", "en")["shoreless"][1] == "ADJ"


def test_a_word_with_a_stand_in_keeps_its_own_lemma():
    assert analyses("Poscia venne la notte.", "it")["Poscia"] == ("poscia", "ADV")
    assert analyses("She oft walked there.", "en")["oft"] == ("oft", "ADV")


@pytest.mark.parametrize(
    ("language", "vocabulary"),
    [
        ("it", "amor 'l diss' io ' ch' 'nferno sol de la Sì vid' , « » po' avea nol ond' e l'"),
        ("en", "thou art o'er th' 'tis ' seem'd thine fadeth can't , Kenneth know'st o' the"),
    ],
)
def test_any_mix_of_old_words_and_apostrophes_keeps_every_letter(language, vocabulary):
    chance = random.Random(16)
    texts = [
        " ".join(chance.choices(vocabulary.split(), k=chance.randint(1, 9))) for _ in range(150)
    ]
    tagged = tagging.analyse(upkeep.pipeline(language), texts)
    for text, words in zip(texts, tagged, strict=True):
        in_words = "".join(text[word.start : word.end] for word in words)
        assert list(filter(str.isalpha, in_words)) == list(filter(str.isalpha, text)), text


@pytest.mark.parametrize(
    ("text", "target", "candidate", "expected"),
    [
        ("Far off the cold _ sleep.", "wave NOUN Number=Plur", "waters", "water NOUN"),
        ("The long day _, the moon climbs.", "wane VERB Tense=Pres", "ends", "end VERB"),
        # It cannot be a verb, whatever its place invites.
        ("They _ the house.", "build VERB Tense=Past", "happily", "happily ADV"),
    ],
)
def test_an_english_candidate_has_its_targets_category_if_it_can(text, target, candidate, expected):
    at = text.index("_")
    slot = TargetSlot(text, at, at + 1, WordAnalysis(*target.split()))
    [read] = analyse(upkeep.pipeline("en"), [(slot, candidate)])
    assert f"{read.lemma} {read.category}" == expected


def test_an_italian_preposition_in_an_adverbs_place_is_an_adverb_if_it_can_be():
    text = "Il gatto dorme qui la sera."
    at = text.index("qui")
    slot = TargetSlot(text, at, at + len("qui"), WordAnalysis("qui", "ADV", ""))
    read = analyse(upkeep.pipeline("it"), [(slot, "dopo"), (slot, "per")])
    assert [each.category for each in read] == ["ADV", "ADP"]
