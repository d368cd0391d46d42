"""Phrases made into a sentence."""

import re
from collections.abc import Sequence

from corpora.text import close_up
from studies import languages


def join(phrases: Sequence[str], ending: str, language: str) -> str:
    """`["he left", "at noon,"]` and `"."` make `He left at noon.`"""
    text = close_up(languages.profile(language).word_gap.join(phrases), language).strip(", ")
    return re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1) + ending
