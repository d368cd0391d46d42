"""A rearranged sentence written out, in the pieces that a person can move."""

from itertools import pairwise

from corpora.reordering.joining import capitalised
from corpora.reordering.nodes import Node, words
from corpora.reordering.sentence import EDGE, ParsedSentence
from studies import languages

# A clause of these kinds is divided like the main one. Any other moves whole.
DIVIDED_CLAUSES = words("conj parataxis ccomp xcomp")
# They stay with the word that they depend on.
PARTS_OF_A_HEAD = words("det case amod nummod compound flat fixed nmod acl appos poss prt clf")


def write(sentence: ParsedSentence) -> tuple[tuple[str, ...], str]:
    """The phrases, and the closing punctuation."""
    nodes = sentence.nodes
    body_length = len(nodes) - len(_ending(sentence))
    phrases = [""]
    owner = None
    for previous, node in pairwise([EDGE, *nodes[:body_length]]):
        gap = _gap(previous, node)
        can_part = bool(gap) or not languages.profile(sentence.language).word_gap
        if not node.is_punctuation or sentence.is_opening_mark(node):
            own = _owner(sentence, node)
            if owner and own is not owner and can_part:
                phrases.append("")
            owner = own
        phrases[-1] += gap + (capitalised(node.form) if previous.capitalises_next else node.form)
    closing = list(pairwise([EDGE, *nodes]))[body_length:]
    ending = "".join(_gap(previous, node) + node.form for previous, node in closing)
    return tuple(phrase.strip() for phrase in phrases if phrase.strip()), ending


def _ending(sentence: ParsedSentence) -> list[Node]:
    """The last stop, with any quotation mark or bracket after it."""
    ending: list[Node] = []
    for at in reversed(range(len(sentence.nodes))):
        node = sentence.nodes[at]
        if not node.is_punctuation:
            break
        if node.is_stop:
            ending = sentence.nodes[at:]
    return ending


def _gap(previous: Node, node: Node) -> str:
    return "" if previous is EDGE or previous.clings_right or node.clings_left else " "


def _owner(sentence: ParsedSentence, node: Node) -> Node:
    """The head of the phrase that the node moves with."""
    if node.is_punctuation and sentence.next(node) in sentence.nodes:
        node = sentence.next(node)
    owner, *descent = reversed([node, *node.ancestors()])
    for below in descent:
        is_clause = owner.is_verb or bool(sentence.dependents(owner, "cop"))
        is_divided = owner.head is None or (is_clause and owner.relation in DIVIDED_CLAUSES)
        is_with_verb = owner.is_verb and below.relation in ("aux", "expl")
        if not is_divided or is_with_verb or below.relation in PARTS_OF_A_HEAD:
            break
        owner = below
    return owner
