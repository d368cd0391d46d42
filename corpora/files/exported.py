"""The columns by which an export carries a set's design and curation, written and read back.

A brief export is for the paper's design with no regions. It links each word to its twin by index.
A full one has each word's alignment, and more columns for regions and for the design. Either has
columns for the writing desk, if the set has trees or sentences that were written there.
"""

import base64
import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from corpora.designs import PAPER, Design
from corpora.drafts import Draft
from corpora.files import conllu
from corpora.masking import CONTENT_WORDS, Masking
from corpora.sentence_drafts import Region, SentenceDraft
from corpora.text import visible
from corpora.words import CATEGORIES, Word, dump_words, load_words
from studies.errors import Refusal

if TYPE_CHECKING:
    from corpora.changes import SetChange

WORDS, REGIONS, DESK = "_words", "_regions", "_desk"
BRIEF_SETTINGS = ["set_categories", "set_credit", "set_tagger"]
SETTINGS = [*BRIEF_SETTINGS, "set_design"]
# An empty cell would mean the usual categories.
NO_CATEGORIES = "none"
# A longer cell is compressed, to fit an XLSX.
LONGEST_PLAIN_CELL = 31_900
LONGEST_UNPACKED_CELL = 5_000_000
PACKED = "zlib:"
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, zlib.error)
MISMATCH = "The links in its two “_words” cells do not agree. Empty both to have them found again."
TEMPLATE = [
    ["id", "domain", *PAPER.variants, "structures"],
    ["1", "poetry", "Lenta scende la sera.", "La sera scende lenta.", "predicate fronting"],
    ["2", "newswire", "Il libro l'ha scritto lei.", "Lei ha scritto il libro.", "left dislocation"],
    ["3", "newswire", "", "Questa frase non ha una gemella.", ""],
]


@dataclass(frozen=True)
class Export:
    design: Design = PAPER
    extras: Sequence[str] = ()
    masking: Masking = CONTENT_WORDS
    credit: str = ""
    tagger: str = ""
    is_brief: bool = True
    has_desk_data: bool = False

    def header(self) -> list[str]:
        variants = self.design.variants
        header = ["id", "domain", *variants, "structures", *self.extras]
        header += [variant + WORDS for variant in variants]
        if self.is_brief:
            header += BRIEF_SETTINGS
        else:
            header += [variant + REGIONS for variant in variants] + SETTINGS
        return header + desk_columns(self.design) if self.has_desk_data else header

    def rows(self, drafts: Iterable[Draft]) -> Iterator[list[str]]:
        """Only the first row has the set's settings."""
        settings = self._settings()
        for draft in drafts:
            yield [*self._cells(draft), *settings, *self._desk_cells(draft)]
            settings = [""] * len(settings)

    def _settings(self) -> list[str]:
        settings = ["|".join(self.masking.categories) or NO_CATEGORIES, self.credit, self.tagger]
        if not self.is_brief:
            settings.append(_as_json(self.design.as_json() | {"masked": self.masking.regions}))
        return settings

    def _cells(self, draft: Draft) -> Iterator[str]:
        def by_variant(cells: Mapping[str, str]) -> list[str]:
            return [cells.get(variant, "") for variant in self.design.variants]

        yield from (draft.code, draft.domain)
        yield from by_variant(draft.texts())
        yield "|".join(draft.structures)
        yield from (draft.extra.get(name, "") for name in self.extras)
        words, regions = {}, {}
        for variant, sentence in draft.sentences.items():
            listed = _with_twins(draft, variant) if self.is_brief else sentence.words
            words[variant] = _cell(sentence, dump_words(listed))
            regions[variant] = regions_cell(sentence)
        yield from by_variant(words)
        if not self.is_brief:
            yield from by_variant(regions)

    def _desk_cells(self, draft: Draft) -> Iterator[str]:
        for variant in self.design.variants if self.has_desk_data else ():
            sentence = draft.sentences.get(variant)
            if sentence and sentence.has_desk_data():
                yield _cell(sentence, _as_json([sentence.tree, sentence.offered_draft]))
            else:
                yield ""


def desk_columns(design: Design) -> list[str]:
    return [variant + DESK for variant in design.variants]


def is_brief(design: Design, regions_and_word_columns: Collection[str], masking: Masking) -> bool:
    return design.is_paper and not regions_and_word_columns and not masking.overrides_marks


def own_columns(design: Design, *, is_brief: bool) -> list[str]:
    return Export(design, is_brief=is_brief).header()


OWN_COLUMNS = own_columns(PAPER, is_brief=True)


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _with_twins(draft: Draft, variant: str) -> list[Word]:
    """The variant's words, each with its twin's index in place of its alignment."""
    facing = [word for other, word in draft.words() if other != variant]
    index_of = {word.alignment: index for index, word in enumerate(facing)}
    return [
        Word(w.start, w.end, *w.analysis, w.is_given, w.choice, index_of.get(w.alignment))
        for w in draft.sentences[variant].words
    ]


def regions_cell(sentence: SentenceDraft) -> str:
    if not (sentence.regions or sentence.word_cells):
        return ""
    parts = [sentence.regions, sentence.word_cells, sentence.region_cells]
    return _cell(sentence, _as_json(parts))


def _cell(sentence: SentenceDraft, content: str) -> str:
    if len(content) > LONGEST_PLAIN_CELL:
        content = PACKED + base64.b64encode(zlib.compress(content.encode(), 9)).decode()
    return f"{fingerprint(sentence)} {content}"


def _content(sentence: SentenceDraft, cell: str) -> str:
    """What `_cell` was given, or "" if the cell is about another text."""
    mark, _, content = cell.partition(" ")
    if mark != fingerprint(sentence):
        return ""
    if content.startswith(PACKED):
        packed = base64.b64decode(content.removeprefix(PACKED))
        content = zlib.decompressobj().decompress(packed, LONGEST_UNPACKED_CELL).decode()
    if not content:
        raise ValueError("The cell has only its fingerprint.")
    return content


def fingerprint(sentence: SentenceDraft) -> str:
    """Shows whether the text was edited in the export, which would put every offset in doubt."""
    return f"{zlib.crc32(sentence.text.encode()):08x}"


def variants_of(columns: Sequence[str]) -> list[str]:
    """The variants of the export that has this header. Empty if no export has it."""
    if set(SETTINGS) <= set(columns):
        return [name for name in columns if {name + WORDS, name + REGIONS} <= set(columns)]
    return list(PAPER.variants) if set(OWN_COLUMNS) <= set(columns) else []


def original_name(column: str, number: int, own: Collection[str] = OWN_COLUMNS) -> str:
    """An extra column that is headed like one of the export's `own` is read as `id (6)`."""
    name = column.removesuffix(f" ({number})")
    return name if name in own else column


def read_extras(draft: Draft, given: dict[str, str], settings: dict[str, str]) -> None:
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
        if not (content := _content(sentence, cell)):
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
        if not (content := _content(sentence, cell)):
            return
        regions, *cells = json.loads(content)
        sentence.regions = [Region(*region) for region in regions]
        sentence.load_cells(_as_json(cells))
        if _has_sound_regions(sentence):
            return
    except DAMAGE:
        pass
    raise Refusal(f"Its “{column}” cell is damaged. Empty it to import the sentence without it.")


def _read_desk_data(sentence: SentenceDraft, cell: str, column: str) -> None:
    try:
        if not (content := _content(sentence, cell)):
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
        design, masked_regions = _read_design(settings["set_design"])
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


def _read_design(cell: str) -> tuple[Design, tuple[str, ...]]:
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
