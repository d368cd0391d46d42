"""Mends a tagger's reading of an Italian verb, where the form's ending rules that reading out.

Taggers learn from news, which has few first persons, few simple pasts and no old forms. They take
“lasciai” for an adjective and “vidi” for a third person.
"""

import re
from functools import lru_cache

from corpora.nlp import lemmas
from corpora.nlp.grammar import Analysis
from corpora.nlp.italian import conjugation, old_forms
from corpora.nlp.italian.conjugation import FiniteVerb
from studies.languages import ITALIAN

VERBS = ("VERB", "AUX")
FINITE, INFINITIVE, GERUND = "VerbForm=Fin", "VerbForm=Inf", "VerbForm=Ger"
# In these tenses a verb often looks like a noun or an adjective: credo, porta, cerchi.
AMBIGUOUS_TENSES = (conjugation.PRESENT, conjugation.SUBJUNCTIVE, conjugation.IMPERATIVE)
# Nouns, adjectives and adverbs that simplemma lists only as verbs: “bacio”, “era”.
OTHER_WORDS_TOO = old_forms.word_set(old_forms.text_of("not_only_verbs.txt"))
# Diminutives, superlatives, and plurals that it takes for an infinitive's: “cavalieri”.
OTHER_WORDS_ENDING = re.compile(r"(ino?|issimo|[ae]ri)$")
PARTICIPLE_ENDING = re.compile(rf"[st][oaie]{conjugation.PRONOUNS}?$")

# A verb of which the tagger has said nothing useful.
NO_READING = ("", "VERB", "")


@lru_cache(maxsize=100_000)
def mend(form: str, tagged: Analysis) -> Analysis:
    _, category, morphology = tagged
    if category not in VERBS:
        # A capital may be a name's.
        return _mend_other_word(form, tagged) if form.islower() else tagged
    if FINITE in morphology:
        return _mend_finite_verb(form.lower(), tagged)
    return _mend_non_finite_verb(form.lower(), tagged)


def in_a_verbs_place(form: str, tagged: Analysis) -> Analysis:
    """Where a finite verb stood, “era” and “sei” are verbs, and not a noun and a numeral."""
    _, category, _ = tagged
    form = form.lower()
    if category in VERBS or not (conjugation.listed_verb(form) and conjugation.finite_verbs(form)):
        return tagged
    return _as_finite(form, NO_READING)


def _mend_other_word(form: str, tagged: Analysis) -> Analysis:
    _, category, _ = tagged
    if _can_only_be_finite(form):
        return _as_finite(form, NO_READING)
    # A clipped infinitive is often a noun: il piacer.
    if form.endswith("r") and category != "NOUN" and not _is_listed_as_no_verb(form):
        return _as_non_finite(form, "VERB") or tagged
    return tagged


def _mend_finite_verb(form: str, tagged: Analysis) -> Analysis:
    _, category, _ = tagged
    if non_finite := _as_non_finite(form, category):
        # “Porsi” is “porre” with a pronoun, and the past of “porgere”.
        is_finite_too = conjugation.listed_verb(form) not in ("", non_finite[0])
        if not is_finite_too:
            return non_finite
    if conjugation.finite_verbs(form):
        return _as_finite(form, tagged)
    # The list has “prese” and “decise” only as a noun and an adjective.
    if _is_listed_as_no_verb(form) and not PARTICIPLE_ENDING.search(form):
        lemma = lemmas.look_up(form, ITALIAN)
        has_superlative = conjugation.is_listed(lemma[:-1] + "issimo")
        return lemma, "ADJ" if has_superlative else "NOUN", ""
    return tagged


def _mend_non_finite_verb(form: str, tagged: Analysis) -> Analysis:
    _, category, morphology = tagged
    if non_finite := _as_non_finite(form, category):
        return tagged if non_finite[2] in morphology else non_finite
    if INFINITIVE in morphology and conjugation.INFINITIVE.fullmatch(form):
        return tagged
    could_be_participle = PARTICIPLE_ENDING.search(form) and not _can_only_be_finite(form)
    if conjugation.finite_verbs(form) and not could_be_participle:
        return _as_finite(form, tagged)
    return tagged


def _as_non_finite(form: str, category: str) -> Analysis | None:
    if lemma := conjugation.infinitive_of(form):
        return lemma, category, INFINITIVE
    if lemma := conjugation.verb_of_gerund(form):
        return lemma, category, GERUND
    return None


def _as_finite(form: str, tagged: Analysis) -> Analysis:
    """The reading nearest to the tagger's, which has seen the context. Else a third person."""
    lemma, category, morphology = tagged
    features = set(morphology.split("|"))

    def likelihood(verb: FiniteVerb) -> tuple[int, bool]:
        return len(verb.features & features), "Person=3" in verb.features

    verb = max(conjugation.finite_verbs(form), key=likelihood)
    was_right = verb.features <= features and lemma.endswith("re")
    return tagged if was_right else (verb.lemma, category, "|".join(sorted(verb.features)))


def _can_only_be_finite(form: str) -> bool:
    if form in OTHER_WORDS_TOO or OTHER_WORDS_ENDING.search(form) or _is_listed_as_no_verb(form):
        return False
    verbs = conjugation.finite_verbs(form)
    if any(verb.tense in AMBIGUOUS_TENSES for verb in verbs):
        could_be_non_finite = PARTICIPLE_ENDING.search(form) or _as_non_finite(form, "VERB")
        return conjugation.is_listed(form) and not could_be_non_finite
    # “Chiusi” and “offerte” are participles too, as “chiuso” and “offerto” show.
    is_participle_too = form.endswith(("i", "e")) and conjugation.is_listed(form[:-1] + "o")
    return bool(verbs) and not is_participle_too


def _is_listed_as_no_verb(form: str) -> bool:
    return conjugation.is_listed(form) and not conjugation.listed_verb(form)
