"""Deals one person's list of gaps."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class ListedGap(NamedTuple):
    target_id: int
    item_id: int
    variant: str
    sentence_text: str


def deal(
    gaps: Iterable[ListedGap], expected: Mapping[int, int], length: int, chance: random.Random
) -> list[int]:
    """The ids of the targets with the fewest `expected` answers, in a random order.

    No two are of one item or have the same sentence, since one would give the other away.
    Among gaps in equal need, the variants take turns.
    """
    shuffled = list(gaps)
    chance.shuffle(shuffled)
    alike = Counter((gap.item_id, expected.get(gap.target_id, 0)) for gap in shuffled)

    def need(gap: ListedGap) -> tuple[int, int]:
        """An item gets one answer from each person, so one with many gaps to fill cannot wait."""
        answers = expected.get(gap.target_id, 0)
        return -answers, alike[gap.item_id, answers]

    # A pile for each variant, with its neediest gap on top.
    piles: dict[str, list[ListedGap]] = defaultdict(list)
    for gap in sorted(shuffled, key=need):
        piles[gap.variant].append(gap)

    dealt: list[int] = []
    items: set[int] = set()
    texts: set[str] = set()
    of_variant: Counter[str] = Counter()

    def precedence(gap: ListedGap) -> tuple[tuple[int, int], int, float]:
        return need(gap), -of_variant[gap.variant], chance.random()

    while len(dealt) < length and any(piles.values()):
        gap = max((pile[-1] for pile in piles.values() if pile), key=precedence)
        piles[gap.variant].pop()
        if gap.item_id not in items and gap.sentence_text not in texts:
            dealt.append(gap.target_id)
            items.add(gap.item_id)
            texts.add(gap.sentence_text)
            of_variant[gap.variant] += 1
    chance.shuffle(dealt)
    return dealt
