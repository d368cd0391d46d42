"""One sentence as plain data, with its words, its regions and the researcher's cells on them."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self

from corpora.words import Word, as_rows, dump_json


class Span(Protocol):
    @property
    def start(self) -> int: ...


class Region(NamedTuple):
    """A named stretch of a sentence. Its offsets are in code points, as a word's are."""

    name: str
    start: int
    end: int


class WordCells(NamedTuple):
    """The researcher's own columns for one word, which is as the file divided the text."""

    start: int
    end: int
    # Each filled cell as the file has it, by its column.
    cells: dict[str, str]


@dataclass(slots=True)
class SentenceDraft:
    text: str
    # In order, without punctuation. Empty until it is analysed.
    words: list[Word] = field(default_factory=list)
    # The start and end of each `[marked stretch]`, until there are words to give them to.
    marks: list[list[int]] = field(default_factory=list)
    # The marks that its words were last given. The same ones again undo no later choice.
    applied_marks: list[list[int]] = field(default_factory=list, compare=False)
    # In order, none empty or overlapping, and each with a name of its own.
    regions: list[Region] = field(default_factory=list)
    # The researcher's own columns. Those about the whole sentence are in `Draft.extra`.
    word_cells: list[WordCells] = field(default_factory=list)
    region_cells: dict[str, dict[str, str]] = field(default_factory=dict)
    # The change left this sentence out, so its text is the stored one's.
    is_filled_in: bool = field(default=False, compare=False)
    # As `Tree.conllu` and `Sentence.offered_draft`. Left as they are here, the stored ones stay.
    tree: str = field(default="", compare=False)
    offered_draft: str | None = field(default=None, compare=False)

    def as_row(self) -> list[Any]:
        marks = [self.marks, self.applied_marks]
        cells = [self.word_cells, self.region_cells]
        for_desk = [self.tree, self.offered_draft] if self.has_desk_data() else []
        return [self.text, as_rows(self.words), *marks, self.regions, *cells, *for_desk]

    @classmethod
    def from_row(cls, row: list[Any]) -> Self:
        text, words, marks, applied_marks, regions, word_cells, region_cells, *for_desk = row
        sentence = cls(
            text,
            [Word(*word) for word in words],
            marks,
            applied_marks,
            [Region(*region) for region in regions],
            [WordCells(*cells) for cells in word_cells],
            region_cells,
        )
        if for_desk:
            sentence.tree, sentence.offered_draft = for_desk
        return sentence

    def has_desk_data(self) -> bool:
        return bool(self.tree) or self.offered_draft is not None

    def dump_cells(self) -> str:
        has_cells = self.word_cells or self.region_cells
        return dump_json([self.word_cells, self.region_cells]) if has_cells else ""

    def load_cells(self, dumped: str) -> None:
        if dumped:
            word_cells, self.region_cells = json.loads(dumped)
            self.word_cells = [WordCells(*cells) for cells in word_cells]

    def form(self, word: Word) -> str:
        return self.text[word.start : word.end]

    def region_of(self, word: Span) -> str:
        """The name of the region that it starts in, or "" if there is none."""
        for name, start, end in self.regions:
            if start <= word.start < end:
                return name
        return ""
