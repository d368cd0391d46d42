"""In a file, `[word]` marks a target, and `[past the barn]` or `[verb = fell]` a region."""

import re
from collections.abc import Collection
from dataclasses import replace

from corpora.sentence_drafts import Region, SentenceDraft
from corpora.text import has_letters, is_unspaced, splits_a_word
from corpora.words import Word
from studies.errors import Refusal

MARK = re.compile(r"\[([^\[\]]*)\]")
# With its spaces it is no sentence's own text, as a colon or the = of a gloss could be.
NAME_ENDS = " = "
LONGEST_REGION_NAME = 200


def read_marks(marked: str) -> SentenceDraft:
    """Where any pair of brackets is a region, they all are, and one with no name has its number."""
    outside_and_inside = MARK.split(marked)
    if any("[" in part or "]" in part for part in outside_and_inside):
        raise Refusal("A square bracket has no partner, or is inside another pair of them.")
    text, *rest = outside_and_inside
    regions = []
    for number, (inside, after) in enumerate(zip(rest[::2], rest[1::2], strict=True), 1):
        name, _, words = inside.rpartition(NAME_ENDS)
        regions.append(Region(name.strip() or str(number), len(text), len(text) + len(words)))
        text += words + after
    for region, inside in zip(regions, rest[::2], strict=True):
        if not holds_whole_words(text, region.start, region.end):
            raise Refusal(f"“[{inside[:80]}]” must hold whole words, with no space at either end.")
    sentence = SentenceDraft(text, marks=[[region.start, region.end] for region in regions])
    if any(" " in inside for inside in rest[::2]):
        check_region_names([region.name for region in regions])
        sentence.regions = regions
    return sentence


def without_marks(marked: str) -> str:
    """The text alone, even where `read_marks` would refuse it."""
    return MARK.sub(lambda mark: mark[1].rpartition(NAME_ENDS)[2], marked)


def number_single_words(sentences: Collection[SentenceDraft]) -> None:
    """`[brought]` is a region too, where another variant of its item has `[who was brought]`."""
    if any(sentence.regions for sentence in sentences):
        for sentence in sentences:
            numbered = enumerate(sentence.marks, 1)
            sentence.regions = sentence.regions or [Region(str(n), *mark) for n, mark in numbered]


def check_region_names(names: list[str]) -> None:
    seen = set()
    for name in names:
        if len(name) > LONGEST_REGION_NAME:
            raise Refusal(f"A region's name is over the limit of {LONGEST_REGION_NAME} characters.")
        if name in seen:
            raise Refusal(f"Its sentence has two regions named “{name}”.")
        seen.add(name)


def holds_whole_words(text: str, start: int, end: int) -> bool:
    held = text[start:end]
    cuts_one = splits_a_word(text, start) or splits_a_word(text, end)
    return has_letters(held) and held == held.strip() and not cuts_one


def apply_marks(sentence: SentenceDraft, *, only: bool) -> None:
    """Chooses each marked region's words. Any other mark is one word, however it was tagged."""
    words = sentence.words
    kept = [w for w in words if not any(_overlaps(w, *mark) for mark in sentence.marks)]
    if only:
        kept = [replace(word, choice=False) for word in kept]
    for start, end in sentence.marks:
        marked = [word for word in words if _overlaps(word, start, end)]
        if _is_several_words(sentence, start, end):
            kept += [
                replace(word, start=max(word.start, start), end=min(word.end, end), choice=True)
                for word in marked
            ]
        else:
            untagged = Word(start, end, sentence.text[start:end], "X", "")
            head = max(marked, key=lambda word: word.end - word.start, default=untagged)
            kept.append(replace(head, start=start, end=end, choice=True))
    sentence.words = sorted(kept, key=lambda word: word.start)
    if only or sentence.marks:
        sentence.applied_marks, sentence.marks = sentence.marks, []


def _is_several_words(sentence: SentenceDraft, start: int, end: int) -> bool:
    marked = sentence.text[start:end]
    is_region = any((region.start, region.end) == (start, end) for region in sentence.regions)
    is_named_word = any(cells.start <= start < cells.end for cells in sentence.word_cells)
    return " " in marked or (is_unspaced(marked) and is_region and not is_named_word)


def _overlaps(word: Word, start: int, end: int) -> bool:
    return word.start < end and start < word.end
