"""Lacuna's own lists of related words, for the common words that wordnets leave unlinked.

A language model wrote them. `thesauri/README.md` gives their format.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from itertools import permutations, product
from pathlib import Path

FOLDER = Path(__file__).parent / "thesauri"
# The list that holds each school category. Words of no other, such as “but”, are with the adverbs.
LISTS = {"NOUN": "nouns", "VERB": "verbs", "ADJ": "adjectives", "DET": "adjectives"}
OTHER_WORDS = "adverbs"
# For each sign, what a word on its right is to one on its left, and the reverse.
SIGNS = {
    "~": ("synonym", "synonym"),
    "|": ("antonym", "antonym"),
    ">": ("hyponym", "hypernym"),
    ":": ("meronym", "holonym"),
}


class Thesaurus:
    """One language's."""

    def __init__(self, folder: Path) -> None:
        # As a study's provenance records it. It changes with any word.
        self.version = _digest(folder)
        # The words for a person of any kind.
        self.people = [word for line in _lines(folder / "people.txt") for word in line]
        self._related = {
            name: _read_relations(folder / f"{name}.txt") for name in {*LISTS.values(), OTHER_WORDS}
        }
        self._families = _read_groups(folder / "families.txt")
        self._spellings = _read_groups(folder / "spellings.txt")

    def related(self, lemma: str, category: str) -> dict[str, str]:
        """The words of its category that are related to it, each with what it is to the lemma."""
        return self._related[LISTS.get(category, OTHER_WORDS)].get(lemma, {})

    def relation(self, lemma: str, category: str, other: str, other_category: str) -> str:
        """What `other` is to `lemma`: “synonym”, “hyponym”… or nothing."""
        # Where the categories differ, the tagger may have mistaken either one.
        found = [self.related(lemma, each).get(other) for each in (category, other_category)]
        if category != other_category:
            # Through a family: lavoro, lavorare, faticare.
            found += [self.related(kin, other_category).get(other) for kin in self.family(lemma)]
            found += [self.related(lemma, category).get(kin) for kin in self.family(other)]
        return next(filter(None, found), "")

    def family(self, lemma: str) -> list[str]:
        """The same word in other categories: “choose” for “choice”."""
        return self._families.get(lemma, [])

    def spellings(self, form: str) -> list[str]:
        """Its other spellings that follow no rule: “sanza” for “senza”."""
        return self._spellings.get(form, [])


@cache
def of(language: str) -> Thesaurus | None:
    folder = FOLDER / language
    return Thesaurus(folder) if language and folder.is_dir() else None


def _digest(folder: Path) -> str:
    lines = [_lines(file) for file in sorted(folder.glob("*.txt"))]
    return sha256(json.dumps(lines).encode()).hexdigest()[:8]


def _lines(file: Path) -> list[list[str]]:
    lines = file.read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def _read_groups(file: Path) -> dict[str, list[str]]:
    others = defaultdict(list)
    for words in _lines(file):
        for word, other in permutations(words, 2):
            others[word].append(other)
    return others


def _read_relations(file: Path) -> dict[str, dict[str, str]]:
    related: dict[str, dict[str, str]] = defaultdict(dict)
    for line in _lines(file):
        for word, other, relation in _pairs(line):
            related[word].setdefault(other, relation)
    return related


def _pairs(line: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each two words that a line relates, and what the second is to the first."""
    at = next((place for place, word in enumerate(line) if word in SIGNS), None)
    if at is None:
        yield from _synonyms(line)
        return
    left, sign, right = line[:at], line[at], line[at + 1 :]
    yield from _synonyms(left)
    if sign == "|":
        yield from _synonyms(right)
    relation, reverse = SIGNS[sign]
    for word, other in product(left, right):
        yield word, other, relation
        yield other, word, reverse


def _synonyms(words: list[str]) -> Iterator[tuple[str, str, str]]:
    return ((word, other, "synonym") for word, other in permutations(words, 2))
