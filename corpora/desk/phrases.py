"""A text cut into the phrases that a person can move."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class PhrasedText:
    # Put together, with nothing between them, they are the text.
    phrases: list[str]
    # The words that keep their capital inside a sentence.
    capitalised: list[str]

    @property
    def text(self) -> str:
        return "".join(self.phrases)


def phrased(text: str, phrases: Sequence[str]) -> PhrasedText:
    """`phrases` are a proposal's, so they may differ from the text in case, spaces and commas."""
    letter_offsets = [offset for offset, character in enumerate(text) if character.isalnum()]
    cuts = [0]
    letters_before = 0
    for phrase in phrases:
        letters = sum(character.isalnum() for character in phrase)
        if letters and 0 < letters_before < len(letter_offsets):
            cuts.append(_with_opening_marks(text, letter_offsets[letters_before], phrase))
        letters_before += letters
    pieces = [text[start:end] for start, end in pairwise([*cuts, len(text)])]
    words = (word for phrase in phrases for word in WORD.findall(phrase))
    return PhrasedText(pieces, sorted({word for word in words if word[0].isupper()}))


def _with_opening_marks(text: str, first_letter: int, phrase: str) -> int:
    """Where the phrase starts in the text: at its first letter, or at a quotation mark before."""
    opening = "".join(takewhile(lambda character: not character.isalnum(), phrase))
    start = first_letter
    # A comma stays with the words before it.
    for mark in reversed(opening.lstrip(",;: ").replace(" ", "")):
        before = text[:start].rstrip()
        if before.endswith(mark):
            start = len(before) - 1
    return start
