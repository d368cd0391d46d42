"""Chooses among an Italian word's readings, by its neighbours and the tagger's view of its place.

Taggers learn from news, which has few first persons, few simple pasts and no old words. They take
“lasciai” for an adjective and “lume” for a feminine.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from corpora.nlp import chances
from corpora.nlp.grammar import Analysis, TaggedToken
from corpora.nlp.italian import lexicon, word_lists
from corpora.nlp.italian.inflection import (
    FINITE,
    INFINITIVE,
    PARTICIPLE,
    agree,
    features,
    word_class,
)
from corpora.nlp.italian.neighbours import Neighbours

if TYPE_CHECKING:
    import numpy as np
    from spacy.tokens import Token

TAGGER = "morphologizer"
CAUTION = 3
OPEN_CATEGORIES = ("NOUN", "ADJ", "ADV", "VERB", "AUX", "PROPN", "X")
NAMES = ("PROPN", "X")
BEFORE_A_SENTENCE = tuple('.:!?«"')
# The lexicon misses some readings, so one that it lacks is only this much less likely.
UNLISTED = 0.05
# It misses most where one class does another's work: il bello, una città fantasma.
CONVERSIONS = {
    "NOUN": {"ADJ": 0.3, "ADV": 0.3, PARTICIPLE: 0.3, INFINITIVE: 0.3},
    "ADJ": {"NOUN": 0.3, PARTICIPLE: 1},
}
NAME_IN_LOWER_CASE = 0.01
# At the start of a sentence, a capital does not show that a listed word is a name.
NAME_THAT_IS_A_WORD = 0.3
# How much of its chance for a word class the tagger gives to any inflection of that class.
ANY_INFLECTION = 0.4
# How much likelier a candidate is to have its target's class, and then its inflection too.
SAME_CLASS = {"NOUN": 1, "ADV": 3}
SAME_OTHER_CLASS = 10
SAME_INFLECTION = 5


def mend(token: TaggedToken, tagged: Analysis) -> Analysis:
    priors = _priors(token, tagged)
    if len(priors) == 1:
        return next(iter(priors))
    likelihoods = _likelihoods(token, priors)
    return max(likelihoods, key=likelihoods.__getitem__)


def in_place_of(target: Analysis, token: TaggedToken, mended: Analysis) -> Analysis:
    """The likeliest reading, given that the target's own fits this place."""
    priors = _priors(token, mended)
    if word_class(target) == FINITE and mended[1] not in OPEN_CATEGORIES:
        # Here “sei” is a verb, and not a numeral.
        priors = dict.fromkeys(lexicon.common_finite_verbs(token.shown.lower_), 1.0) or priors
    if len(priors) == 1:
        return next(iter(priors))
    likelihoods = _likelihoods(token, priors)
    return max(likelihoods, key=lambda reading: likelihoods[reading] * _fit(target, reading))


def _fit(target: Analysis, reading: Analysis) -> float:
    classes = {word_class(target), word_class(reading)}
    if len(classes) > 1 and classes not in ({"ADJ", PARTICIPLE}, {"NOUN", "PROPN"}):
        return 1
    same_class = 1 if "PROPN" in classes else SAME_CLASS.get(reading[1], SAME_OTHER_CLASS)
    return same_class * (SAME_INFLECTION if agree(target[2], reading[2]) else 1)


def _priors(token: TaggedToken, tagged: Analysis) -> dict[Analysis, float]:
    """The readings to choose from, each with how likely it is out of context."""
    shown = token.shown
    if not (token.nlp.has_pipe(TAGGER) and _is_open_to_doubt(shown, tagged)):
        return {tagged: 1}
    return _priors_of_form(shown.lower_, tagged, shown.is_lower)


def _is_open_to_doubt(shown: "Token", tagged: Analysis) -> bool:
    """The lexicon knows nothing of names or function words."""
    _, category, _ = tagged
    if category not in OPEN_CATEGORIES or not shown.is_alpha or len(shown) == 1:
        return False
    if shown.is_lower:
        return True
    starts_a_sentence = shown.i == 0 or shown.nbor(-1).text in BEFORE_A_SENTENCE
    return bool(lexicon.readings(shown.lower_)) and (starts_a_sentence or category not in NAMES)


@lru_cache(maxsize=100_000)
def _priors_of_form(form: str, tagged: Analysis, is_lower: bool) -> dict[Analysis, float]:
    _, category, morphology = tagged
    listed = lexicon.readings(form)
    if not listed:
        trust = NAME_IN_LOWER_CASE if category in NAMES else 1
        return {tagged: trust} | {guess: 1 for guess in lexicon.guesses(form) if guess != tagged}
    commonness = {reading: _commonness(reading, form) for reading in listed}
    priors = {reading: each / max(commonness.values()) for reading, each in commonness.items()}
    of_its_class = [each for each in listed if word_class(each) == word_class(tagged)]
    if not of_its_class:
        return priors | {tagged: _trust(tagged, listed, is_lower)}
    if agreeing := [each for each in of_its_class if agree(each[2], morphology)]:
        same = max(agreeing, key=lambda each: (each[0] == tagged[0], priors[each]))
        # The tagger may know more, such as a number that the form does not show.
        if features(same[2]).items() <= features(morphology).items():
            return {(same[0], category, morphology): priors.pop(same)} | priors
    is_auxiliary = category == "AUX"
    return {
        (each[0], "AUX", each[2]) if is_auxiliary and each in of_its_class else each: prior
        for each, prior in priors.items()
    }


def _commonness(reading: Analysis, form: str) -> float:
    """A common form is unlikely to be that of a rare word: “templo” is not from “templare”."""
    lemma, category, _ = reading
    ratio = 3 * word_lists.frequency(lemma, least=2e-8) / word_lists.frequency(form, least=2e-8)
    is_rare_verb = category == "VERB" and word_lists.frequency(lemma) < 1e-7
    return float(min(1, ratio) ** 0.5) * (0.1 if is_rare_verb else 1)


def _trust(tagged: Analysis, listed: list[Analysis], is_lower: bool) -> float:
    """In a reading of a class that the lexicon does not give the word."""
    _, category, _ = tagged
    if category in NAMES:
        return NAME_IN_LOWER_CASE if is_lower else NAME_THAT_IS_A_WORD
    conversions = CONVERSIONS.get(category, {})
    return max(conversions.get(word_class(each), UNLISTED) for each in listed)


def _likelihoods(token: TaggedToken, priors: dict[Analysis, float]) -> dict[Analysis, float]:
    of_labels = chances.of_labels(token, TAGGER, CAUTION)
    labels, neighbours = chances.labels(token, TAGGER), Neighbours.of(token.shown)
    return {
        reading: prior
        * neighbours.weight(reading)
        * float(of_labels @ _support(labels, *reading[1:]))
        for reading, prior in priors.items()
    }


@lru_cache(maxsize=10_000)
def _support(labels: tuple[str, ...], category: str, morphology: str) -> "np.ndarray":
    """How far each of the tagger's labels, such as `Number=Sing|POS=NOUN`, speaks for a reading."""
    import numpy as np

    wanted = word_class(("", category, morphology))
    has_class = np.array(
        [word_class(("", features(each)["POS"], each)) == wanted for each in labels]
    )
    has_inflection = np.array([agree(each, morphology) for each in labels])
    support: np.ndarray = has_class * (ANY_INFLECTION + has_inflection)
    return support
