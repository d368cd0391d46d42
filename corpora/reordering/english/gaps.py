"""Where an English clause lacks the object that was taken out of it."""

from corpora.reordering.clauses import Clause
from corpora.reordering.nodes import Node


def gap_after(clause: Clause, rest: list[Node]) -> Node:
    """The word before the gap: a stranded preposition, or else the verb.

    `rest` is what the clause has after its verbs.
    """
    for node, following in zip(rest, [*rest[1:], None], strict=False):
        if node.is_punctuation or node.is_finite:
            break
        is_last = following is None or following.is_punctuation or following.category == "ADP"
        if node.category == "ADP" and is_last:
            return node
    has_recipient = bool(rest) and rest[0].category == "PRON" and rest[0].has("Case", "Acc")
    return rest[0] if has_recipient else clause.last_verb
