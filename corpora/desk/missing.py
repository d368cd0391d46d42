"""Which items lack which variant. One whose text has been accepted no longer does."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Count, Exists, OuterRef, QuerySet

from corpora import browsing, configuring
from corpora.designs import CANONICAL, NON_CANONICAL, SENTENCE, Design
from corpora.models import Acceptance, Item, Sentence, SentenceSet
from corpora.models.desk import AcceptanceQuerySet
from studies.errors import Conflict, Refusal


def acceptances(sentence_set: SentenceSet) -> AcceptanceQuerySet:
    return Acceptance.objects.filter(item__sentence_set=sentence_set).order_by("pk")


def counts(sentence_set: SentenceSet) -> dict[str, int]:
    """How many items lack each variant."""
    return _counts([sentence_set])[sentence_set]


def totals(sets: Sequence[SentenceSet]) -> dict[SentenceSet, int]:
    """How many sentences the desk has to offer in each set, in two queries for all of them."""
    open_sets = [each for each in sets if each.design.others and not each.archived_at]
    found = {each: sum(lacking.values()) for each, lacking in _counts(open_sets).items()}
    return dict.fromkeys(sets, 0) | found


def _counts(sets: Sequence[SentenceSet]) -> dict[SentenceSet, dict[str, int]]:
    stored = Sentence.objects.filter(retired_at=None)
    accepted = Acceptance.objects.waiting().filter(replaces="", item__retired_at=None)
    written: Counter[tuple[int, str]] = Counter()
    for rows in (stored, accepted):
        groups = rows.filter(item__sentence_set__in=sets).values_list(
            "item__sentence_set", "variant"
        )
        for set_id, variant, count in groups.annotate(Count("pk")):
            written[set_id, variant] += count
    return {
        each: {
            name: max(each.item_count - written[each.pk, name], 0) for name in each.design.variants
        }
        for each in sets
    }


def usual_variant(design: Design, lacking: dict[str, int]) -> str:
    """The one that the desk opens at: canonical or the baseline, unless only others are missing."""
    by_preference = [CANONICAL, design.baseline, *design.variants]
    in_design = [variant for variant in by_preference if variant in design.variants]
    return next((variant for variant in in_design if lacking[variant]), in_design[0])


def check_variant(design: Design, variant: str) -> None:
    if variant not in design.variants:
        raise Refusal(f"The set has no variant “{variant[:40]}”.")


def items(sentence_set: SentenceSet, variant: str) -> QuerySet[Item]:
    """In the set's order."""
    check_variant(sentence_set.design, variant)
    stored = Sentence.objects.filter(item=OuterRef("pk"), variant=variant, retired_at=None)
    accepted = Acceptance.objects.waiting().filter(item=OuterRef("pk"), variant=variant)
    return browsing.search(sentence_set).filter(~Exists(stored), ~Exists(accepted))


def add_second_variant(sentence_set: SentenceSet, variant: str) -> None:
    """Makes pairs of a set of single sentences, each lacking `canonical` or `non_canonical`."""
    before = sentence_set.design
    if variant in before.variants:
        return
    if before.others:
        raise Conflict("The set has several variants already. Add another in its settings.")
    own_name = before.baseline
    if own_name == SENTENCE:
        own_name = NON_CANONICAL if variant == CANONICAL else CANONICAL
    design = Design.of([own_name, variant])
    configuring.change_design(sentence_set, design, {before.baseline: own_name}, seen=before)
