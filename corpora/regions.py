"""Carries a sentence's regions, and its words' and regions' cells, over to a new wording."""

from itertools import groupby
from typing import NamedTuple

from corpora.nlp.alignment import kept_spellings
from corpora.sentence_drafts import Region, SentenceDraft, WordCells
from corpora.text import fold
from corpora.words import Word
from studies.errors import Refusal


class TextToken(NamedTuple):
    """A word, or one sign of punctuation."""

    start: int
    end: int


class Rewording:
    """Two wordings of a sentence. Both must have their words."""

    def __init__(self, before: SentenceDraft, after: SentenceDraft) -> None:
        self.before, self.after = before, after
        self.old, self.new = _tokens(before), _tokens(after)
        old_forms = [fold(before.text[start:end]) for start, end in self.old]
        new_forms = [fold(after.text[start:end]) for start, end in self.new]
        # The new index of each token that is kept, by its old one.
        self.kept = kept_spellings(old_forms, new_forms)

    def regions(self) -> list[Region]:
        """A kept word stays in its region. A new one is in that of the words that it replaces."""
        old_names = [self.before.region_of(token) for token in self.old]
        old_index = {new: old for old, new in self.kept.items()}
        names: list[str] = []
        for is_kept, indexes in groupby(range(len(self.new)), key=old_index.__contains__):
            run = list(indexes)
            if is_kept:
                names += [old_names[old_index[index]] for index in run]
            else:
                previous = old_index.get(run[0] - 1, -1)
                following = old_index.get(run[-1] + 1, len(self.old))
                names += self._names_of_new(len(run), previous, following, old_names)
        return _as_regions(self.new, names)

    def _names_of_new(
        self, length: int, previous: int, following: int, old_names: list[str]
    ) -> list[str]:
        """For a run of new tokens between two kept ones, which are given by their old indexes."""
        between = range(previous + 1, following)
        replaced = [old_names[index] for index in between if index not in self.kept]
        if len(replaced) == length:
            return replaced
        neighbours = [
            old_names[index] if 0 <= index < len(old_names) else ""
            for index in (previous, following)
        ]
        candidates = set(replaced or neighbours)
        return [candidates.pop() if len(candidates) == 1 else ""] * length

    def word_cells(self) -> list[WordCells]:
        """Those of the words that are kept. Another word's reading time would be a wrong number."""
        carried = []
        for start, end, cells in self.before.word_cells:
            inside = [
                i for i, token in enumerate(self.old) if token.end > start and token.start < end
            ]
            moved = [self.kept[index] for index in inside if index in self.kept]
            words = [i for i in inside if self.before.text[self.old[i].start].isalnum()] or inside
            if not words or not all(index in self.kept for index in words):
                continue
            # Its punctuation comes along only while that stays beside it.
            if not _are_consecutive(moved):
                moved = [self.kept[index] for index in words]
            if _are_consecutive(moved):
                carried.append(WordCells(self.new[moved[0]].start, self.new[moved[-1]].end, cells))
        return sorted(carried, key=lambda word: word.start)


def bare_span(sentence: SentenceDraft, word: WordCells) -> tuple[int, int]:
    """Its offsets without the punctuation around it."""
    letters = [at for at in range(word.start, word.end) if sentence.text[at].isalnum()]
    return (letters[0], letters[-1] + 1) if letters else (word.start, word.end)


def unchanged_region_cells(
    before: SentenceDraft, after: SentenceDraft
) -> dict[str, dict[str, str]]:
    """The cells of each region that has the same words in both."""
    old, new = _wordings(before), _wordings(after)
    return {
        name: cells for name, cells in before.region_cells.items() if old.get(name) == new.get(name)
    }


def _wordings(sentence: SentenceDraft) -> dict[str, str]:
    return {
        name: "".join(filter(str.isalnum, fold(sentence.text[start:end])))
        for name, start, end in sentence.regions
    }


def move_word(sentence: SentenceDraft, word: Word, name: str) -> None:
    """Puts the word in the region of that name, or with "" in none."""
    tokens = _tokens(sentence)
    names = [name if token.start == word.start else sentence.region_of(token) for token in tokens]
    word_starts = {each.start for each in sentence.words}
    named = zip(tokens, names, strict=True)
    words_names = [each for token, each in named if token.start in word_starts]
    runs = [each for each, _ in groupby(words_names) if each]
    if len(runs) > len(set(runs)):
        raise Refusal(
            "A region is one unbroken stretch, so only a word at its edge can join or leave it."
        )
    before = SentenceDraft(sentence.text, regions=sentence.regions)
    before.region_cells = sentence.region_cells
    sentence.regions = _as_regions(tokens, _bridged(names, name))
    sentence.region_cells = unchanged_region_cells(before, sentence)


def _bridged(names: list[str], name: str) -> list[str]:
    """With any punctuation between two tokens of the named region in that region too."""
    if not name:
        return names
    inside = [index for index, each in enumerate(names) if each == name]
    return [name if inside[0] <= index <= inside[-1] else each for index, each in enumerate(names)]


def _tokens(sentence: SentenceDraft) -> list[TextToken]:
    words = [TextToken(word.start, word.end) for word in sentence.words]
    in_a_word = {at for start, end in words for at in range(start, end)}
    signs = [
        TextToken(at, at + 1)
        for at, character in enumerate(sentence.text)
        if at not in in_a_word and not character.isspace()
    ]
    return sorted(words + signs)


def _as_regions(tokens: list[TextToken], names: list[str]) -> list[Region]:
    """Where an edit has torn a region apart, its longest part keeps the name."""
    longest: dict[str, Region] = {}
    for name, run in groupby(zip(names, tokens, strict=True), key=lambda named: named[0]):
        stretch = [token for _, token in run]
        region = Region(name, stretch[0].start, stretch[-1].end)
        rival = longest.get(name)
        if name and (rival is None or region.end - region.start > rival.end - rival.start):
            longest[name] = region
    return sorted(longest.values(), key=lambda region: region.start)


def _are_consecutive(indexes: list[int]) -> bool:
    return indexes == list(range(indexes[0], indexes[0] + len(indexes)))
