"""What goes into the engine and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

# The longest word that a masked model's search for whole words can find.
MOST_MASKS = 3


class ModelKind(StrEnum):
    MASKED = "masked"
    LEFT_TO_RIGHT = "left_to_right"


@dataclass(frozen=True)
class Gap:
    """The word to hide is `text[start:end]`."""

    text: str
    start: int
    end: int
    # The word's own sentence, where `text` is a longer passage.
    sentence: str = field(default="", compare=False)

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]


@dataclass(frozen=True)
class Guess:
    text: str
    probability: float
    # None if the tokenizer cannot spell the hidden word.
    cosine: float | None
    # It continues the previous word, in a place where a new word starts.
    is_fragment: bool = False
    # False for punctuation, white space and the tokenizer's special tokens.
    is_word: bool = True
    # `predict` leaves it out, since it takes passes of its own.
    context_cosine: float | None = None


@dataclass(frozen=True)
class Outcome:
    guesses: list[Guess]
    pieces: int
    # Both in bits.
    entropy: float
    surprisal: float | None
    target_rank: int | None
    is_windowed: bool
    # The hidden word as this model writes it: `citta` for `Città`, if it strips accents.
    spelling: str = ""
    # The tokenizer lost the hidden word, wholly or in part.
    is_unknown_word: bool = False
    # Anywhere in the word's own sentence.
    has_unknown_token: bool = False


@dataclass(frozen=True)
class SentenceToScore:
    """`text[start:end]` is measured, and the rest of the text is its context."""

    text: str
    # The start and end of each word, as offsets in `text`.
    words: Sequence[tuple[int, int]]
    start: int = 0
    end: int | None = None


@dataclass(frozen=True)
class Unit:
    """A word or a punctuation mark of a sentence."""

    start: int
    end: int
    # True if it is one of the sentence's `words`.
    is_word: bool
    # In bits. None if the model has no probability for it, as for a word that it cannot spell.
    surprisal: float | None


@dataclass(frozen=True)
class ScoredSentence:
    units: list[Unit]
    # In bits. None if the tokenizer lost any of the sentence.
    surprisal: float | None
    is_windowed: bool


@dataclass(frozen=True)
class WordsForGap:
    """Words to try in the hidden word's place."""

    gap: Gap
    words: Sequence[str]


@dataclass(frozen=True)
class ScoredWord:
    """A supplied word. Its measures are None if the model cannot spell it."""

    text: str
    pieces: int
    # In bits.
    surprisal: float | None
    # One more than the number of the vocabulary's pieces that are likelier in the gap.
    # None for a word of several pieces, which has no place among them.
    piece_rank: int | None
    # One more than the number of likelier words among those supplied with it.
    rank_in_list: int | None
    # With the hidden word, between raw input embeddings.
    cosine: float | None

    @property
    def probability(self) -> float | None:
        return None if self.surprisal is None else 2**-self.surprisal
