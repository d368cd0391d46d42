"""The columns by which an export carries a set's design and curation. `restoring` reads them back.

A brief export is for the paper's design with no regions. It links each word to its twin by index.
A full one has each word's alignment, and more columns for regions and for the design. Either has
columns for the writing desk, if the set has trees or sentences that were written there.
"""

import base64
import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from corpora.designs import PAPER, Design
from corpora.drafts import Draft
from corpora.masking import CONTENT_WORDS, Masking
from corpora.sentence_drafts import SentenceDraft
from corpora.words import Word, dump_words

WORDS, REGIONS, DESK = "_words", "_regions", "_desk"
BRIEF_SETTINGS = ["set_categories", "set_credit", "set_tagger"]
SETTINGS = [*BRIEF_SETTINGS, "set_design"]
# An empty cell would mean the usual categories.
NO_CATEGORIES = "none"
# A longer cell is compressed, to fit an XLSX.
LONGEST_PLAIN_CELL = 31_900
LONGEST_UNPACKED_CELL = 5_000_000
PACKED = "zlib:"
TEMPLATE = [
    ["id", "domain", *PAPER.variants, "structures"],
    ["1", "poetry", "Lenta scende la sera.", "La sera scende lenta.", "predicate fronting"],
    ["2", "newswire", "Il libro l'ha scritto lei.", "Lei ha scritto il libro.", "left dislocation"],
    ["3", "newswire", "", "Questa frase non ha una gemella.", ""],
]


@dataclass(frozen=True)
class ExportColumns:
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
            settings.append(compact_json(self.design.as_json() | {"masked": self.masking.regions}))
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
                yield _cell(sentence, compact_json([sentence.tree, sentence.offered_draft]))
            else:
                yield ""


def desk_columns(design: Design) -> list[str]:
    return [variant + DESK for variant in design.variants]


def is_brief(design: Design, regions_and_word_columns: Collection[str], masking: Masking) -> bool:
    return design.is_paper and not regions_and_word_columns and not masking.overrides_marks


def own_columns(design: Design, *, is_brief: bool) -> list[str]:
    return ExportColumns(design, is_brief=is_brief).header()


OWN_COLUMNS = own_columns(PAPER, is_brief=True)


def compact_json(value: object) -> str:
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
    return _cell(sentence, compact_json(parts))


def _cell(sentence: SentenceDraft, content: str) -> str:
    if len(content) > LONGEST_PLAIN_CELL:
        content = PACKED + base64.b64encode(zlib.compress(content.encode(), 9)).decode()
    return f"{fingerprint(sentence)} {content}"


def content_of(sentence: SentenceDraft, cell: str) -> str:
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
