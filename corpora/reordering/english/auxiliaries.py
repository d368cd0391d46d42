"""English auxiliaries that stand before their subject, outside questions."""

from itertools import pairwise

from corpora.reordering.clauses import Clause, in_each_clause
from corpora.reordering.codes import Rule
from corpora.reordering.english import conjugation
from corpora.reordering.english.inversions import opening_of
from corpora.reordering.nodes import NOMINAL, Node, words
from corpora.reordering.phrases import Phrase, as_phrase
from corpora.reordering.sentence import ParsedSentence

# A phrase that starts with one of these draws the auxiliary after it.
NEGATIVES = words("never rarely seldom hardly scarcely little not only no nowhere nor neither")
# They stand beside the auxiliary in a canonical sentence. Other phrases go to its end.
MIDDLE_WORDS = words("never rarely seldom hardly scarcely little not no")
CONDITIONAL_AUXILIARIES = words("had should were")


@in_each_clause
def auxiliary_inversion(clause: Clause) -> list[Rule]:
    """`Never did I see it` → `I never saw it`, and `Had I known` → `If I had known`."""
    sentence, auxiliary = clause.sentence, clause.finite
    is_auxiliary = auxiliary.category == "AUX" or auxiliary.lemma in ("do", "have")
    subject = _subject_after(sentence, auxiliary)
    if not is_auxiliary or not subject or sentence.is_question:
        return []
    opening = opening_of(sentence, auxiliary)
    if not opening and auxiliary.key in CONDITIONAL_AUXILIARIES and clause.head.head:
        conjunction = Node("if", "if", "SCONJ", relation="mark", head=clause.head)
        sentence.put_before(auxiliary, [conjunction, *subject.nodes])
        return [Rule.AUXILIARY_INVERSION]
    negative = _negative_phrase(opening)
    if not negative or (clause.subject and clause.subject.first in negative.nodes):
        return []
    verb = next((node for node in sentence.following(subject.last) if node.is_verb), None)
    sentence.put_before(negative.first, subject.nodes)
    if negative.first.key in ("nor", "neither"):
        _replace_nor(sentence, negative.first, subject, auxiliary)
    else:
        _put_negative_back(sentence, negative, auxiliary, verb)
    return [Rule.AUXILIARY_INVERSION]


def _negative_phrase(opening: list[Node]) -> Phrase | None:
    """The `not only` of `now not only`, and all of `at no time`."""
    start = next((at for at, node in enumerate(opening[:2]) if node.key in NEGATIVES), None)
    if start is None:
        return None
    return as_phrase(opening if opening[0].category == "ADP" else opening[start:])


def _put_negative_back(
    sentence: ParsedSentence, negative: Phrase, auxiliary: Node, verb: Node | None
) -> None:
    is_short = negative.first.key in MIDDLE_WORDS and len(negative.nodes) <= 2
    is_in_middle = is_short or negative.first.category == "ADP"
    last = [auxiliary, *sentence.following(auxiliary)][-1]
    sentence.put_after(auxiliary if is_in_middle else last, negative.nodes)
    needs_do = negative.first.key == "not" and negative.last.key != "only"
    if auxiliary.lemma == "do" and verb and not needs_do:
        verb.form = conjugation.in_tense_of(auxiliary, verb.key)
        sentence.drop(auxiliary)


def _subject_after(sentence: ParsedSentence, auxiliary: Node) -> Phrase | None:
    rest = sentence.following(auxiliary)
    if rest and rest[0].category == "PRON" and not rest[0].has("Poss", "Yes"):
        return as_phrase(rest[:1])
    head = next((node for node in rest if node.relation == "nsubj" or node.is_finite), None)
    if not head or head.is_finite:
        return _determined_noun(rest)
    subject = as_phrase([node for node in rest if node.is_under(head)])
    is_whole = subject is not None and subject.nodes == rest[: len(subject.nodes)]
    return subject if is_whole else None


def _determined_noun(nodes: list[Node]) -> Phrase | None:
    """The `these people` of `these people rude`, where the parser has found no subject."""
    if not nodes or nodes[0].category != "DET":
        return None
    for at, (node, following) in enumerate(pairwise(nodes), 1):
        if node.category in NOMINAL and following.category not in NOMINAL:
            return as_phrase(nodes[:at])
    return None


def _replace_nor(sentence: ParsedSentence, nor: Node, subject: Phrase, auxiliary: Node) -> None:
    """`Nor did he call` → `He did not call either`."""
    follows_clause = sentence.previous(subject.first).is_comma
    if follows_clause:
        sentence.put_before(subject.first, [Node("and", "and", "CCONJ", head=auxiliary)])
    nor.form = "not"
    sentence.put_after(auxiliary, [nor])
    last = [nor, *sentence.following(nor)][-1]
    sentence.put_after(last, [Node("either", "either", "ADV", head=auxiliary)])
