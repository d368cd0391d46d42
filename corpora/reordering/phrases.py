"""A stretch of a sentence divided into phrases.

A parser's labels are least reliable in the very sentences that need reordering, while its
grouping of words mostly holds. So a phrase's kind is told from its words, and not from its label.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from corpora.reordering.nodes import NOMINAL, Node, words
from corpora.reordering.sentence import ParsedSentence
from corpora.reordering.vocabulary import VOCABULARIES

# In `is a doctor`, UD hangs these from `doctor`, though they are no part of its phrase.
OF_THE_CLAUSE = words(
    "nsubj csubj obj iobj obl advcl ccomp dislocated parataxis mark cc cop aux expl vocative "
    "discourse"
)
# They are part of the phrase whose article follows: `tutti i giorni`.
BEFORE_ARTICLES = words("tutto entrambi ambedue mezzo lungo secondo")


@dataclass(eq=False)
class Phrase:
    # With no comma at either end.
    nodes: list[Node]
    head: Node

    @property
    def first(self) -> Node:
        return self.nodes[0]

    @property
    def last(self) -> Node:
        return self.nodes[-1]

    @property
    def relation(self) -> str:
        return self.head.relation

    @property
    def opener(self) -> Node:
        """The first word but for adverbs and quotation marks: `in` of `only in May`."""
        skipped = ("ADV", "PUNCT", "CCONJ")
        return next((node for node in self.nodes if node.category not in skipped), self.first)

    @property
    def is_clause(self) -> bool:
        """Finite or not."""
        has_auxiliary = any(
            node.head is self.head and node.relation in ("cop", "aux") for node in self.nodes
        )
        return has_auxiliary or (self.head.is_verb and self.opener.category != "DET")

    @property
    def is_prepositional(self) -> bool:
        return self.opener.category == "ADP" and not self.is_clause

    @property
    def is_nominal(self) -> bool:
        has_noun = self.head.category in NOMINAL or self.opener.category == "DET"
        return has_noun and self.opener.category not in ("ADP", "SCONJ") and not self.is_clause

    @property
    def is_adverb(self) -> bool:
        return all(node.category == "ADV" for node in self.nodes)

    @property
    def has_finite_verb(self) -> bool:
        return any(node.is_finite for node in self.nodes)

    @property
    def is_heavy(self) -> bool:
        """What is put after such a phrase would seem to belong to its last part."""
        return self.has_finite_verb or any(node.is_comma for node in self.nodes)

    @property
    def number(self) -> str | None:
        """Sing or Plur. An article shows it more reliably than a noun does."""
        if any(node.head is self.head and node.relation == "conj" for node in self.nodes):
            return "Plur"
        return self.feature("Number")

    def feature(self, name: str) -> str | None:
        return self.opener.features.get(name) or self.head.features.get(name)


def trimmed(nodes: Sequence[Node]) -> list[Node]:
    """Without the commas and dashes at either end."""
    kept = [at for at, node in enumerate(nodes) if not node.is_punctuation or node.partner]
    return list(nodes[kept[0] : kept[-1] + 1]) if kept else []


def as_phrase(nodes: Sequence[Node]) -> Phrase | None:
    """The words as one phrase, whatever the tree says."""
    nodes = trimmed(nodes)
    tops = [node for node in nodes if node.head not in nodes and not node.is_punctuation]
    if not tops:
        return None
    nouns = [node for node in tops if node.category in NOMINAL]
    return Phrase(nodes, (nouns or tops)[0])


def divide(sentence: ParsedSentence, stretch: Sequence[Node], clause_head: Node) -> list[Phrase]:
    tops = _tops(sentence, stretch, clause_head)
    phrases: list[Phrase] = []
    for top, run in groupby(stretch, key=tops.__getitem__):
        for nodes in _cut_at_articles(sentence, trimmed(list(run))):
            phrase = Phrase(nodes, top) if top in nodes else as_phrase(nodes)
            if not phrase:
                continue
            head = _head_if_joined(sentence, phrases[-1], phrase) if phrases else None
            if head:
                phrases[-1] = Phrase(sentence.span(phrases[-1].first, phrase.last), head)
            else:
                phrases.append(phrase)
    return phrases


def _cut_at_articles(sentence: ParsedSentence, nodes: list[Node]) -> list[list[Node]]:
    """The parser makes one phrase of two nouns side by side: `questa casa | l'uomo`."""
    vocabulary = VOCABULARIES[sentence.language]
    for at, (previous, node) in enumerate(pairwise(nodes), 1):
        if previous.is_verb or previous.is_punctuation or previous.key in vocabulary.relatives:
            break
        ends_a_phrase = previous.category in ("NOUN", "PROPN", "ADJ")
        ends_a_phrase |= previous.category == "PRON" and at == 1
        ends_a_phrase |= previous.key in vocabulary.connectives and at > 1
        is_article = node.key in vocabulary.articles and previous.lemma not in BEFORE_ARTICLES
        if ends_a_phrase and is_article:
            cut = at - 1 if previous.key in vocabulary.connectives else at
            parts = [nodes[:cut], nodes[cut:at], *_cut_at_articles(sentence, nodes[at:])]
            return [part for part in parts if part]
    return [nodes]


def _tops(sentence: ParsedSentence, stretch: Sequence[Node], clause_head: Node) -> dict[Node, Node]:
    """For each node, the head of the phrase that it is in."""
    tops = {}
    for node in stretch:
        top = node
        while top.head and top.head in stretch:
            if top.head is clause_head and _is_of_the_clause(sentence, top):
                break
            top = top.head
        tops[node] = top
    # Parsers hang punctuation anywhere, so it goes by its neighbours.
    for at, node in enumerate(stretch):
        if at and node.is_punctuation:
            tops[node] = tops[stretch[at - 1]]
    for node in reversed(stretch):
        if node.partner and node.partner in stretch and sentence.is_opening_mark(node):
            enclosed = sentence.span(node, node.partner)
            quoted = as_phrase(enclosed[1:-1])
            is_quotation = node.form not in "(["
            top = tops[quoted.head] if quoted and is_quotation else tops[node]
            tops.update(dict.fromkeys(enclosed, top))
    return tops


def _is_of_the_clause(sentence: ParsedSentence, dependent: Node) -> bool:
    if dependent.relation == "conj":
        return dependent.is_verb or bool(sentence.dependents(dependent, "cop"))
    if dependent.relation == "advmod":
        return sentence.next(dependent) is not dependent.head
    return dependent.relation in OF_THE_CLAUSE


def _head_if_joined(sentence: ParsedSentence, left: Phrase, right: Phrase) -> Node | None:
    """The head of the one phrase that the two are, if the parser has cut one in two."""
    vocabulary = VOCABULARIES[sentence.language]
    are_adjacent = sentence.next(left.last) is right.first
    # The `up` of `end up with` is the verb's.
    is_lone_word = len(left.nodes) == 1 and left.relation not in ("prt", "compound")
    leans_right = left.first.key in vocabulary.focus_adverbs or left.first.category in (
        "DET",
        "ADP",
    )
    if (
        are_adjacent
        and is_lone_word
        and leans_right
        and (right.is_nominal or right.is_prepositional)
    ):
        return right.head
    if not (left.is_nominal or left.is_prepositional) or left.last.key in vocabulary.relatives:
        return None
    is_genitive = are_adjacent and right.first.key in vocabulary.genitives
    is_relative = right.has_finite_verb and right.relation == "acl"
    is_conjunct = right.first.category == "CCONJ" and right.is_nominal
    if (is_genitive and right.is_prepositional) or is_relative or is_conjunct:
        return left.head
    is_apposition = right.relation == "flat" or (right.relation == "appos" and not are_adjacent)
    return left.head if is_apposition and right.is_nominal else None
