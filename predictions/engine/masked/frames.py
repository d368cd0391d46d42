"""Hides a word by its token ids, leaving every other id as it is in the unmasked text."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from typing import NamedTuple

from tokenizers import Tokenizer

from corpora.text import is_unspaced
from predictions.engine.vocabulary import Pieces, Vocabulary


class MaskedVocabulary(Vocabulary):
    def __init__(self, tokenizer: Tokenizer, size: int, mask: int) -> None:
        super().__init__(tokenizer, size)
        self.mask = mask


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
        lead, rest = self._window(width)
        masks = (self.mask,) * (width - len(known))
        return Query(lead + known + masks + rest, len(lead) + len(known))

    def unmasked(self) -> Query:
        """The text with the word in it. The position is that of the word's first piece."""
        lead, rest = self._window(len(self.hidden))
        return Query(lead + self.hidden + rest, len(lead))

    def _window(self, width: int) -> tuple[Pieces, Pieces]:
        """What is read on each side of the word: all that fits, as evenly as the text allows."""
        spare = self.room - width
        left = min(len(self.before), max(spare // 2, spare - len(self.after)))
        lead = self.opening + self.before[len(self.before) - left :]
        return lead, self.after[: spare - left] + self.closing


class TokenisedText:
    """A text that is tokenised once, for all the words that are hidden in it."""

    def __init__(self, text: str, vocabulary: MaskedVocabulary, limit: int) -> None:
        encoding = vocabulary.encode(text)
        ids = tuple(encoding.ids)
        # The tokenizer's opening and closing tokens belong to no sequence.
        own = [place for place, part in enumerate(encoding.sequence_ids) if part is not None]
        low, high = (own[0], own[-1] + 1) if own else (1, 1)
        self.opening, self.ids, self.closing = ids[:low], ids[low:high], ids[high:]
        offsets = encoding.offsets[low:high]
        self.starts = [start for start, _ in offsets]
        self.ends = [end for _, end in offsets]
        self.room = limit - len(self.opening) - len(self.closing)
        self.text, self.vocabulary = text, vocabulary

    def places(self, start: int, end: int) -> range:
        """Where the pieces are that hold any of `text[start:end]`."""
        first = bisect_right(self.ends, start)
        last = bisect_left(self.starts, end, lo=first)
        # A word that has no piece with its own ▁ starts with a bare one, which is part of it.
        follows_bare_space = 0 < first < last and self.vocabulary.is_space(self.ids[first - 1])
        if follows_bare_space and not self.vocabulary.starts_word(self.ids[first]):
            first -= 1
        return range(first, last)

    def around(self, start: int, end: int) -> Frame:
        """Hides `text[start:end]`."""
        places = self.places(start, end)
        frame = self.frame(places)
        if not (places and is_unspaced(self.text[start:end])):
            return frame
        # With no spaces between words, any piece may start one.
        frame = replace(frame, expects_word_start=False)
        if self.vocabulary.is_space(frame.hidden[0]) and len(places) > 1:
            frame = replace(frame, before=frame.before + frame.hidden[:1], hidden=frame.hidden[1:])
        # A piece may also run on into a neighbour, whose part of it must stay in view.
        left = self.text[self.starts[places[0]] : start].strip()
        right = self.text[end : self.ends[places[-1]]]
        if not (left or right):
            return frame
        return replace(
            frame,
            before=frame.before + self._unspaced_pieces(left),
            hidden=self._unspaced_pieces(self.text[start:end]),
            after=self._unspaced_pieces(right) + frame.after,
        )

    def _unspaced_pieces(self, text: str) -> Pieces:
        """As it is cut straight after another word, for which a mark that joins nothing stands."""
        encoding = self.vocabulary.tokenizer.encode(f"§{text}", add_special_tokens=False)
        pieces = zip(encoding.ids, encoding.offsets, strict=True)
        return tuple(piece for piece, (start, _) in pieces if start > 0)

    def frame(self, places: range) -> Frame:
        first, last = places.start, places.stop
        hidden = self.ids[first:last]
        return Frame(
            opening=self.opening,
            # No window reaches further than its own size.
            before=self.ids[max(0, first - self.room) : first],
            hidden=hidden,
            after=self.ids[last : last + self.room],
            closing=self.closing,
            mask=self.vocabulary.mask,
            room=self.room,
            expects_word_start=not hidden or self.vocabulary.starts_word(hidden[0]),
        )
