"""How far a collection is, gap by gap and person by person."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from cloze.collecting.lists import ListedGap
from cloze.models import Answer, Collection, Participant

# After this long in silence, a person is taken to have left, and their gaps go to others too.
PATIENCE = timedelta(minutes=15)


def left_before() -> datetime:
    """Whoever was last seen before this has left."""
    return timezone.now() - PATIENCE


def current_gaps(collection: Collection) -> list[ListedGap]:
    """The chosen ones, without any that were since edited or unmasked."""
    chosen = collection.chosen_gaps.filter(target__retired_at=None)
    rows = chosen.values_list(
        "target", "target__sentence__item", "target__sentence__variant", "target__sentence__text"
    )
    return [ListedGap._make(row) for row in rows]


def answers_by_gap(collection: Collection) -> Counter[int]:
    """Blanks included, or a gap that nobody can fill would be asked for ever."""
    answers = Answer.objects.counted().filter(group=collection.group_id)
    by_gap = answers.values("target").annotate(given=Count("*"))
    return Counter({row["target"]: row["given"] for row in by_gap})


def promised_by_gap(collection: Collection) -> Counter[int]:
    """The answers still to come from those who are at work."""
    at_work = collection.seats.filter(
        seen_at__gt=left_before(),
        attendance__finished_at=None,
        attendance__participant__is_excluded=False,
    )
    promised: Counter[int] = Counter()
    for target_ids, position in at_work.values_list("target_ids", "position"):
        promised.update(target_ids[position:])
    return promised


@dataclass(frozen=True)
class CollectionProgress:
    gaps: int
    full_gaps: int
    fewest_answers: int
    # Those beyond what a gap wants are not among these.
    answers: int
    answers_wanted: int
    participants: int
    finished: int
    excluded: int
    # The least number of people who must still finish a list.
    people_needed: int


def progress_of(collection: Collection) -> CollectionProgress:
    gaps, given = current_gaps(collection), answers_by_gap(collection)
    wanted = collection.answers_per_gap
    lacking = {gap: max(0, wanted - given[gap.target_id]) for gap in gaps}
    lacking_by_item: Counter[int] = Counter()
    for gap, count in lacking.items():
        lacking_by_item[gap.item_id] += count
    whole_lists = math.ceil(lacking_by_item.total() / collection.gaps_per_person)
    people = collection.group.participants
    return CollectionProgress(
        gaps=len(gaps),
        full_gaps=list(lacking.values()).count(0),
        fewest_answers=min((given[gap.target_id] for gap in gaps), default=0),
        answers=wanted * len(gaps) - lacking_by_item.total(),
        answers_wanted=wanted * len(gaps),
        participants=people.count(),
        finished=people.filter(attendance__finished_at__isnull=False).count(),
        excluded=people.filter(is_excluded=True).count(),
        # Each person gives an item one answer at most.
        people_needed=max([whole_lists, *lacking_by_item.values()]),
    )


def participants_of(collection: Collection, search: str = "") -> QuerySet[Participant]:
    """For admins only, since each has its `recruiter_id`. `search` is that id or a pseudonym."""
    # A join would count everyone's answers to show one page of people.
    own_answers = Answer.objects.filter(participant=OuterRef("pk")).values("participant")
    own_count = own_answers.annotate(given=Count("*")).values("given")
    people = collection.group.participants.annotate(
        recruiter_id=F("attendance__seat__recruiter_id"),
        consented_at=F("attendance__consented_at"),
        finished_at=F("attendance__finished_at"),
        time_taken=F("attendance__finished_at") - F("attendance__consented_at"),
        seen_at=F("attendance__seat__seen_at"),
        answer_count=Coalesce(Subquery(own_count), 0),
    ).order_by("number")
    if not search:
        return people
    wanted = Q(recruiter_id=search.lower())
    number = search.upper().removeprefix("P")
    if number.isdecimal():
        wanted |= Q(number=int(number))
    return people.filter(wanted)


def answers_of(participant: Participant) -> QuerySet[Answer]:
    return participant.answers.select_related("target__sentence").order_by("pk")
