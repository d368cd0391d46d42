"""What an Italian word can be, out of context, by its ending and the lists in `word_lists`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from corpora.nlp.grammar import Analysis
from corpora.nlp.italian import conjugation, old_forms, participles, word_lists

SINGULAR, PLURAL = "Number=Sing", "Number=Plur"
MASCULINE, FEMININE = "Gender=Masc", "Gender=Fem"
NOUN_LISTS = {MASCULINE: "masculine_nouns", FEMININE: "feminine_nouns"}
# For each gender, a plural's ending and those that its singular may have.
PLURALS = {
    MASCULINE: {"i": "o e a io", "chi": "co ca", "ghi": "go ga"},
    FEMININE: {"e": "a", "i": "e", "che": "ca", "ghe": "ga", "ce": "cia", "ge": "gia"},
}
# What the last vowel of an adjective in -o or of a participle shows.
AGREEMENTS = {
    "o": f"{MASCULINE}|{SINGULAR}",
    "a": f"{FEMININE}|{SINGULAR}",
    "i": f"{MASCULINE}|{PLURAL}",
    "e": f"{FEMININE}|{PLURAL}",
}
# Today's Italian clips these too, so the tagger is shown them as they are.
CLIPPED_ADJECTIVES = old_forms.table("""
    bel=bello buon=buono gran=grande maggior=maggiore miglior=migliore minor=minore san=santo
""")
SUPERLATIVE = re.compile(r"(?P<stem>\w{2,})issim[oaie]")
DERIVED_ADVERB = re.compile(r"\w{2,}[aelr]mente")
WITH_PRONOUNS = re.compile(rf"(?P<verb>\w{{3,}}?){conjugation.PRONOUNS}{{1,2}}")
# Legò and lo make legollo.
WITH_DOUBLED_PRONOUN = re.compile(r"(?P<stem>\w{3,})(?P<vowel>[oi])([lmnstv])\3[oaie]")
STRESSED = {"o": "ò", "i": "ì"}


@lru_cache(maxsize=100_000)
def readings(form: str) -> list[Analysis]:
    """Of a form in lower case and today's spelling, as a noun, adjective, adverb or verb."""
    form = CLIPPED_ADJECTIVES.get(form, form)
    found = [*_nouns(form), *_adjectives(form), *_adverbs(form), *_verbs(form)]
    return list(dict.fromkeys(found or _verbs_with_pronouns(form)))


def common_finite_verbs(form: str) -> list[Analysis]:
    """Leaves out those that only an ending suggests, such as “per” for “perisce”."""
    verbs = conjugation.finite_verbs(form) if conjugation.listed_verb(form) else []
    return [verb.analysis for verb in verbs]


def guesses(form: str) -> list[Analysis]:
    """What its ending allows an unknown word to be. It is its own lemma."""
    if not (agreement := AGREEMENTS.get(form[-1])):
        return [(form, "NOUN", "")]
    person = {"o": 1, "i": 2}.get(form[-1], 3)
    verb = conjugation.FiniteVerb(form, conjugation.PRESENT, f"{SINGULAR}|Person={person}")
    shown = "" if form.endswith("e") else agreement
    return [(form, "NOUN", shown), (form, "ADJ", shown), verb.analysis]


def _nouns(form: str) -> Iterator[Analysis]:
    for gender, name in NOUN_LISTS.items():
        nouns = word_lists.words(name)
        if form in nouns:
            yield form, "NOUN", gender if _is_invariable(form) else f"{gender}|{SINGULAR}"
        for lemma in _singulars(form, gender):
            if lemma in nouns and not _is_invariable(lemma):
                yield lemma, "NOUN", f"{gender}|{PLURAL}"
        if irregular := word_lists.pairs(f"{name}_irregular").get(form):
            yield irregular, "NOUN", f"{gender}|{PLURAL}"


def _is_invariable(lemma: str) -> bool:
    return not lemma.endswith(("a", "e", "o")) or lemma in word_lists.words("invariable")


def _singulars(form: str, gender: str) -> list[str]:
    return [
        form.removesuffix(plural) + singular
        for plural, singulars in PLURALS[gender].items()
        if form.endswith(plural)
        for singular in singulars.split()
    ]


def _adjectives(form: str) -> Iterator[Analysis]:
    adjectives = word_lists.words("adjectives")
    if superlative := SUPERLATIVE.fullmatch(form):
        for lemma, _, _ in _adjectives(superlative["stem"] + "i"):
            yield lemma, "ADJ", f"Degree=Abs|{AGREEMENTS[form[-1]]}"
    if form in adjectives and not form.endswith("o"):
        yield form, "ADJ", "" if _is_invariable(form) else SINGULAR
    feminines = _singulars(form, FEMININE) if form.endswith("e") else [form]
    in_o = _singulars(form, MASCULINE) or [each[:-1] + "o" for each in feminines]
    for lemma in filter(adjectives.__contains__, [*in_o, *feminines]):
        if lemma.endswith("o") and form[-1] in AGREEMENTS:
            yield lemma, "ADJ", AGREEMENTS[form[-1]]
        elif lemma != form and not _is_invariable(lemma):
            yield lemma, "ADJ", PLURAL


def _adverbs(form: str) -> Iterator[Analysis]:
    if form.endswith("issimo"):
        lemmas = [form.removesuffix("issimo") + vowel for vowel in "oei"]
        for lemma in filter(word_lists.words("adverbs").__contains__, lemmas):
            yield lemma, "ADV", "Degree=Abs"
    if DERIVED_ADVERB.fullmatch(form) or form in word_lists.words("adverbs"):
        yield form, "ADV", ""


def _verbs(form: str) -> Iterator[Analysis]:
    if lemma := conjugation.verb_of_gerund(form):
        yield lemma, "VERB", "VerbForm=Ger"
        return
    if infinitive := conjugation.infinitive_of(form):
        yield infinitive, "VERB", "VerbForm=Inf"
    # “Porsi” is “porre” with a pronoun and the past of “porgere”, but no finite form of “porre”.
    yield from (verb.analysis for verb in _finite_verbs(form) if verb.lemma != infinitive)
    for lemma in participles.verbs(form):
        yield lemma, "VERB", f"{AGREEMENTS[form[-1]]}|Tense=Past|VerbForm=Part"


def _finite_verbs(form: str) -> list[conjugation.FiniteVerb]:
    if old_forms.CLIPPED.fullmatch(form) and old_forms.modern_spelling(form) == form:
        # It only looks clipped: bar, super.
        return []
    return conjugation.finite_verbs(form)


def _verbs_with_pronouns(form: str) -> list[Analysis]:
    verb = ""
    if doubled := WITH_DOUBLED_PRONOUN.fullmatch(form):
        verb = doubled["stem"] + STRESSED[doubled["vowel"]]
    elif joined := WITH_PRONOUNS.fullmatch(form):
        verb = joined["verb"]
    return list(_verbs(verb)) if verb else []
