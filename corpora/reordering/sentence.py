"""A sentence while it is being rearranged."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpora.reordering.nodes import Node

# What stands for the word before the first, and after the last. It counts as a stop.
EDGE = Node("", category="PUNCT")


@dataclass
class ParsedSentence:
    nodes: list[Node]
    language: str

    def place(self, node: Node) -> int:
        return self.nodes.index(node)

    def previous(self, node: Node) -> Node:
        return self.nodes[self.place(node) - 1] if node in self.nodes[1:] else EDGE

    def next(self, node: Node) -> Node:
        return self.nodes[self.place(node) + 1] if node in self.nodes[:-1] else EDGE

    def span(self, first: Node, last: Node) -> list[Node]:
        return self.nodes[self.place(first) : self.place(last) + 1]

    def between(self, left: Node, right: Node) -> list[Node]:
        return self.span(left, right)[1:-1]

    def dependents(self, head: Node, *relations: str) -> list[Node]:
        return [node for node in self.nodes if node.head is head and node.relation in relations]

    def is_opening_mark(self, node: Node) -> bool:
        return node.partner is not None and self.place(node) < self.place(node.partner)

    def leading_up_to(self, node: Node) -> list[Node]:
        """What comes before it, back to a stop or to the bracket or quotation mark around it."""
        return _until_boundary(self.nodes[: self.place(node)][::-1])[::-1]

    def following(self, node: Node) -> list[Node]:
        """What comes after it, up to a stop or to the bracket or quotation mark around it."""
        return _until_boundary(self.nodes[self.place(node) + 1 :])

    @property
    def is_question(self) -> bool:
        return any("?" in node.form for node in self.nodes[-2:])

    def put_after(self, anchor: Node, moved: Sequence[Node]) -> None:
        self._put(anchor, moved, offset=1)

    def put_before(self, anchor: Node, moved: Sequence[Node]) -> None:
        self._put(anchor, moved, offset=0)

    def _put(self, anchor: Node, moved: Sequence[Node], offset: int) -> None:
        if anchor not in moved:
            self.nodes = [node for node in self.nodes if node not in moved]
            at = self.place(anchor) + offset
            self.nodes[at:at] = moved

    def drop(self, *dropped: Node) -> None:
        for gone in dropped:
            self.nodes = [node for node in self.nodes if node is not gone]
            for node in self.nodes:
                if node.head is gone:
                    node.head = gone.head

    def drop_if_comma(self, node: Node) -> None:
        if node.is_comma:
            self.drop(node)

    def attach(self, phrase: Sequence[Node], head: Node, relation: str) -> None:
        """Makes the phrase depend on `head`, which takes its place if it was above `head`."""
        if head in phrase:
            return
        above = [node for node in head.ancestors() if node in phrase]
        if above:
            head.head, head.relation = above[-1].head, above[-1].relation
            for node in self.nodes:
                if node.head is above[-1] and node not in phrase:
                    node.head = head
        for node in phrase:
            if node.head not in phrase:
                node.head, node.relation = head, relation


def _until_boundary(nodes: list[Node]) -> list[Node]:
    """A pair of brackets or quotation marks is passed over whole."""
    awaited = None
    for at, node in enumerate(nodes):
        if awaited:
            awaited = None if node is awaited else awaited
        elif node.partner and node.partner in nodes[at:]:
            awaited = node.partner
        elif node.partner or node.is_stop:
            return nodes[:at]
    return nodes
