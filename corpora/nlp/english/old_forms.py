"""Today's forms of the words of older English and of verse: thou, hath, fadeth, seem'd, o'er."""

import re
from collections.abc import Sequence
from functools import lru_cache

from corpora.nlp.english import lexicon

PRONOUNS = {"thou": "you", "thee": "you", "ye": "you", "thy": "your", "thyself": "yourself"}
# Verbs that go with “thou”, and that no rule finds.
SECOND_PERSONS = {
    "hast": "have",
    "hadst": "had",
    "didst": "did",
    "dost": "do",
    "wast": "were",
    "wert": "were",
    "shalt": "shall",
    "canst": "can",
    "mayst": "may",
    "mayest": "may",
}
# These are verbs only near “thou”.
SECOND_PERSONS_OR_OTHER_WORDS = {"art": "are", "wilt": "will"}
VERBS = {
    "hath": "has",
    "doth": "does",
    "saith": "says",
    "quoth": "said",
    "spake": "spoke",
    "durst": "dared",
    "ta'en": "taken",
    "blest": "blessed",
    "smit": "smitten",
}
# An “it” is left out, since each token is shown as one word.
VERBS_AFTER_IT = {"tis": "is", "twas": "was", "twere": "were", "twill": "will", "twould": "would"}
# The tagger needs only a word that stands in the same places.
LIKE_WORDS = {
    "ere": "before",
    "oft": "often",
    "unto": "to",
    "yon": "that",
    "betwixt": "between",
    "twixt": "between",
    "gainst": "against",
    "neath": "beneath",
    "nought": "nothing",
    "naught": "nothing",
    "aught": "anything",
    "hither": "here",
    "thither": "there",
    "whither": "where",
    "whence": "where",
    "wherefore": "why",
    "anon": "soon",
    "yonder": "there",
    "thence": "there",
    "afar": "far",
    "nigh": "near",
    "thrice": "twice",
    "aright": "rightly",
    **dict.fromkeys(["whereat", "whereof", "whereon", "whereto", "wherewith"], "where"),
    **dict.fromkeys(["betimes", "erelong", "forthwith"], "soon"),
    **dict.fromkeys(["erewhile", "erst", "whilom"], "formerly"),
    **dict.fromkeys(["belike", "haply", "mayhap", "perchance"], "perhaps"),
}
STAND_INS = PRONOUNS | LIKE_WORDS
LISTED = STAND_INS | SECOND_PERSONS | VERBS | VERBS_AFTER_IT
# The tokeniser cuts off their apostrophe: th', o'.
CLIPPED = {"th": "the", "o": "of", "i": "in", "thro": "through", "tho": "though"}
# Before these, “round” is the preposition, which the tagger's news spells “around”.
AFTER_A_PREPOSITION = (
    "the",
    "my",
    "thy",
    "his",
    "her",
    "its",
    "our",
    "their",
    "me",
    "him",
    "us",
    "them",
)
# How far from its verb “thou” may stand.
REACH_OF_THOU = 4
# A pattern, and what replaces it: angelick, horrour, answerd.
OLD_SPELLINGS = (
    (r"(?<=\w{3}ic)k$", ""),
    (r"(?<=[ir])our(?=s?$)", "or"),
    (r"(?<=\w\w[lmnrsvw])d$", "ed"),
)

SECOND_PERSON_ENDING = re.compile(r"(\w{2,}?)(est|'st|(?<=[dt])st)")
THIRD_PERSON_ENDING = re.compile(r"(\w{2,})eth")
VERB_ENDING = re.compile(r"(eth|est|'st|[dt]st)$")
CONTRACTION = re.compile(r"^'|'(s|t|ll|re|ve|m|)$")
LOST_V = re.compile(r"(?<=[oe])'(?=e[rn])")


def modernise(words: Sequence[str]) -> list[str]:
    """Takes a text's tokens in lower case."""
    return [
        _in_context(words, at) or LISTED.get(word) or _second_person(word) or modern_spelling(word)
        for at, word in enumerate(words)
    ]


def is_no_name(words: Sequence[str], at: int) -> bool:
    """Whether it is an old form even with a capital, as in “Seest thou”. “Kenneth” is not."""
    word = words[at]
    if word in LISTED or word in SECOND_PERSONS_OR_OTHER_WORDS or word in ("thine", "round"):
        return True
    return "'" in word or "thou" in words[at + 1 : at + 2]


def _in_context(words: Sequence[str], at: int) -> str | None:
    word = words[at]
    following = words[at + 1] if at + 1 < len(words) else ""
    if word in CLIPPED and following == "'":
        return CLIPPED[word]
    if word == "round" and following in AFTER_A_PREPOSITION:
        return "around"
    if word == "thine":
        # It is “thy” before a vowel: thine eyes.
        is_before_its_noun = following[:1] in set("aeiouh") and lexicon.can_be(
            following, "NN", "NNS", "JJ"
        )
        return "your" if is_before_its_noun else "yours"
    if word in SECOND_PERSONS_OR_OTHER_WORDS and _is_near_thou(words, at):
        return SECOND_PERSONS_OR_OTHER_WORDS[word]
    return None


def _is_near_thou(words: Sequence[str], at: int) -> bool:
    return "thou" in words[max(0, at - REACH_OF_THOU) : at + REACH_OF_THOU + 1]


@lru_cache(maxsize=100_000)
def modern_spelling(word: str) -> str:
    if word in VERBS:
        return VERBS[word]
    if lexicon.tags(word):
        return word
    return _third_person(word) or _written_out(word) or _respelt(word) or word


def _respelt(word: str) -> str | None:
    spellings = (re.sub(old, modern, word) for old, modern in OLD_SPELLINGS)
    return next((spelling for spelling in spellings if lexicon.tags(spelling)), None)


def _second_person(word: str) -> str | None:
    """“knowest” and “know'st” are “know”, and “didst” is “did”."""
    ending = SECOND_PERSON_ENDING.fullmatch(word)
    if not ending or lexicon.tags(word):
        return None
    stems = _stems(ending[1])
    if ending[2] != "est":
        stems.insert(0, ending[1])
    # An adjective's -est is a superlative: truest.
    if ending[2] == "est" and any(lexicon.can_be(stem, "JJ") for stem in stems):
        return None
    return next((stem for stem in stems if lexicon.can_be(stem, "VB", "VBD")), None)


def _third_person(word: str) -> str | None:
    """“fadeth” is “fades”."""
    ending = THIRD_PERSON_ENDING.fullmatch(word)
    for stem in _stems(ending[1]) if ending else ():
        if forms := lexicon.inflections(stem).get("VBZ"):
            return forms[0]
    return None


def _stems(start: str) -> list[str]:
    """What a verb may have been before it took an ending, the likeliest first."""
    stems = [start, start + "e"]
    # “hateth” is from “hate”, since “hat” would have doubled its consonant.
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", start):
        stems.reverse()
    if start[-1] == start[-2]:
        stems.append(start[:-1])
    if start.endswith("i"):
        stems.append(start[:-1] + "y")
    return stems


def _written_out(word: str) -> str | None:
    """Puts back what an apostrophe stands for, or the -ed that is spelt as it sounds: dropt."""
    if word.endswith("'d"):
        pasts = [word[:-2] + "ed", word[:-3] + "ied"]
    elif re.fullmatch(r"\w{2,}[ps]t", word):
        pasts = [word[:-1] + word[-2] + "ed"]
    else:
        return _with_lost_letter(word)
    return next((past for past in pasts if lexicon.can_be(past, "VBD")), None)


def _with_lost_letter(word: str) -> str | None:
    """“o'er” is “over”, and “heav'n” is “heaven”."""
    if "'" not in word or CONTRACTION.search(word):
        return None
    if LOST_V.search(word):
        return LOST_V.sub("v", word)
    spellings = (word.replace("'", vowel) for vowel in "eoi")
    return next((spelling for spelling in spellings if lexicon.tags(spelling)), None)
