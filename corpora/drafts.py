"""An item as plain data: what a reader gives, what curation changes and what gets stored."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from corpora.designs import rename_keys
from corpora.extra_columns import rename_column, split_column
from corpora.masking import Masking
from corpora.sentence_drafts import SentenceDraft
from corpora.words import Word, dump_json

# The start of the same word in each of two or more variants.
Link = dict[str, int]


@dataclass(slots=True)
class Draft:
    code: str
    domain: str
    # By variant.
    sentences: dict[str, SentenceDraft]
    structures: list[str] = field(default_factory=list)
    # The researcher's own columns. `variant_column` names one that is about a single sentence.
    extra: dict[str, str] = field(default_factory=dict)
    # Its words have their alignments and choices, as in an export, so they are left as they are.
    is_curated: bool = False
    # It has no new marks, so the stored item's other words keep their choices.
    keeps_choices: bool = field(default=False, compare=False)
    # For each earlier wording, a checksum of each variant's text, and the `links` of then.
    former_links: list[tuple[dict[str, str], list[Link]]] = field(
        default_factory=list, compare=False
    )

    def words(self) -> Iterator[tuple[str, Word]]:
        for variant, sentence in self.sentences.items():
            for word in sentence.words:
                yield variant, word

    def texts(self) -> dict[str, str]:
        return {variant: sentence.text for variant, sentence in self.sentences.items()}

    def region_names(self) -> list[str]:
        sentences = self.sentences.values()
        return list(dict.fromkeys(region.name for each in sentences for region in each.regions))

    def cells_of(self, variant: str) -> dict[str, str]:
        """The extra cells about that variant's sentence, under their columns' plain names."""
        cells = {}
        for name, cell in self.extra.items():
            column, about = split_column(name, self.sentences)
            if about in ("", variant):
                cells[column] = cell
        return cells

    def alignments(self) -> list[dict[str, Word]]:
        """Each word of the item, as every variant that has it writes it."""
        shared: dict[int, dict[str, Word]] = {}
        unaligned = []
        for variant, word in self.words():
            if word.alignment is None:
                unaligned.append({variant: word})
            else:
                shared.setdefault(word.alignment, {})[variant] = word
        return [*shared.values(), *unaligned]

    def aligned_with(self, word: Word) -> dict[str, Word]:
        """That word in each variant that has it, its own included."""
        return {
            variant: other
            for variant, other in self.words()
            if other is word or (word.alignment is not None and other.alignment == word.alignment)
        }

    def links(self) -> list[Link]:
        return [
            {variant: word.start for variant, word in aligned.items()}
            for aligned in self.alignments()
            if len(aligned) > 1
        ]

    def number_words(self) -> None:
        """Numbers the alignments from 0 as they are met, so that the same links read the same."""
        numbers: dict[object, int] = {}
        for variant, word in self.words():
            key = (variant, word.start) if word.alignment is None else word.alignment
            word.alignment = numbers.setdefault(key, len(numbers))

    def is_masked(self, aligned: Mapping[str, Word], masking: Masking) -> bool:
        """One answer for a word in all its variants, so that the tagger decides no comparison."""
        chosen = [word for word in aligned.values() if word.choice is not None]
        if chosen and masking.overrides_marks and self.is_all_chosen():
            chosen = [word for word in chosen if word.earlier_choices]
        if chosen:
            return any(word.choice for word in chosen)
        return self.is_masked_by_rule(aligned, masking)

    def is_masked_by_rule(self, aligned: Mapping[str, Word], masking: Masking) -> bool:
        """Whatever anyone chose for the word itself."""
        for variant, word in aligned.items():
            if masking.covers(self.sentences[variant], word):
                return True
        return False

    def is_all_chosen(self) -> bool:
        """As when marks named its only targets."""
        return all(word.choice is not None for _, word in self.words())

    def targets(self, masking: Masking) -> list[tuple[str, Word]]:
        masked = {
            (variant, word.start)
            for aligned in self.alignments()
            if self.is_masked(aligned, masking)
            for variant, word in aligned.items()
        }
        return [
            (variant, word) for variant, word in self.words() if (variant, word.start) in masked
        ]

    def rename_variants(self, names: Mapping[str, str]) -> None:
        """`names` has the new name of each variant that changes."""
        self.sentences = rename_keys(self.sentences, names)
        self.extra = {rename_column(name, names): cell for name, cell in self.extra.items()}
        self.former_links = [
            (rename_keys(wording, names), [rename_keys(link, names) for link in links])
            for wording, links in self.former_links
        ]

    def dump(self) -> str:
        rows = {variant: sentence.as_row() for variant, sentence in self.sentences.items()}
        curation = [self.is_curated, self.keeps_choices, self.former_links]
        return dump_json([self.code, self.domain, rows, self.structures, self.extra, *curation])

    @classmethod
    def load(cls, dumped: str) -> Self:
        code, domain, rows, *rest = json.loads(dumped)
        sentences = {variant: SentenceDraft.from_row(row) for variant, row in rows.items()}
        return cls(code, domain, sentences, *rest)


def region_names(drafts: Iterable[Draft]) -> list[str]:
    """Each once. One that the first sentences lack comes after the region that it follows."""
    names: list[str] = []
    sentences = (sentence for draft in drafts for sentence in draft.sentences.values())
    sequences = dict.fromkeys(tuple(region.name for region in s.regions) for s in sentences)
    for sequence in sequences:
        place = 0
        for name in sequence:
            if name not in names:
                names.insert(place, name)
            place = names.index(name) + 1
    return names
