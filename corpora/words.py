"""A sentence's words: their categories, their analyses, and how they are stored."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from corpora.text import has_letters, splits_a_word

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
CATEGORIES = {
    "NOUN": "noun",
    "PROPN": "proper noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "PRON": "pronoun",
    "DET": "determiner",
    "ADP": "preposition",
    "CCONJ": "coordinating conjunction",
    "SCONJ": "subordinating conjunction",
    "NUM": "numeral",
    "PART": "particle",
    "INTJ": "interjection",
    "SYM": "symbol",
    "X": "other",
}
# Finds a word with a `choice` in what `dump_words` wrote: the two flags follow its morphology.
STORED_CHOICE = '",(true|false),(true|false),'
dump_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@dataclass(slots=True)
class Word:
    start: int
    end: int
    lemma: str
    category: str
    morphology: str
    # A person or a treebank gave this analysis, so the tagger's never replaces it.
    is_given: bool = False
    # Whether a person wants it masked. None leaves that to its category.
    choice: bool | None = None
    # Shared with the same word in the item's other variants. None until the item is aligned.
    alignment: int | None = None
    # What makes hand work reversible: the tagger's analysis, and the choice before each click.
    uncorrected: Sequence[str] = field(default=(), compare=False)
    earlier_choices: Sequence[bool | None] = field(default=(), compare=False)

    @property
    def analysis(self) -> tuple[str, str, str]:
        return self.lemma, self.category, self.morphology

    def take_analysis(self, other: "Word") -> None:
        self.lemma, self.category, self.morphology = other.analysis
        self.is_given, self.uncorrected = other.is_given, other.uncorrected

    def take_choice(self, other: "Word") -> None:
        self.choice, self.earlier_choices = other.choice, other.earlier_choices

    def correct(self, analysis: Sequence[str]) -> None:
        """Corrected back to the tagger's analysis, it counts as never corrected."""
        if not self.is_given:
            self.uncorrected = list(self.analysis)
        self.lemma, self.category, self.morphology = analysis
        self.is_given = list(analysis) != self.uncorrected
        if not self.is_given:
            self.uncorrected = ()

    def undo_correction(self) -> None:
        if self.uncorrected:
            self.correct(self.uncorrected)

    def as_row(self) -> tuple[Any, ...]:
        row = (self.start, self.end, *self.analysis, self.is_given, self.choice, self.alignment)
        if self.uncorrected or self.earlier_choices:
            return (*row, self.uncorrected, self.earlier_choices)
        return row


def as_rows(words: Iterable[Word]) -> list[tuple[Any, ...]]:
    return [word.as_row() for word in words]


def dump_words(words: Iterable[Word]) -> str:
    return dump_json(as_rows(words))


def load_words(text: str) -> list[Word]:
    return [Word(*row) for row in json.loads(text)]


def whole_words(text: str, tokens: Iterable[Word]) -> list[Word]:
    """Drops punctuation, and joins tokens that make one written word: aprir + lo, do + n't."""
    words: list[Word] = []
    for token in tokens:
        if not has_letters(text[token.start : token.end]):
            continue
        if token.category not in CATEGORIES:
            token.category = "X"
        last = words[-1] if words else None
        if last and (token.start < last.end or splits_a_word(text, token.start)):
            last.end = token.end
            if last.category not in CONTENT and token.category in CONTENT:
                last.take_analysis(token)
        else:
            words.append(token)
    return words
