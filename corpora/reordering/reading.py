"""A text and its tokens made into a sentence that rules can rearrange, however odd the tree."""

import re
from collections.abc import Sequence
from itertools import pairwise

import regex

from corpora.reordering.nodes import Node
from corpora.reordering.sentence import EDGE, ParsedSentence
from corpora.reordering.tokens import Token
from corpora.text import has_letters, splits_a_word
from studies import languages

CLOSED_BY = {
    "(": (")",),
    "[": ("]",),
    "«": ("»",),
    "„": ("“", "”"),
    "“": ("”", '"', "''"),
    '"': ('"', "”", "''"),
    "‘": ("’",),
}
UNTOKENISED = re.compile(r"[^\s.!?…,;:]+(?:[.,:][^\s.!?…,;:]+)*|\S")
# Taggers give the lemma of `American` in lower case, so only its spelling tells.
ENGLISH_PROPER_ADJECTIVE = re.compile(
    r"\w+(?:[iec]an|ese|aeli|aqi)|(?:engl|brit|span|ir|scott|pol|turk|swed|dan|jew)ish"
    r"|french|german|dutch|greek|swiss|roman|arab|muslim|soviet"
)
POINT_OF_TITLE = regex.compile(r"(?<=\b(?:Col|Lt|Sgt|Capt|Maj|Gen|Gov|Sen|Rep|Prof|Dott|On))\. \w")
Span = tuple[int, int]


def read(text: str, tokens: Sequence[Token], language: str) -> ParsedSentence:
    spans, node_of_token = _nodes_of_tokens(text, tokens)
    _link_heads(tokens, node_of_token)
    spans |= _nodes_between(text, list(spans.values()))
    nodes = sorted(spans, key=spans.__getitem__)
    _pair_marks(nodes)
    sentence = ParsedSentence(nodes, language)
    for left, right in pairwise(nodes):
        if spans[left][1] == spans[right][0]:
            _make_cling(sentence, left, right)
    _lower_opening_capitals(sentence)
    return sentence


def _nodes_of_tokens(
    text: str, tokens: Sequence[Token]
) -> tuple[dict[Node, Span], dict[int, Node]]:
    """Each node's span of the text, and the node that each token is part of."""
    spans: dict[Node, Span] = {}
    node_of_token: dict[int, Node] = {}
    last: Node | None = None
    for at, token in sorted(enumerate(tokens), key=lambda numbered: numbered[1].start):
        if token.start < 0 or not text[token.start : token.end].strip():
            continue
        start, end = token.start, token.end
        last_start, last_end = spans[last] if last else (0, 0)
        if last and (start < last_end or (start == last_end and _continues_word(text, start))):
            start, end = last_start, max(end, last_end)
        else:
            last = _analysed(token)
        last.form = text[start:end]
        spans[last], node_of_token[at] = (start, end), last
    return spans, node_of_token


def _continues_word(text: str, offset: int) -> bool:
    """The parser cuts the point off a title that it does not know, such as `Col.`"""
    return splits_a_word(text, offset) or POINT_OF_TITLE.match(text, offset) is not None


def _analysed(token: Token) -> Node:
    features = dict(re.findall(r"([^|=]+)=([^|]*)", token.morphology))
    relation = token.relation.partition(":")[0]
    return Node(token.form, token.lemma, token.category, features, relation)


def _link_heads(tokens: Sequence[Token], node_of_token: dict[int, Node]) -> None:
    """A link that would close a circle is left out."""
    for at, node in node_of_token.items():
        head_at = tokens[at].head
        head = None if head_at is None else node_of_token.get(head_at)
        if head and not node.head and not head.is_under(node):
            node.head = head


def _nodes_between(text: str, covered: list[Span]) -> dict[Node, Span]:
    """Text that no token covers is kept too."""
    return {
        Node(found[0]): found.span()
        for (_, start), (end, _) in pairwise([(0, 0), *covered, (len(text), len(text))])
        for found in UNTOKENISED.finditer(text, start, end)
    }


def _pair_marks(nodes: list[Node]) -> None:
    still_open: list[Node] = []
    for node in nodes:
        if still_open and node.form in CLOSED_BY[still_open[-1].form]:
            opening = still_open.pop()
            opening.partner, node.partner = node, opening
        elif node.form in CLOSED_BY:
            still_open.append(node)


def _make_cling(sentence: ParsedSentence, left: Node, right: Node) -> None:
    """Of two nodes with no space between, it marks the one that would never have a space there."""
    is_elided = has_letters(left.form) and left.key.endswith("'")
    leads_a_word = has_letters(right.form) and (is_elided or not has_letters(left.form))
    if leads_a_word or sentence.is_opening_mark(left):
        left.clings_right = True
    else:
        right.clings_left = True


def _lower_opening_capitals(sentence: ParsedSentence) -> None:
    """So that the first word of a sentence or quotation can be moved like any other."""
    is_opening = True
    for previous, node in pairwise([EDGE, *sentence.nodes]):
        if is_opening and node.form[0].isupper():
            if previous is not EDGE:
                previous.capitalises_next = True
            if not _keeps_capital(node, sentence.language):
                node.form = node.form[0].lower() + node.form[1:]
        # A sentence may open after a mark or a list's number.
        is_opening = is_opening and not any(map(str.isalpha, node.form))
        is_opening |= node.is_stop or sentence.is_opening_mark(node)


def _keeps_capital(node: Node, language: str) -> bool:
    if node.category == "PROPN" or any(map(str.isupper, node.form[1:])):
        return True
    if node.category == "NOUN" and languages.profile(language).capitalises_nouns:
        return True
    if language != languages.ENGLISH:
        return False
    is_proper = node.category == "ADJ" and ENGLISH_PROPER_ADJECTIVE.fullmatch(node.key)
    return bool(is_proper) or node.form == "I"
