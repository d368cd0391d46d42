"""What a model makes of one sentence, and what follows from that."""

import hashlib
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from corpora.sentence_drafts import Region
from predictions.engine.values import Unit

Key = TypeVar("Key", bound=Hashable)


class SuppliedWord(NamedTuple):
    """What the file put in a sentence's gap. Its measures are None if the model cannot spell it."""

    start: int
    end: int
    pieces: int
    # In bits.
    surprisal: float | None
    # One more than the number of the vocabulary's pieces that are likelier in the gap.
    # None for a word of several pieces, which has no place among them.
    piece_rank: int | None

    @property
    def probability(self) -> float | None:
        return None if self.surprisal is None else 2**-self.surprisal


class Score(NamedTuple):
    """Offsets are in the sentence's own text, whatever context the model read."""

    units: list[Unit]
    # In bits. None if the tokenizer lost any of the sentence.
    total: float | None
    is_windowed: bool
    supplied: SuppliedWord | None = None

    def of_region(self, region: Region) -> float | None:
        """The sum over its words. None if it has none, or if one of them has no surprisal."""
        inside = [
            unit.surprisal
            for unit in self.units
            if unit.is_word and region.start <= unit.start < region.end
        ]
        known = [surprisal for surprisal in inside if surprisal is not None]
        return math.fsum(known) if known and len(known) == len(inside) else None


def gap_key(text: str, start: int, end: int) -> str:
    """The same for sentences that differ only in what fills the gap."""
    around = f"{text[:start]}\n{text[end:]}"
    return hashlib.blake2b(around.encode(), digest_size=12).hexdigest()


class Place(NamedTuple):
    """Of a word among those supplied for its gap."""

    rank: int
    out_of: int


def places_in_lists(words: Mapping[Key, tuple[str, str, float | None]]) -> dict[Key, Place]:
    """Takes each word's `gap_key`, spelling and surprisal. One that is repeated counts once."""
    lists: dict[str, dict[str, float]] = defaultdict(dict)
    for gap, spelling, surprisal in words.values():
        if surprisal is not None:
            lists[gap].setdefault(spelling, surprisal)
    ordered = {gap: sorted(surprisals.values()) for gap, surprisals in lists.items()}
    return {
        key: Place(bisect_left(ordered[gap], lists[gap][spelling]) + 1, len(ordered[gap]))
        for key, (gap, spelling, surprisal) in words.items()
        if surprisal is not None
    }


def pack_units(units: Iterable[Unit]) -> list[tuple[int, int, int, float | None]]:
    """As they are stored. Digits past the sixth decimal are below the models' own precision."""
    return [
        (unit.start, unit.end, int(unit.is_word), unit.surprisal and round(unit.surprisal, 6))
        for unit in units
    ]


def unpack_units(rows: Iterable[Sequence[Any]]) -> list[Unit]:
    return [Unit(start, end, bool(is_word), bits) for start, end, is_word, bits in rows]
