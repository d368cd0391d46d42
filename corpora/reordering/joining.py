"""Phrases made into a sentence."""

import re
from collections.abc import Sequence

from studies import languages

STRAY_COMMA = re.compile(r"^[,;\s]+|[,;\s]+$|,\s*(?=[,;:)]|\.(?!\d))")
FIRST_LETTER = re.compile(r"\w")


def join(phrases: Sequence[str], ending: str, language: str) -> str:
    """`["he left", "at noon,"]` and `"."` make `He left at noon.`"""
    gap = languages.profile(language).word_gap
    text = STRAY_COMMA.sub("", gap.join(phrase.strip() for phrase in phrases if phrase.strip()))
    return capitalised(text) + ending


def capitalised(text: str) -> str:
    """A name such as iPhone stays as it is."""
    first = FIRST_LETTER.search(text)
    if not first or text[first.end() : first.end() + 1].isupper():
        return text
    return text[: first.start()] + first[0].title() + text[first.end() :]
