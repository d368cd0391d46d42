"""Hides a word by its token ids, leaving every other id as it is in the unmasked text."""

from dataclasses import dataclass
from typing import NamedTuple

from tokenizers import Encoding

from predictions.engine.values import Gap
from predictions.engine.vocabulary import Pieces, Vocabulary


class Query(NamedTuple):
    """One forward pass, of which one position is read."""

    ids: Pieces
    position: int


@dataclass(frozen=True)
class Frame:
    """The tokens around a hidden word."""

    opening: Pieces
    before: Pieces
    hidden: Pieces
    after: Pieces
    closing: Pieces
    mask: int
    # How many tokens the model takes between its opening and closing ones.
    room: int
    # False after an apostrophe, for one, where SentencePiece writes whole words without ▁.
    expects_word_start: bool

    def is_cut(self, width: int) -> bool:
        return len(self.before) + width + len(self.after) > self.room

    def query(self, known: Pieces = (), width: int = 1) -> Query:
        """Asks for the piece after `known`, in a word of `width` pieces with the rest masked."""
        spare = self.room - width
        left = min(len(self.before), max(spare // 2, spare - len(self.after)))
        lead = self.opening + self.before[len(self.before) - left :] + known
        masks = (self.mask,) * (width - len(known))
        return Query(lead + masks + self.after[: spare - left] + self.closing, len(lead))


def frame(gap: Gap, encoding: Encoding, vocabulary: Vocabulary, limit: int) -> Frame:
    ids, offsets = tuple(encoding.ids), encoding.offsets
    body = [place for place, sequence in enumerate(encoding.sequence_ids) if sequence is not None]
    low, high = (body[0], body[-1] + 1) if body else (1, 1)
    first = next((place for place in body if offsets[place][1] > gap.start), high)
    last = next((place for place in range(first, high) if offsets[place][0] >= gap.end), high)
    # A word that has no piece with its own ▁ starts with a bare one, which is part of it.
    if low < first < last and vocabulary.is_space(ids[first - 1]):
        first -= not vocabulary.starts_word(ids[first])
    return Frame(
        opening=ids[:low],
        before=ids[low:first],
        hidden=ids[first:last],
        after=ids[last:high],
        closing=ids[high:],
        mask=vocabulary.mask,
        room=limit - (len(ids) - len(body)),
        expects_word_start=first == last or vocabulary.starts_word(ids[first]),
    )
