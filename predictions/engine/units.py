"""Where words and punctuation marks begin and end."""

from functools import lru_cache

import regex

from corpora.text import UNSPACED
from predictions.engine.values import Gap, SentenceToScore, Unit

# A letter, a digit, or a mark on one, such as a vowel sign in Hindi.
LETTER = r"[\p{L}\p{N}\p{M}]"
SPACED_LETTER = regex.compile(f"(?!{UNSPACED}){LETTER}")
# A repeated mark, such as `...`, is one unit.
OTHER_UNIT = regex.compile(rf"{LETTER}+|(\S)\1*")


@lru_cache(maxsize=4096)
def is_spaced_letter(character: str) -> bool:
    """True in scripts where a word goes on until a space or a punctuation mark ends it."""
    return bool(SPACED_LETTER.match(character))


def units_of(sentence: SentenceToScore) -> list[Unit]:
    """The sentence's words and everything between them but spaces, with no surprisal yet."""
    text, units = sentence.text, []

    def add_others(start: int, end: int) -> None:
        for found in OTHER_UNIT.finditer(text, start, end):
            units.append(Unit(found.start(), found.end(), is_word=False, surprisal=None))

    reached = sentence.start
    last = len(text) if sentence.end is None else sentence.end
    for start, end in sorted(sentence.words):
        if not reached <= start < end <= last:
            raise ValueError(f"The word at {start}–{end} overlaps another or the sentence's edge.")
        add_others(reached, start)
        units.append(Unit(start, end, is_word=True, surprisal=None))
        reached = end
    add_others(reached, last)
    return units


def end_of_previous(text: str, start: int) -> int:
    """Where the unit before `start` ends. The spaces between two units belong to the second."""
    while start and text[start - 1].isspace():
        start -= 1
    return start


def _separator(left: str, right: str) -> str:
    would_fuse = is_spaced_letter(left[-1:]) and is_spaced_letter(right[:1])
    return " " if would_fuse else ""


def filled(gap: Gap, word: str) -> Gap:
    """The text with another word in the gap: `la` for the `l'` of `l'acqua` gives `la acqua`."""
    word = word.strip()
    if word == gap.word:
        return gap
    before, after = gap.text[: gap.start], gap.text[gap.end :]
    before += _separator(before, word)
    text = before + word + _separator(word, after) + after
    return Gap(text, len(before), len(before) + len(word))
