"""A suggestion's evidence: stored as codes, and put into the reader's language when it is shown.

`NOUN|Fem Plur|synonym` reads “noun, fem pl · synonym”. The category and the features' values are
those of Universal Dependencies.
"""

from functools import lru_cache

from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.suggestions import steps
from annotation.suggestions.comparing import Comparison
from annotation.table_1 import PaperStep
from semantics.science.analysis import WordAnalysis

SEPARATOR = "|"
SAME_WORD = "same_word"
SAME_WORD_STEPS = (PaperStep.SAME_WORD_DIFFERENT_CATEGORY, PaperStep.SAME_WORD_DIFFERENT_MORPHOLOGY)
# A fourth code, which few suggestions have.
DOUBTFUL_TARGET = "doubtful_target"
# What a word is unless the evidence says otherwise: finite, indicative, positive.
UNMARKED = {"Fin", "Ind", "Pos"}
# Universal Dependencies calls both “Imp”, and a code does not name its feature.
DISTINCT_CODES = {("Tense", "Imp"): "Imperf", ("Mood", "Imp"): "Imperat"}

CATEGORIES = {
    "NOUN": _("noun"),
    "VERB": _("verb"),
    "ADJ": _("adjective"),
    "ADV": _("adverb"),
    "PRON": _("pronoun"),
    "DET": _("determiner"),
    "ADP": _("preposition"),
    "CCONJ": _("conjunction"),
    "NUM": _("numeral"),
    "PART": _("particle"),
    "INTJ": _("interjection"),
    "SYM": _("symbol"),
    "X": pgettext_lazy("category", "other"),
}
# Any other value is shown as its code in lower case, as “acc” is: those come from Latin.
FEATURE_VALUES = {
    "Sing": pgettext_lazy("singular", "sg"),
    "Plur": pgettext_lazy("plural", "pl"),
    "Masc": pgettext_lazy("masculine", "masc"),
    "Fem": pgettext_lazy("feminine", "fem"),
    "Past": pgettext_lazy("past tense", "past"),
    "Cnd": pgettext_lazy("conditional", "cond"),
    "Sub": pgettext_lazy("subjunctive", "subj"),
    "Cmp": pgettext_lazy("comparative", "cmp"),
    "Abs": pgettext_lazy("absolute", "abs"),
}
RELATIONS = {
    steps.OTHER_SPELLING: _("other spelling"),
    SAME_WORD: _("same word"),
    "synonym": _("synonym"),
    "antonym": _("antonym"),
    "hypernym": _("hypernym"),
    "hyponym": _("hyponym"),
    "meronym": _("meronym"),
    "holonym": _("holonym"),
}
DOUBT = _("on another reading of the target")


def of_candidate(candidate: WordAnalysis, found: Comparison) -> str:
    """The codes to store with its suggestion."""
    relation = SAME_WORD if found.step in SAME_WORD_STEPS else found.relation
    codes = of_word(candidate, relation)
    return SEPARATOR.join([codes, DOUBTFUL_TARGET]) if found.doubts_the_target else codes


def of_word(word: WordAnalysis, relation: str = "") -> str:
    codes = [DISTINCT_CODES.get((name, value), value) for name, value in word.features.items()]
    marked = [code for code in codes if code not in UNMARKED]
    return SEPARATOR.join([word.school_category, " ".join(marked), relation])


def in_words(codes: str) -> str:
    """In the active language. No codes give no words."""
    return _in_words(codes, translation.get_language()) if codes else ""


@lru_cache(maxsize=10_000)
def _in_words(codes: str, language: str) -> str:
    category, values, relation, *remarks = codes.split(SEPARATOR)
    with translation.override(language):
        text = str(CATEGORIES[category])
        if values:
            text += ", " + " ".join(map(_abbreviation, values.split()))
        if relation:
            text += f" · {RELATIONS[relation]}"
        if DOUBTFUL_TARGET in remarks:
            text += f" · {DOUBT}"
    return text


def _abbreviation(value: str) -> str:
    return str(FEATURE_VALUES.get(value, value.lower()))
