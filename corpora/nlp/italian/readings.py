"""Chooses among an Italian word's readings, by its neighbours and the tagger's view of its place.

Taggers learn from news, which has few first persons, few simple pasts and no old words. They take
“lasciai” for an adjective and “lume” for a feminine.
"""

import math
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
    from spacy.language import Language
    from spacy.tokens import Token

TAGGER = "morphologizer"
CAUTION = 3
# Of words that the lexicon lacks, more are verbs than the tagger thinks.
UNKNOWN_WORDS = {FINITE: 2, "ADJ": 0.5}
OPEN_CATEGORIES = ("NOUN", "ADJ", "ADV", "VERB", "AUX", "PROPN", "X")
NAMES = ("PROPN", "X")
BEFORE_A_SENTENCE = tuple('.:!?«"')
# The lexicon misses some readings, so one that it lacks is only this much less likely.
UNLISTED = 0.02
# It misses most where one class does another's work: il bello, una città fantasma.
CONVERSIONS = {
    "NOUN": {"ADJ": 0.3, "ADV": 0.3, PARTICIPLE: 0.3, INFINITIVE: 0.3},
    "ADJ": {"NOUN": 0.3, PARTICIPLE: 1},
}
# A tagger calls many a word a name, only because it does not know it.
DOUBTFUL_NAME = 0.01
# As shares of all running words. The frequency list has no word below the second.
RARE, RAREST = 1e-7, 2e-8
# A form can be this many times commoner than its lemma, and raise no doubt.
FORM_AGAINST_LEMMA = 3
# Many a noun is also a form of some verb that nobody uses.
RARE_VERB = 0.1
# How much of its chance for a word class the tagger gives to any inflection of that class.
ANY_INFLECTION = 0.4
# How much likelier a candidate is to have its target's class, and then its inflection too.
SAME_CLASS = {"NOUN": 1, "ADV": 3}
SAME_OTHER_CLASS = 10
SAME_INFLECTION = 5


def mend(token: TaggedToken, tagged: Analysis) -> Analysis:
    likelihoods = weigh(token, tagged)
    return max(likelihoods, key=likelihoods.__getitem__)


def weigh(token: TaggedToken, tagged: Analysis) -> dict[Analysis, float]:
    priors = _priors(token, tagged)
    return priors if len(priors) == 1 else _likelihoods(token, priors)


def in_place_of(target: Analysis, token: TaggedToken, mended: Analysis) -> Analysis:
    """The likeliest reading, given that the target's own fits this place."""
    priors = _priors(token, mended)
    if word_class(target) == FINITE and mended[1] not in OPEN_CATEGORIES:
        # Here “sei” is a verb, and not a numeral.
        priors = dict.fromkeys(lexicon.common_finite_verbs(token.shown.lower_), 1.0) or priors
    if len(priors) == 1 or not token.nlp.has_pipe(TAGGER):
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
    return _priors_of_form(shown.lower_, tagged)


def _is_open_to_doubt(shown: "Token", tagged: Analysis) -> bool:
    """The lexicon knows nothing of names or function words."""
    _, category, _ = tagged
    if category not in OPEN_CATEGORIES or not shown.is_alpha or len(shown) == 1:
        return False
    if shown.is_lower:
        return True
    categories = {each for _, each, _ in lexicon.readings(shown.lower_)}
    if category not in NAMES:
        return bool(categories)
    # Many first names are nouns, adjectives or first persons too: Alice, Bianca, Guido.
    starts_a_sentence = shown.i == 0 or shown.nbor(-1).text in BEFORE_A_SENTENCE
    return starts_a_sentence and categories == {"VERB"} and not shown.text.endswith("o")


@lru_cache(maxsize=100_000)
def _priors_of_form(form: str, tagged: Analysis) -> dict[Analysis, float]:
    _, category, _ = tagged
    listed = lexicon.readings(form)
    if not listed:
        trust = DOUBTFUL_NAME if category in NAMES else 1
        trusts = {tagged: trust} | {guess: 1 for guess in lexicon.guesses(form) if guess != tagged}
        return {each: trusts[each] * UNKNOWN_WORDS.get(word_class(each), 1) for each in trusts}
    commonness = {reading: _commonness(reading, form) for reading in listed}
    priors = {reading: each / max(commonness.values()) for reading, each in commonness.items()}
    if word_class(tagged) not in map(word_class, listed):
        return priors | {tagged: _trust(tagged, listed)}
    return _with_taggers_details(priors, tagged)


def _with_taggers_details(priors: dict[Analysis, float], tagged: Analysis) -> dict[Analysis, float]:
    """The tagger knows what the lexicon cannot: an auxiliary, or the number of “città”."""
    lemma, category, morphology = tagged

    def detailed(reading: Analysis) -> Analysis:
        if word_class(reading) != word_class(tagged):
            return reading
        says_less = features(reading[2]).items() <= features(morphology).items()
        return reading[0], category, morphology if says_less else reading[2]

    # Of two readings that are equally likely, the first is chosen.
    taggers_first = sorted(priors, key=lambda reading: reading[0] != lemma)
    return {detailed(reading): priors[reading] for reading in taggers_first}


def _commonness(reading: Analysis, form: str) -> float:
    """A common form is unlikely to be that of a rare word: “feci” is seldom a noun."""
    lemma, category, _ = reading
    of_lemma, of_form = (max(word_lists.frequency(word), RAREST) for word in (lemma, form))
    commonness = math.sqrt(min(1, FORM_AGAINST_LEMMA * of_lemma / of_form))
    is_rare_verb = category == "VERB" and of_lemma < RARE
    return commonness * RARE_VERB if is_rare_verb else commonness


def _trust(tagged: Analysis, listed: list[Analysis]) -> float:
    """In a reading of a class that the lexicon does not give the word."""
    _, category, _ = tagged
    if category in NAMES:
        return DOUBTFUL_NAME
    conversions = CONVERSIONS.get(category, {})
    return max(conversions.get(word_class(each), UNLISTED) for each in listed)


def _likelihoods(token: TaggedToken, priors: dict[Analysis, float]) -> dict[Analysis, float]:
    of_labels = chances.of_labels(token, TAGGER, CAUTION)
    neighbours = Neighbours.of(token.shown)
    likelihoods = {}
    for reading, prior in priors.items():
        _, _, morphology = reading
        by_tagger = float(of_labels @ _support(token.nlp, word_class(reading), morphology))
        likelihoods[reading] = prior * neighbours.weight(reading) * by_tagger
    return likelihoods


@lru_cache(maxsize=1000)
def _support(nlp: "Language", wanted_class: str, morphology: str) -> "np.ndarray":
    """How far each of the tagger's labels, such as `Number=Sing|POS=NOUN`, speaks for a reading."""
    import numpy as np

    def of_label(label: str) -> float:
        if word_class(("", features(label).get("POS", ""), label)) != wanted_class:
            return 0
        return ANY_INFLECTION + (1 if agree(label, morphology) else 0)

    return np.array([of_label(label) for label in chances.labels(nlp, TAGGER)])
