"""How text is stored, and when two spellings are the same word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

import regex

from studies import languages

# Anything with `start` and `end` offsets.
S = TypeVar("S", bound=Any)

APOSTROPHES = re.compile("[’‘ʼ`´′]")
INVISIBLE = re.compile(
    # A terminal's colour codes.
    r"\x1b\[[0-9;]*m|"
    # Control characters other than white space, soft hyphens and lone surrogates.
    r"[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\ud800-\udfff"
    # Zero-width spaces, word joiners and marks of writing direction.
    r"\u200b\ufeff\u2060-\u2064\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]"
)
# Persian, Indic scripts and emoji are spelt with these. Latin, Greek and Cyrillic are not.
NEEDLESS_JOINER = re.compile(r"(?<![^\0-\u052f\u1e00-\u206f])[\u200c\u200d]")
LIGATURE = re.compile("[\ufb00-\ufb06]")
# A letter of a script that is written with no spaces between words. ー lengthens a Japanese vowel.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# A letter or digit, with the marks on it, such as the vowel signs of Hindi, and any joiner.
LETTER = r"[\p{L}\p{N}][\p{M}\u200c\u200d]*"
SPACED_LETTER = rf"(?!{UNSPACED}){LETTER}"
UNSPACED_LETTER = regex.compile(UNSPACED)
WORD = regex.compile(rf"(?:{SPACED_LETTER})+|{LETTER}")
INSIDE_A_WORD = regex.compile(rf"\p{{M}}|(?<={SPACED_LETTER}){SPACED_LETTER}")
# The marks that only open, and only close, a quotation, where those are not «“ and »”.
QUOTATION_MARKS = {
    **dict.fromkeys(("de", "da", "cs", "sk", "sl", "lt", "mk", "bg"), ("„", "“")),
    **dict.fromkeys(("sv", "fi"), ("", "")),
    **dict.fromkeys(("hr", "pl", "hu"), ("„", "”")),
    "fr": ("“", "”"),
    "ru": ("«„", "»“"),
}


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
    return text if text.isprintable() else INVISIBLE.sub("", text)


def plain_letters(text: str) -> str:
    """With nothing invisible, and with `fi` for the ligature that a PDF has in its place."""
    text = NEEDLESS_JOINER.sub("", visible(text))
    return LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)


def tidy(text: str) -> str:
    """A sentence as it is stored: composed, on one line, and in plain letters."""
    # Nearly all text is so already, which is far quicker to tell than to bring about.
    if text.isprintable() and "  " not in text and unicodedata.is_normalized("NFKC", text):
        return text.strip()
    return compose(" ".join(plain_letters(text).split()))


def close_up(text: str, language: str) -> str:
    """Undoes the spaces of a tokenised text: `l' uomo , sì` becomes `l'uomo, sì`."""
    return _token_gaps(language).sub("", text)


def spaced_like(text: str, model: str, language: str) -> str:
    """With the spaces that `close_up` would take out of `model`, beside the same marks."""
    # The model's own pieces stay whole, as `ecc.` must.
    whole = set(fold(model).split())
    for gap in _token_gaps(language).finditer(model):
        before, after = model[gap.start() - 1], model[gap.end()]
        if not after.isalnum():
            place = rf"(?<=.)(?<!{re.escape(after)})(?={re.escape(after)}(?![\w,;:]))"
        elif not before.isalnum():
            place = rf"(?<={re.escape(before)})(?=\w)"
        else:
            continue
        pieces = text.split()
        text = " ".join(
            each if fold(each) in whole else re.sub(place, " ", each) for each in pieces
        )
    return text


def without_spaces(text: str) -> str:
    return "".join(straighten(text).split())


def is_token_gap(text: str, offset: int, language: str) -> bool:
    """Whether the space at this offset is one that `close_up` takes out."""
    return _token_gaps(language).match(text, offset) is not None


@cache
def _token_gaps(language: str) -> "regex.Pattern[str]":
    profile = languages.profile(language)
    if not profile.word_gap:
        wide_mark = r"[\u3001-\u303f\uff01-\uff1f]"
        return regex.compile(rf"(?<={UNSPACED}|{wide_mark}) | (?={UNSPACED}|{wide_mark})")
    opening, closing = QUOTATION_MARKS.get(language, ("«“", "»”"))
    # French has a real space before the others.
    stops = ",.…" if language == "fr" else ",;:.!?…،؛؟।"
    gaps = [rf" (?=[{stops}){closing}](?!\w))", rf"(?<=[(¿¡{opening}]) "]
    if profile.elision:
        # In `po' di` the space is real.
        gaps.append(rf"(?<=(?:{profile.elision})['’]) (?=[aeiouhyàâèéêîôœ])")
    return regex.compile("|".join(gaps), regex.IGNORECASE)


def word_spans(text: str) -> list[tuple[int, int]]:
    """The words, as far as they show with no tagger. In an unspaced script each letter is one."""
    return [word.span() for word in WORD.finditer(straighten(text))]


def is_unspaced(word: str) -> bool:
    """Whether it has a letter of a script with no spaces between words."""
    return UNSPACED_LETTER.search(word) is not None


def splits_a_word(text: str, offset: int) -> bool:
    """Whether the offset is inside one of the `word_spans`."""
    return offset > 0 and INSIDE_A_WORD.match(text, offset) is not None


def segments(text: str, spans: Iterable[S]) -> list[tuple[str, S | None]]:
    """The whole text in order, each stretch with the target or word that it is, or with None."""
    parts: list[tuple[str, S | None]] = []
    at = 0
    for span in sorted(spans, key=lambda span: span.start):
        parts += [(text[at : span.start], None), (text[span.start : span.end], span)]
        at = span.end
    return [part for part in [*parts, (text[at:], None)] if part[0]]
