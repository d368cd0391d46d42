"""What an English word can be, out of context, by lemminflect's dictionary."""

import re
from functools import lru_cache

# The Penn Treebank's tags, which the dictionary uses, in the terms of Universal Dependencies.
MEANINGS = {
    "JJ": ("ADJ", "Degree=Pos"),
    "NN": ("NOUN", "Number=Sing"),
    "NNS": ("NOUN", "Number=Plur"),
    "VBD": ("VERB", "Tense=Past|VerbForm=Fin"),
    "VBN": ("VERB", "Aspect=Perf|Tense=Past|VerbForm=Part"),
    "VBG": ("VERB", "Aspect=Prog|Tense=Pres|VerbForm=Part"),
    "VBZ": ("VERB", "Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"),
    "VB": ("VERB", "VerbForm=Inf"),
    "VBP": ("VERB", "Tense=Pres|VerbForm=Fin"),
    "JJR": ("ADJ", "Degree=Cmp"),
    "JJS": ("ADJ", "Degree=Sup"),
    "RB": ("ADV", ""),
    "RBR": ("ADV", "Degree=Cmp"),
    "RBS": ("ADV", "Degree=Sup"),
}
# Endings that make new words of one category: shoreless, dovelike.
ENDINGS = {
    "JJ": re.compile(r"[a-z]{3,}(less|ful|ous|some|like)"),
    "NN": re.compile(r"[a-z]{3,}ness"),
}


def guesses(word: str) -> dict[str, str]:
    """As `tags`, by the ending of a word that the dictionary lacks."""
    return {tag: word for tag, ending in ENDINGS.items() if ending.fullmatch(word)}


def can_be(word: str, *wanted: str) -> bool:
    return any(tag in tags(word) for tag in wanted)


@lru_cache(maxsize=100_000)
def tags(word: str) -> dict[str, str]:
    """Each tag that a word can have, with its lemma: “lay” is “lie” as a VBD."""
    import lemminflect

    if not word.islower():
        return {}
    found: dict[str, str] = {}
    for category, lemmas in lemminflect.getAllLemmas(word).items():
        for lemma in lemmas:
            for tag, forms in inflections(lemma).items():
                if word in forms and tag in MEANINGS and MEANINGS[tag][0] == category:
                    found.setdefault(tag, lemma)
    return found


@lru_cache(maxsize=100_000)
def inflections(lemma: str) -> dict[str, tuple[str, ...]]:
    """A lemma's forms by tag, the usual one first."""
    import lemminflect

    forms: dict[str, tuple[str, ...]] = lemminflect.getAllInflections(lemma)
    if "VBD" in forms:
        # The dictionary leaves out a participle that is the same as the past.
        forms.setdefault("VBN", forms["VBD"])
    return forms
