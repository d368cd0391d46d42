"""What two words' letters tell: that they are one word spelt two ways, or come from one stem."""

import re

from rapidfuzz.distance import Prefix

# For each language, rewritings that bring a word's spellings to one.
VARIATIONS = {
    # The poets' foco, for fuoco.
    "it": ((r"(?<!q)uo", "o"),),
    "en": (
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w\w[iy])s(?=e|ing|ation)", "z"),
        (r"(?<=[bt])re(?=s?$)", "er"),
        (r"(?<=en)ce(?=s?$)", "se"),
        (r"ll(?=ed|er|ing)", "l"),
        # The poets' wither'd.
        (r"'d$", "ed"),
    ),
}
# For each language, the endings that a word can drop: cuor(e), son(o), han(no), ancor(a), fuor(i).
CLIPPABLE = {"it": r"(?<=[aeiou][lmnr])[eo]$|(?<=an)no$|(?<=or)[ai]$"}
# A suffix may take the voice from a stem's last consonant: eseguire and esecuzione.
VOICELESS = str.maketrans("bdg", "ptc")
NO_PUNCTUATION = str.maketrans("", "", ".-")
# Shorter stems are often shared by chance: porta and portare.
SHORTEST_STEM = 5


def are_variants(word: str, other: str, language: str) -> bool:
    """Whether they could be two spellings of one form. Unrelated words can be: “for”, “four”."""
    return word != other and _plainest(word, language) == _plainest(other, language)


def differ_in_punctuation(word: str, other: str) -> bool:
    """As “e-mail” and “email” do, and “St.” and “St”."""
    return word != other and word.translate(NO_PUNCTUATION) == other.translate(NO_PUNCTUATION)


def is_clipped(word: str, whole: str, language: str) -> bool:
    """Whether it could be `whole` without its ending, as “cuor” and “cor” are “cuore”."""
    if language not in CLIPPABLE:
        return False
    clipped = re.sub(CLIPPABLE[language], "", whole)
    return clipped != whole and _plainest(word, language) == _plainest(clipped, language)


def _plainest(word: str, language: str) -> str:
    for pattern, replacement in VARIATIONS.get(language, ()):
        word = re.sub(pattern, replacement, word)
    return word


def begin_alike(lemma: str, other: str) -> bool:
    """For three letters and half of the shorter. That shows a derivation only in synonyms."""
    shared = Prefix.similarity(lemma.translate(VOICELESS), other.translate(VOICELESS))
    return shared >= max(3, min(len(lemma), len(other)) / 2)


def share_a_stem(lemma: str, other: str) -> bool:
    """The longer starts with all of the shorter but a last vowel: “rapido” and “rapidamente”."""
    shorter, longer = sorted([lemma, other], key=lambda word: (len(word), word))
    stem = re.sub("[aeiouy]$", "", shorter)
    return len(stem) >= SHORTEST_STEM and longer.startswith(stem)
