"""How two lemmas are related in a wordnet."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path

import wn

PARTS_OF_SPEECH = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "as", "ADV": "r"}
PARTS = ("location", "member", "part", "portion", "substance")
# What the second word is to the first, for each of `wn`'s relations. The first that holds is named.
RELATIONS = {
    "antonym": "antonym",
    "similar": "synonym",
    **{f"{kind}{name}": name for name in ("hypernym", "hyponym") for kind in ("", "instance_")},
    **{name: name for name in ("meronym", "holonym")},
    **{f"{side}_{part}": f"{side}nym" for side in ("mero", "holo") for part in PARTS},
}
# These lead to the same idea in another category: beauty and beautiful, sun and solar.
CROSSINGS = ("derivation", "pertainym", "participle", "attribute")


def concept(synset: wn.Synset) -> str:
    """A synset's identity across languages. “in” stands for one that has no number yet."""
    return synset.ili if synset.ili and synset.ili != "in" else synset.id


class Wordnet:
    """One language's words. A wordnet with few relations of its own borrows those of `english`."""

    def __init__(self, name: str, english: str) -> None:
        # With no normaliser, “cat” is not “CAT”, nor “papa” “papà”.
        self.own = wn.Wordnet(name, expand="", normalizer=None)
        self.english = wn.Wordnet(english, expand="") if english else None
        self.synsets = lru_cache(50_000)(self._synsets)
        self.links = lru_cache(50_000)(self._links)
        self.hypernyms = cache(self._hypernyms)

    @cached_property
    def lemmas(self) -> set[str]:
        return {lemma.lower() for lemma in self.own.lemmas()}

    def relation(self, lemma: str, category: str, other: str, other_category: str) -> str:
        """What `other` is to `lemma`, in any of their senses: “synonym”, “hyponym”… or nothing."""
        ours, theirs = self.synsets(lemma, category), self.synsets(other, other_category)
        if not (ours and theirs):
            return ""
        if PARTS_OF_SPEECH.get(category) == PARTS_OF_SPEECH.get(other_category):
            return self._between(ours, theirs)
        # Some crossings are recorded in one direction only.
        return self._between(self._crossed(ours), theirs) or self._between(
            ours, self._crossed(theirs)
        )

    def _between(self, ours: list[wn.Synset], theirs: list[wn.Synset]) -> str:
        wanted = {concept(synset) for synset in theirs}
        if wanted.intersection(map(concept, ours)):
            return "synonym"
        held = {name for s in ours for name, linked in self.links(s) if concept(linked) in wanted}
        return next((label for name, label in RELATIONS.items() if name in held), "")

    def _crossed(self, synsets: list[wn.Synset]) -> list[wn.Synset]:
        return [linked for s in synsets for name, linked in self.links(s) if name in CROSSINGS]

    def _synsets(self, lemma: str, category: str = "") -> list[wn.Synset]:
        """The lemma's senses in a Universal Dependencies category, or in all of them."""
        wanted = PARTS_OF_SPEECH.get(category, "") if category else "nvasr"
        spellings = [lemma, lemma.capitalize()]
        for spelling in reversed(spellings) if category == "PROPN" else spellings:
            if wanted and (found := [s for s in self.own.synsets(spelling) if s.pos in wanted]):
                return found
        return []

    def _links(self, synset: wn.Synset) -> list[tuple[str, wn.Synset]]:
        return [link for twin in self._twins(synset) for link in _links(twin)]

    def _hypernyms(self, synset: wn.Synset) -> list[wn.Synset]:
        return self._twins(synset)[-1].hypernyms()

    def similar(self, synset: wn.Synset) -> list[wn.Synset]:
        """What an adjective has in place of hypernyms."""
        return self._twins(synset)[-1].get_related("similar") if synset.pos in "as" else []

    def _twins(self, synset: wn.Synset) -> list[wn.Synset]:
        """The synset and, if it is in another language, its English counterpart."""
        counterparts = self.english.synsets(ili=synset.ili) if self.english and synset.ili else []
        return list(dict.fromkeys([synset, *counterparts]))


def _links(synset: wn.Synset) -> Iterator[tuple[str, wn.Synset]]:
    for name, targets in synset.relations(*RELATIONS, *CROSSINGS).items():
        yield from ((name, target) for target in targets)
    # Antonymy and derivation hold between senses, which `wn` does not carry across languages.
    for sense in synset.senses():
        for name, senses in sense.relations(*RELATIONS, *CROSSINGS).items():
            yield from ((name, target.synset()) for target in senses)


_opened = lru_cache(maxsize=4)(lambda database, *names: Wordnet(*names))


def load(database: Path, name: str, english: str) -> Wordnet:
    wn.config.data_directory = database
    return _opened(database, name, english)
