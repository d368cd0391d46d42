"""Which targets a plan's budget leaves out. The queue and the reports both ask here.

The draw never looks at predictions, so hits and misses are left out alike.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Plan
from annotation.queue.sample import seeded
from corpora.models import Item, Target
from corpora.text import fold
from studies.models import Study


def left_out(study: Study, targets: QuerySet[Target]) -> set[int]:
    """The ids of the current targets outside the budget, in the items that these targets are of."""
    plan = Plan.of(study.pk)
    if not plan.has_budget:
        return set()
    items = targets.values("sentence__item")
    in_those_items = Target.objects.current().filter(sentence__item__in=items)
    targets_by_item = defaultdict(list)
    for target in in_those_items.values_list(
        *("pk", "word", "alignment", "sentence_set", "sentence__item", "sentence__item__draw"),
        named=True,
    ):
        targets_by_item[target.sentence__item].append(target)

    chosen_items = set(targets_by_item)
    if plan.item_budget:
        set_ids = {of_item[0].sentence_set for of_item in targets_by_item.values()}
        chosen_items = {pk for set_id in set_ids for pk in _first_items(set_id, plan.item_budget)}
    outside: set[int] = set()
    for item_id, of_item in targets_by_item.items():
        if item_id not in chosen_items:
            outside.update(target.pk for target in of_item)
        elif plan.word_percent < 100:
            outside.update(_of_words_not_drawn(study, of_item, plan.word_percent))
    return outside


def describe(study: Study) -> list[str]:
    """Sentences for the Progress page and for a report's methods. None if there is no budget."""
    plan, sentences = Plan.of(study.pk), []
    if plan.item_budget:
        sentences.append(
            f"Grading has a budget: in each set, only the first {plan.item_budget:,} of the items, "
            f"in a random order that is stratified by domain (seed {study.seed})."
        )
    if plan.word_percent < 100:
        sentences.append(
            f"Grading covers a random {plan.word_percent}% of each item's masked words "
            f"(seed {study.seed}), each with the same chance, and an aligned word in all its "
            "variants or in none. A sentence's sums and counts of targets are of those words."
        )
    if sentences:
        sentences.append("Targets that were not drawn count for nothing, even if they are hits.")
    return sentences


def _first_items(set_id: int, count: int) -> QuerySet[Any, int]:
    masked = Target.objects.current().filter(sentence__item=OuterRef("pk"))
    items = Item.objects.filter(Exists(masked), sentence_set=set_id)
    return items.order_by("draw", "position").values_list("pk", flat=True)[:count]


def _of_words_not_drawn(study: Study, of_item: list[Any], percent: int) -> Iterator[int]:
    """A share of 2.4 words is two or three, by chance, so that short items are not favoured.

    A higher `percent` keeps every word that a lower one drew.
    """
    targets_by_word = defaultdict(list)
    for target in of_item:
        targets_by_word[target.alignment].append(target)
    draw = of_item[0].sentence__item__draw

    def place_in_draw(alignment: int) -> float:
        # Each word draws for itself, so masking one more leaves the others in their order.
        spelling = min(fold(target.word) for target in targets_by_word[alignment])
        return seeded(study, "budget", draw, alignment, spelling).random()

    share = len(targets_by_word) * percent / 100
    drawn_count = int(share + seeded(study, "rounding", draw).random())
    for alignment in sorted(targets_by_word, key=place_in_draw)[drawn_count:]:
        yield from (target.pk for target in targets_by_word[alignment])
