"""The part of merging that keeps the researcher's own cells, on items, words and regions."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from corpora import numeric, regions
from corpora.changes import Mentions
from corpora.designs import Design
from corpora.drafts import Draft
from corpora.extra_columns import split_column, variant_column
from corpora.sentence_drafts import SentenceDraft, WordCells

Key = TypeVar("Key")


def of_item(draft: Draft, stored: Draft, design: Design, mentions: Mentions) -> dict[str, str]:
    """The change's cells, and the stored ones that it does not speak of."""
    columns = mentions.extras
    given = [variant for variant, each in draft.sentences.items() if not each.is_filled_in]
    mentioned = {
        *columns,
        *(variant_column(name, variant) for name in columns for variant in given),
    }
    extra = {
        name: cell
        for name, cell in (stored.extra | draft.extra).items()
        if name in draft.extra or name not in mentioned
    }
    lacks_rows = len(given) < len(draft.sentences) and not mentions.variants
    for column in columns if lacks_rows else ():
        if _is_about_sentences(column, draft, stored, design):
            for name in _names_of(column, draft):
                extra.pop(name, None)
            extra |= _cells_by_variant(column, draft, stored)
    return extra


def _is_about_sentences(column: str, draft: Draft, stored: Draft, design: Design) -> bool:
    """A note on one row of a pair is about both. A rating is not, nor any other design's cell."""
    _, named_variant = split_column(column, design.variants)
    cells = [
        item.extra.get(name, "") for item in (draft, stored) for name in _names_of(column, item)
    ]
    return not named_variant and (not design.is_paper or any(map(numeric.is_number, cells)))


def _names_of(column: str, item: Draft) -> list[str]:
    return [column, *(variant_column(column, variant) for variant in item.sentences)]


def _cells_by_variant(column: str, draft: Draft, stored: Draft) -> dict[str, str]:
    """A variant that the file has no row for keeps its stored cell."""
    cells = {
        variant: (stored if sentence.is_filled_in else draft).cells_of(variant).get(column, "")
        for variant, sentence in draft.sentences.items()
    }
    if cells == {variant: stored.cells_of(variant).get(column, "") for variant in cells}:
        return {
            name: stored.extra[name] for name in _names_of(column, draft) if name in stored.extra
        }
    filled = [cell for cell in cells.values() if cell]
    if len(filled) == len(cells) and len(set(filled)) == 1:
        return {column: filled[0]}
    return {variant_column(column, variant): cell for variant, cell in cells.items() if cell}


def keep_measures_with_their_sentence(
    draft: Draft, stored: Draft, design: Design, mentions: Mentions
) -> None:
    """The rating of an item's only sentence is not that of a variant which joins it."""
    [variant] = stored.sentences
    for name, cell in stored.extra.items():
        _, named_variant = split_column(name, design.variants)
        is_left_out = name in draft.extra and name not in mentions.extras
        if is_left_out and not named_variant and numeric.is_measure(name, [cell]):
            draft.extra.setdefault(variant_column(name, variant), draft.extra.pop(name))


def keep_on_words_and_regions(
    sentence: SentenceDraft, before: SentenceDraft, word_cells: list[WordCells], mentions: Mentions
) -> None:
    """Adds the stored cells that the change does not speak of. `word_cells` have its offsets."""
    if sentence.is_filled_in:
        mentions = Mentions()
    # One word may come with its punctuation in one list, and without in the other.
    spans = {regions.bare_span(sentence, word): word[:2] for word in sentence.word_cells}
    spans |= {regions.bare_span(sentence, word): word[:2] for word in word_cells}
    stored = {spans[regions.bare_span(sentence, word)]: word.cells for word in word_cells}
    given = {spans[regions.bare_span(sentence, word)]: word.cells for word in sentence.word_cells}
    by_span = _overlaid(stored, given, mentions.word_columns)
    if sentence.marks:
        # A file of words says nothing of a word that it has no row for.
        by_span |= {
            span: cells
            for span, cells in stored.items()
            if span not in given and not _is_marked(sentence, span)
        }
    sentence.word_cells = [WordCells(*span, by_span[span]) for span in sorted(by_span)]
    of_same_regions = regions.unchanged_region_cells(before, sentence)
    sentence.region_cells = _overlaid(
        of_same_regions, sentence.region_cells, mentions.region_columns
    )


def _is_marked(sentence: SentenceDraft, span: tuple[int, int]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in sentence.marks)


def _overlaid(
    stored: Mapping[Key, dict[str, str]],
    given: Mapping[Key, dict[str, str]],
    mentioned: Collection[str],
) -> dict[Key, dict[str, str]]:
    overlaid = {}
    for key in {**stored, **given}:
        kept = {name: cell for name, cell in stored.get(key, {}).items() if name not in mentioned}
        if cells := kept | given.get(key, {}):
            overlaid[key] = cells
    return overlaid
