"""Scores as tables, with a row a word, a region, a sentence or a supplied word."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from corpora.drafts import Draft
from corpora.extra_columns import split_column
from corpora.sentence_drafts import SentenceDraft, Span
from predictions.surprisal.scores import Place, Score, SuppliedWord

Table = tuple[list[str], Iterator[list[Any]]]

SENTENCE = ["id", "variant", "text"]
WORD = [*SENTENCE, "word", "start", "end"]


class Level(StrEnum):
    WORDS = "words"
    REGIONS = "regions"
    SENTENCES = "sentences"
    SUPPLIED = "supplied"


class OwnColumns(NamedTuple):
    """The names of the file's own columns, by what they are about."""

    of_sentences: Sequence[str] = ()
    of_regions: Sequence[str] = ()
    of_words: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        extras: Iterable[str],
        variants: Sequence[str],
        of_regions: Sequence[str] = (),
        of_words: Sequence[str] = (),
    ) -> "OwnColumns":
        """`extras` are keys of `Draft.extra`, where a column is repeated for each variant."""
        return cls([split_column(name, variants)[0] for name in extras], of_regions, of_words)


class Scored(NamedTuple):
    """One sentence of an item, with its score."""

    item: Draft
    variant: str
    score: Score
    # Of its supplied word, for the table of those.
    place: Place | None = None

    @property
    def sentence(self) -> SentenceDraft:
        return self.item.sentences[self.variant]

    @property
    def first_cells(self) -> list[str]:
        return [self.item.code, self.variant, self.sentence.text]


def table(level: Level, scored: Iterable[Scored], own: OwnColumns) -> Table:
    """The header, and the rows in the order of `scored`, which is read as they are."""
    names = list(own.of_sentences)
    if level != Level.SENTENCES:
        names += own.of_regions
    if level in (Level.WORDS, Level.SUPPLIED):
        names += own.of_words
    names = list(dict.fromkeys(names))
    ours, rows_of = LEVELS[level]
    header = [*ours, *(f"{name} (file)" if name in ours else name for name in names)]
    rows = (
        [*cells, *(own_cells.get(name, "") for name in names)]
        for each in scored
        for cells, own_cells in rows_of(each)
    )
    return header, rows


# Our cells, and the file's own by their columns.
Rows = Iterator[tuple[list[Any], dict[str, str]]]


def _words(scored: Scored) -> Rows:
    sentence, first = scored.sentence, scored.first_cells
    of_sentence = scored.item.cells_of(scored.variant)
    for unit in scored.score.units:
        if unit.is_word:
            word = [sentence.text[unit.start : unit.end], unit.start, unit.end]
            cells = [*first, *word, sentence.region_of(unit), unit.surprisal]
            yield cells, of_sentence | _cells_at(sentence, unit)


def _cells_at(sentence: SentenceDraft, word: Span) -> dict[str, str]:
    """Those of the word's region, and of the word as the file divided the text."""
    found = sentence.region_cells.get(sentence.region_of(word), {})
    for start, end, cells in sentence.word_cells:
        if start <= word.start < end:
            return found | cells
    return found


def _regions(scored: Scored) -> Rows:
    sentence = scored.sentence
    of_sentence = scored.item.cells_of(scored.variant)
    for region in sentence.regions:
        name, start, end = region
        cells = [name, sentence.text[start:end], start, end, scored.score.of_region(region)]
        yield [*scored.first_cells, *cells], of_sentence | sentence.region_cells.get(name, {})


def _sentences(scored: Scored) -> Rows:
    score = scored.score
    words = sum(unit.is_word for unit in score.units)
    cells = [*scored.first_cells, words, score.total, score.is_windowed]
    yield cells, scored.item.cells_of(scored.variant)


def _supplied(scored: Scored) -> Rows:
    word: SuppliedWord | None = scored.score.supplied
    if word:
        cells = [scored.sentence.text[word.start : word.end], word.start, word.end, word.pieces]
        rank_in_list = scored.place and scored.place.rank
        measures = [word.probability, word.surprisal, word.piece_rank, rank_in_list]
        own_cells = scored.item.cells_of(scored.variant) | _cells_at(scored.sentence, word)
        yield [*scored.first_cells, *cells, *measures], own_cells


LEVELS = {
    Level.WORDS: ([*WORD, "region", "surprisal"], _words),
    Level.REGIONS: ([*SENTENCE, "region", "content", "start", "end", "surprisal"], _regions),
    Level.SENTENCES: ([*SENTENCE, "words", "surprisal", "windowed"], _sentences),
    Level.SUPPLIED: (
        [*WORD, "pieces", "probability", "surprisal", "piece_rank", "rank_in_list"],
        _supplied,
    ),
}
