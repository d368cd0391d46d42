"""Lacuna's own lists of related words, for the many pairs that wordnets leave unlinked.

A language model wrote them. `thesauri/README.md` gives their format.
"""

from collections import defaultdict
from functools import cache, lru_cache
from hashlib import sha256
from itertools import permutations
from pathlib import Path

FOLDER = Path(__file__).parent / "thesauri"
# The list that holds each school category. Words of no other, such as “but”, are with the adverbs.
LISTS = {"NOUN": "nouns", "VERB": "verbs", "ADJ": "adjectives", "DET": "adjectives"}
OTHER_WORDS = "adverbs"
# For each sign, what the words after it are to the line's first word.
SIGNS = {
    "~": "synonym",
    "|": "antonym",
    "<": "hypernym",
    ">": "hyponym",
    ":": "meronym",
    "@": "holonym",
}
CONVERSES = {
    "hypernym": "hyponym",
    "hyponym": "hypernym",
    "meronym": "holonym",
    "holonym": "meronym",
}


class WordList:
    """The words of one category. Each pair is on the line of one of its words only."""

    def __init__(self, file: Path) -> None:
        lines = _lines(file)
        self.words = {word for line in lines for word in line.split()} - SIGNS.keys()
        # A study needs few of the lines, so each is read when it is first wanted.
        self._unread = {line.partition(" ")[0]: line for line in lines}
        self._listed_under = lru_cache(10_000)(self._read)

    def relation(self, lemma: str, other: str) -> str:
        if relation := self._listed_under(lemma).get(other):
            return relation
        converse = self._listed_under(other).get(lemma, "")
        return CONVERSES.get(converse, converse)

    def _read(self, lemma: str) -> dict[str, str]:
        related, relation = {}, ""
        for word in self._unread.get(lemma, "").split()[1:]:
            if word in SIGNS:
                relation = SIGNS[word]
            else:
                related[word] = relation
        return related


class Thesaurus:
    """One language's."""

    def __init__(self, folder: Path) -> None:
        # As a study's provenance records it. It changes with any word.
        self.version = _digest(folder)
        # The words for a person of any kind.
        self.people = _lines(folder / "people.txt")
        self._lists = {
            name: WordList(folder / f"{name}.txt") for name in {*LISTS.values(), OTHER_WORDS}
        }
        self._families = _read_groups(folder / "families.txt")
        self._spellings = _read_groups(folder / "spellings.txt")

    def has(self, lemma: str, category: str) -> bool:
        return lemma in self._list(category).words

    def relation(self, lemma: str, category: str, other: str, other_category: str) -> str:
        """What `other` is to `lemma`: “synonym”, “hyponym”… or nothing."""
        ours, theirs = self._list(category), self._list(other_category)
        # Where the categories differ, the tagger may have mistaken either one.
        found = [ours.relation(lemma, other), theirs.relation(lemma, other)]
        if category != other_category:
            # Through a family: lavoro, lavorare, faticare.
            found += [theirs.relation(kin, other) for kin in self.family(lemma)]
            found += [ours.relation(lemma, kin) for kin in self.family(other)]
        return next(filter(None, found), "")

    def family(self, lemma: str) -> list[str]:
        """The same word in other categories: “choose” for “choice”."""
        return self._families.get(lemma, [])

    def spellings(self, form: str) -> list[str]:
        """Its other spellings that follow no rule: “grey” for “gray”."""
        return self._spellings.get(form, [])

    def _list(self, category: str) -> WordList:
        return self._lists[LISTS.get(category, OTHER_WORDS)]


@cache
def of(language: str) -> Thesaurus | None:
    folder = FOLDER / language
    return Thesaurus(folder) if language and folder.is_dir() else None


def _digest(folder: Path) -> str:
    lines = [line for file in sorted(folder.glob("*.txt")) for line in [file.name, *_lines(file)]]
    return sha256("\n".join(lines).encode()).hexdigest()[:8]


def _lines(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()


def _read_groups(file: Path) -> dict[str, list[str]]:
    others = defaultdict(list)
    for line in _lines(file):
        for word, other in permutations(line.split(), 2):
            others[word].append(other)
    return others
