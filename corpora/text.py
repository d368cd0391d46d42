"""How text is stored, and when two spellings are the same word."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, TypeVar

# Anything with `start` and `end` offsets.
S = TypeVar("S", bound=Any)

APOSTROPHES = re.compile("[’‘ʼ`´′]")
# Control characters other than white space, soft hyphens, zero-width spaces and lone surrogates.
INVISIBLE = re.compile(r"[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff]")
# After a consonant an apostrophe elides; in `po' di` the space is real.
TOKEN_GAP = re.compile(
    r" (?=[,;:.!?…)»”](?!\w))|(?<=[(«“]) |(?<=[cdhlmnstv]['’]) (?=[aeiouhèé])", re.I
)


def compose(text: str) -> str:
    """The form in which text is stored, so that `e` + U+0301 is one character, `é`."""
    return unicodedata.normalize("NFC", text)


def straighten(text: str) -> str:
    """What taggers and models read: plain apostrophes, with every offset unchanged."""
    return APOSTROPHES.sub("'", text)


def fold(word: str) -> str:
    """Ignores letter case and the apostrophe's shape, never accents."""
    return straighten(compose(word)).lower()


def has_letters(text: str) -> bool:
    """Or digits. Anything else is punctuation."""
    return any(map(str.isalnum, text))


def visible(text: str) -> str:
    return INVISIBLE.sub("", text)


def tidy(text: str) -> str:
    """A sentence as it is stored: composed, on one line, and with nothing invisible in it."""
    return compose(" ".join(visible(text).split()))


def close_up(text: str) -> str:
    """Undoes the spaces of a tokenised text: `l' uomo , sì` becomes `l'uomo, sì`."""
    return TOKEN_GAP.sub("", text)


def segments(text: str, spans: Iterable[S]) -> list[tuple[str, S | None]]:
    """The whole text in order, each stretch with the target or word that it is, or with None."""
    parts: list[tuple[str, S | None]] = []
    at = 0
    for span in sorted(spans, key=lambda span: span.start):
        parts += [(text[at : span.start], None), (text[span.start : span.end], span)]
        at = span.end
    return [part for part in [*parts, (text[at:], None)] if part[0]]
