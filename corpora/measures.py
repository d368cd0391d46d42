"""The numeric columns of a researcher's files, on the words, regions and sentences of sets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corpora import numeric
from corpora.extra_columns import split_column
from corpora.models import Sentence, SentenceSet
from corpora.sentence_drafts import SentenceDraft

WORD, REGION, SENTENCE = LEVELS = ("word", "region", "sentence")


class MeasureValue(NamedTuple):
    """One value. A word's offsets are as its file divided the text, so may take in punctuation."""

    sentence_id: int
    level: str
    start: int
    end: int
    # The name of the region that it is, or that its word starts in, or else "".
    region: str
    name: str
    value: float


class ExtraCell(NamedTuple):
    """As a `MeasureValue`, before it is known to be a number."""

    sentence_id: int
    level: str
    start: int
    end: int
    region: str
    name: str
    text: str


def read(sets: Iterable[SentenceSet]) -> list[MeasureValue]:
    """Those of the sets' current sentences, a column at a time. Missing values are left out."""
    measures: list[MeasureValue] = []
    for sentence_set in sets:
        columns: dict[tuple[str, str], list[ExtraCell]] = defaultdict(list)
        for cell in _cells(sentence_set):
            columns[cell.level, cell.name].append(cell)
        for _, cells in sorted(columns.items()):
            measures += _as_measures(cells)
    return measures


def _as_measures(column: list[ExtraCell]) -> Iterator[MeasureValue]:
    mark = numeric.decimal_mark(cell.text for cell in column)
    if mark is not None:
        for cell in column:
            if (value := numeric.value(cell.text, mark)) is not None:
                yield MeasureValue(*cell[:6], value)


def _cells(sentence_set: SentenceSet) -> Iterator[ExtraCell]:
    variants = sentence_set.design.variants
    # The plain name and the variant of each extra column that could be a measure.
    extras = {name: split_column(name, variants) for name in sentence_set.columns}
    extras = {name: parts for name, parts in extras.items() if _may_be_measure(parts[0])}
    on_parts = set(filter(_may_be_measure, sentence_set.word_columns + sentence_set.region_columns))
    if not (extras or on_parts):
        return
    current = Sentence.objects.filter(item__sentence_set=sentence_set, retired_at=None)
    rows = current.order_by("item__position", "pk").values_list(
        "pk", "variant", "text", "regions", "analysis__cells", "item__extra"
    )
    for pk, variant, text, regions, dumped_cells, extra in rows.iterator():
        sentence = SentenceDraft.from_row([text, [], [], [], regions, [], {}])
        sentence.load_cells(dumped_cells)
        yield from (cell for cell in _cells_on_parts(pk, sentence) if cell.name in on_parts)
        for name, cell in _cells_on_sentence(extra, extras, variant).items():
            yield ExtraCell(pk, SENTENCE, 0, len(text), "", name, cell)


def _may_be_measure(column: str) -> bool:
    return not numeric.is_label_column(column)


def _cells_on_parts(pk: int, sentence: SentenceDraft) -> Iterator[ExtraCell]:
    for word in sentence.word_cells:
        region = sentence.region_of(word)
        for name, text in word.cells.items():
            yield ExtraCell(pk, WORD, word.start, word.end, region, name, text)
    for region, start, end in sentence.regions:
        for name, text in sentence.region_cells.get(region, {}).items():
            yield ExtraCell(pk, REGION, start, end, region, name, text)


def _cells_on_sentence(
    extra: dict[str, str], columns: dict[str, tuple[str, str]], variant: str
) -> dict[str, str]:
    """A cell about the variant itself comes before one about the whole item."""
    shared, own = {}, {}
    for name, (column, about) in columns.items():
        if name in extra and not about:
            shared[column] = extra[name]
        elif name in extra and about == variant:
            own[column] = extra[name]
    return shared | own
