"""When two spellings are the same word."""

import unicodedata

APOSTROPHES = str.maketrans("’‘ʼ`´′", "''''''")


def compose(text: str) -> str:
    """The form in which text is stored, so that `e` + U+0301 is one character, `é`."""
    return unicodedata.normalize("NFC", text)


def straighten(text: str) -> str:
    """What taggers and models read: plain apostrophes, with every offset unchanged."""
    return text.translate(APOSTROPHES)


def fold(word: str) -> str:
    """Ignores letter case and the apostrophe's shape, never accents."""
    return straighten(compose(word)).lower()
