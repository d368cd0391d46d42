"""Reads back the design and curation that an export carries, and refuses a damaged cell."""

import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from corpora.designs import PAPER, Design
from corpora.drafts import Draft
from corpora.files import conllu
from corpora.files.exported import DESK, REGIONS, SETTINGS, WORDS, compact_json, content_of
from corpora.masking import Masking
from corpora.sentence_drafts import Region, SentenceDraft
from corpora.text import visible
from corpora.words import CATEGORIES, Word, load_words
from studies.errors import Refusal

if TYPE_CHECKING:
    from corpora.changes import SetChange

DAMAGE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error)
MISMATCH = "The links in its two “_words” cells do not agree. Empty both to have them found again."


def read_row(draft: Draft, given: dict[str, str], settings: dict[str, str]) -> None:
    """Gives the draft its words and regions, and adds to `settings`, where the row has these.

    `given` has the row's cell for each role.
    """
    settings.update({name: visible(given[name]) for name in SETTINGS if given.get(name)})
    word_cells = [cell for role, cell in given.items() if role.endswith(WORDS) and cell]
    restored = 0
    for variant, sentence in draft.sentences.items():
        if cell := given.get(variant + WORDS):
            restored += _read_words(sentence, cell, variant + WORDS)
        if cell := given.get(variant + REGIONS):
            _read_regions(sentence, cell, variant + REGIONS)
        if cell := given.get(variant + DESK):
            _read_desk_data(sentence, cell, variant + DESK)
    draft.is_curated = restored == len(draft.sentences) == len(word_cells)
    if draft.is_curated and "set_design" not in given:
        _align_twins(draft)
    elif draft.is_curated:
        _check_alignments(draft)


def _read_words(sentence: SentenceDraft, cell: str, column: str) -> bool:
    """Whether the cell is about this text."""
    try:
        if not (content := content_of(sentence, cell)):
            return False
        words = load_words(content)
        if _are_in_order(words, len(sentence.text)) and all(map(_is_sound, words)):
            sentence.words = words
            return True
    except DAMAGE:
        pass
    raise Refusal(f"Its “{column}” cell is damaged. Empty it to have the words found again.")


def _are_in_order(spans: Iterable[Word | Region], length: int) -> bool:
    earliest = 0
    for span in spans:
        are_numbers = type(span.start) is type(span.end) is int
        if not (are_numbers and earliest <= span.start <= span.end <= length):
            return False
        earliest = span.end
    return True


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value == visible(value)


def _is_sound(word: Word) -> bool:
    analyses = [word.analysis, word.uncorrected] if word.uncorrected else [word.analysis]
    return (
        word.start < word.end
        and all(len(each) == 3 and each[1] in CATEGORIES for each in analyses)
        and all(_is_text(part) for each in analyses for part in each)
        and type(word.is_given) is bool
        and all(each is None or type(each) is bool for each in (word.choice, *word.earlier_choices))
        and (word.alignment is None or type(word.alignment) is int)
    )


def _read_regions(sentence: SentenceDraft, cell: str, column: str) -> None:
    try:
        if not (content := content_of(sentence, cell)):
            return
        regions, *cells = json.loads(content)
        sentence.regions = [Region(*region) for region in regions]
        sentence.load_cells(compact_json(cells))
        if _has_sound_regions(sentence):
            return
    except DAMAGE:
        pass
    raise Refusal(f"Its “{column}” cell is damaged. Empty it to import the sentence without it.")


def _read_desk_data(sentence: SentenceDraft, cell: str, column: str) -> None:
    try:
        if not (content := content_of(sentence, cell)):
            return
        tree, offered_draft = json.loads(content)
        is_draft_sound = offered_draft is None or _is_text(offered_draft)
        if is_draft_sound and _is_text(tree):
            if tree:
                # It refuses the tokens of another text.
                conllu.locate_tree(sentence.text, tree)
            sentence.tree, sentence.offered_draft = tree, offered_draft
            return
    except (*DAMAGE, Refusal):
        pass
    raise Refusal(f"Its “{column}” cell is damaged. Empty it to import the sentence without it.")


def _has_sound_regions(sentence: SentenceDraft) -> bool:
    names = [region.name for region in sentence.regions]
    cells = [*(word.cells for word in sentence.word_cells), *sentence.region_cells.values()]
    length = len(sentence.text)
    return (
        _are_in_order(sentence.regions, length)
        and all(_are_in_order([Region("", *word[:2])], length) for word in sentence.word_cells)
        and len(set(names)) == len(names)
        and all(name and _is_text(name) for name in (*names, *sentence.region_cells))
        and all(_is_text(name) and _is_text(cell) for each in cells for name, cell in each.items())
    )


def _align_twins(draft: Draft) -> None:
    """Puts each word's alignment in place of its twin's index."""
    first, second = (draft.sentences.get(name, SentenceDraft("")).words for name in PAPER.variants)
    there = {(i, word.alignment) for i, word in enumerate(first) if word.alignment is not None}
    back = {(word.alignment, j) for j, word in enumerate(second) if word.alignment is not None}
    if there != back:
        raise Refusal(MISMATCH)
    for index, word in enumerate(first):
        word.alignment = index
    draft.number_words()


def _check_alignments(draft: Draft) -> None:
    for variant, sentence in draft.sentences.items():
        if len({word.alignment for word in sentence.words}) < len(sentence.words):
            raise Refusal(
                f"Its “{variant}{WORDS}” cell is damaged. Empty it to have the words found again."
            )


def finish(change: "SetChange", settings: Mapping[str, str]) -> None:
    """Gives the change what an export says of its set. Any other file's is left as it is."""
    masked_regions: tuple[str, ...] = ()
    if "set_design" in settings:
        design, masked_regions = read_design(settings["set_design"])
        # Columns may have been renamed or taken out since.
        if set(design.variants) == set(change.design.variants):
            change.design = design
        sentences = [sentence for draft in change.drafts for sentence in draft.sentences.values()]
        on_words = [word.cells for sentence in sentences for word in sentence.word_cells]
        on_regions = [cells for sentence in sentences for cells in sentence.region_cells.values()]
        change.mentions = replace(
            change.mentions,
            word_columns=tuple(dict.fromkeys(name for cells in on_words for name in cells)),
            region_columns=tuple(dict.fromkeys(name for cells in on_regions for name in cells)),
        )
    if "set_categories" in settings:
        listed = settings["set_categories"].split("|")
        categories = tuple(name for name in CATEGORIES if name in listed)
        change.masking = Masking(categories, masked_regions)


def read_design(cell: str) -> tuple[Design, tuple[str, ...]]:
    """With the names of the regions that the set masks."""
    try:
        stored = json.loads(cell)
        design = Design.from_json(stored)
        levels = [level for each in design.factors.values() for level in each.values()]
        if all(map(_is_text, [*design.variants, *design.factors, *levels, *stored["masked"]])):
            design.check()
            return design, tuple(stored["masked"])
    except DAMAGE:
        pass
    raise Refusal("The cell under “set_design” is damaged. Empty it, and set the design again.")
