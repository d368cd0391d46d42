"""What goes into the engine and what comes out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Gap:
    """The word to hide is `text[start:end]`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Guess:
    text: str
    probability: float
    cosine: float
    # It continues the previous word, in a place where a new word starts.
    is_fragment: bool = False
    # False for punctuation, white space and the tokenizer's special tokens.
    is_word: bool = True


@dataclass(frozen=True)
class Outcome:
    guesses: list[Guess]
    pieces: int
    # Both in bits.
    entropy: float
    surprisal: float | None
    target_rank: int | None
    is_windowed: bool
