"""Whether two words are related, going by the senses that they are likely to have.

Nearly any two common words have some pair of senses that a wordnet links. So each link counts for
the chance that both words have the senses at its ends, and the links must add up to enough.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import wn

from semantics.science.wordnet import PARTS_OF_SPEECH, Wordnet, concept

SYNONYM = "synonym"
# The least total strength of the links between related words. Two words of nine equally likely
# senses, which share one, just have it.
ENOUGH = 0.012
# A verb of this many senses, such as “fare”, takes most of its meaning from its object.
LIGHT_VERB_SENSES = 18
LIGHT_VERB_WEIGHT = 0.5
# Only a sense with at least this share of its word's uses is followed for more than one link.
MAIN_SENSE = 0.15
# An adjective with more similar ones heads a list, as “ordinal” does, and not a set of synonyms.
MOST_SIMILAR = 40
# The concept “a human being”, and how many levels of kinds there are under it at most.
PERSON = "i35562"
DEEPEST_PERSON = 10


@dataclass(frozen=True)
class Route:
    """A way from one sense to another. `relation` is what the second then is to the first."""

    links: tuple[str, ...]
    relation: str
    weight: float = 1


# Where several routes join two senses, the first counts.
ROUTES = (
    Route((), SYNONYM),
    Route(("antonym",), "antonym"),
    Route(("similar",), SYNONYM),
    Route(("hypernym",), "hypernym"),
    Route(("hyponym",), "hyponym"),
    Route(("meronym",), "meronym"),
    Route(("holonym",), "holonym"),
    Route(("also",), SYNONYM),
    # Most adjectives have no antonym of their own, but cluster around one that has.
    Route(("similar", "antonym"), "antonym", 0.5),
    Route(("antonym", "similar"), "antonym", 0.5),
    Route(("similar", "antonym", "similar"), "antonym", 0.3),
    Route(("similar", "similar"), SYNONYM, 0.3),
    # A wordnet has levels that a speaker skips: a tumour, a malignant tumour, a cancer.
    Route(("hypernym", "hypernym"), "hypernym", 0.2),
    Route(("hyponym", "hyponym"), "hyponym", 0.2),
    Route(("meronym", "meronym"), "meronym", 0.5),
    Route(("holonym", "holonym"), "holonym", 0.5),
)


@dataclass(frozen=True)
class Sense:
    synset: wn.Synset
    # How much of its word's use it is taken to be.
    share: float


class Relatedness:
    def __init__(self, wordnet: Wordnet) -> None:
        self.wordnet = wordnet
        self.senses = lru_cache(50_000)(self._senses)
        self.reach = lru_cache(10_000)(self._reach)

    def relation(
        self, lemma: str, category: str, other: str, other_category: str, enough: float = ENOUGH
    ) -> str:
        """What `other` is to `lemma`: “synonym”, “hyponym”… or nothing."""
        strengths = self.strengths(lemma, category, other, other_category)
        if sum(strengths.values()) < enough:
            return ""
        return max(strengths, key=strengths.__getitem__)

    def strengths(
        self, lemma: str, category: str, other: str, other_category: str
    ) -> dict[str, float]:
        """Each relation that holds in any senses, with the strength of its links."""
        ours, theirs = self.senses(lemma, category), self.senses(other, other_category)
        if not (ours and theirs):
            return {}
        if PARTS_OF_SPEECH[category] == PARTS_OF_SPEECH[other_category]:
            return self._between(ours, theirs)
        # Some crossings are recorded in one direction only.
        return self._between(self._crossed(ours), theirs) or self._between(
            ours, self._crossed(theirs)
        )

    def is_a_person(self, lemma: str, category: str) -> bool:
        """In most of its uses, as “smith” is and “wolf” is not."""
        senses = self.senses(lemma, category)
        return sum(sense.share for sense in senses if self._is_person(sense.synset)) > 0.5

    def _is_person(self, synset: wn.Synset) -> bool:
        level = [synset]
        for _ in range(DEEPEST_PERSON):
            if PERSON in map(concept, level):
                return True
            level = [above for each in level for above in self.wordnet.linked(each, "hypernym")]
        return False

    def _between(self, ours: list[Sense], theirs: list[Sense]) -> dict[str, float]:
        strengths: dict[str, float] = defaultdict(float)
        for our in ours:
            reach = self.reach(our.synset, our.share >= MAIN_SENSE)
            for their in theirs:
                if route := reach.get(concept(their.synset)):
                    strengths[route.relation] += (
                        route.weight * self._chance(our) * self._chance(their)
                    )
        return dict(strengths)

    def _chance(self, sense: Sense) -> float:
        """Where a wordnet's senses are in no order, English tells which concepts are unusual."""
        if self.wordnet.ranks_senses:
            return sense.share
        return sense.share / self.wordnet.rank_in_english(sense.synset)

    def _senses(self, lemma: str, category: str) -> list[Sense]:
        synsets = self.wordnet.synsets(lemma, category) if category else []
        ranks = range(1, len(synsets) + 1)
        # By Zipf's law, a word's second sense is half as common as its first.
        weights = [1 / rank if self.wordnet.ranks_senses else 1 for rank in ranks]
        is_light = category == "AUX" or (category == "VERB" and len(synsets) >= LIGHT_VERB_SENSES)
        whole = LIGHT_VERB_WEIGHT if is_light else 1
        return [
            Sense(synset, whole * weight / sum(weights))
            for synset, weight in zip(synsets, weights, strict=True)
        ]

    def _crossed(self, senses: list[Sense]) -> list[Sense]:
        """The same ideas in other categories."""
        return [
            Sense(synset, sense.share)
            for sense in senses
            for synset in self.wordnet.linked(sense.synset, "crossing")
        ]

    def _reach(self, start: wn.Synset, is_main_sense: bool) -> dict[str, Route]:
        """The route to each concept that is related to this one."""
        reached: dict[str, Route] = {}
        for route in ROUTES:
            if is_main_sense or len(route.links) <= 1:
                for end in self._follow(start, route.links):
                    reached.setdefault(concept(end), route)
        return reached

    def _follow(self, start: wn.Synset, links: tuple[str, ...]) -> Iterator[wn.Synset]:
        if not links:
            yield start
            return
        linked = self.wordnet.linked(start, links[0])
        if links[0] != "similar" or len(linked) <= MOST_SIMILAR:
            for synset in linked:
                yield from self._follow(synset, links[1:])


# Keeps what it has looked up from one job to the next.
of = lru_cache(maxsize=4)(Relatedness)
