"""A written word or punctuation mark, with its place in the tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from corpora.text import fold, has_letters

NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
VERBAL = ("VERB", "AUX")
# No rule moves a phrase across one of these.
STOPS = frozenset(".!?…;:。！？")
DASHES = ("-", "--", "–", "—")


def words(listed: str) -> frozenset[str]:
    """Lists of words read best as text."""
    return frozenset(listed.split())


@dataclass(eq=False)
class Node:
    """A multiword token, such as `del` or `aprirlo`, is one node, analysed as its first word."""

    form: str
    lemma: str = ""
    category: str = "X"
    features: dict[str, str] = field(default_factory=dict)
    # With no subtype: `nsubj` for `nsubj:pass`.
    relation: str = "dep"
    head: "Node | None" = field(default=None, repr=False)
    # A comma clings to what is on its left, and `l'` to what is on its right.
    clings_left: bool = False
    clings_right: bool = False
    # The other bracket or quotation mark of a pair.
    partner: "Node | None" = field(default=None, repr=False)
    # A sentence or quotation starts after this mark, so whatever is put there takes a capital.
    capitalises_next: bool = False

    @property
    def key(self) -> str:
        """The form, as lists of words have it."""
        return fold(self.form)

    @property
    def is_punctuation(self) -> bool:
        return not has_letters(self.form) and self.category not in ("SYM", *NOMINAL)

    @property
    def is_comma(self) -> bool:
        return self.form == ","

    @property
    def is_stop(self) -> bool:
        return set(self.form) <= STOPS

    @property
    def is_verb(self) -> bool:
        return self.category in VERBAL

    @property
    def is_finite(self) -> bool:
        return self.is_verb and (self.has("VerbForm", "Fin") or "Mood" in self.features)

    @property
    def is_infinitive(self) -> bool:
        return self.is_verb and self.has("VerbForm", "Inf")

    @property
    def is_participle(self) -> bool:
        return self.is_verb and self.has("VerbForm", "Part")

    def has(self, feature: str, *values: str) -> bool:
        return self.features.get(feature) in values

    def ancestors(self) -> Iterator["Node"]:
        node = self.head
        while node:
            yield node
            node = node.head

    def is_under(self, other: "Node") -> bool:
        return self is other or other in self.ancestors()


def comma() -> Node:
    return Node(",", category="PUNCT", relation="punct", clings_left=True)
