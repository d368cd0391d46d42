"""How far the grading is. Every page, report and endpoint takes its counts from here.

They are all of targets. One that a second run brings back, on a second card, counts once.
"""

import math
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from typing import Any

from django.db.models import Avg, Count, F, IntegerField, Max, Q, QuerySet, Sum
from django.db.models.functions import Greatest, Least

from annotation.models import Card, Case, Judgement, LeftOut
from annotation.queue import assigning, fast_sql, prepared, team
from studies.models import Membership, Study

State = Card.State
RECENT = 50
# Of cards.
TARGET_COUNT = Count("case", distinct=True)


@dataclass(frozen=True)
class Overview:
    """Targets that need people, those that have all their judgements, and the member's own."""

    total: int
    done: int
    own: int


@dataclass(frozen=True)
class Forecast:
    # A target that waits for two annotators is two gradings.
    gradings: int
    # The team's mean. None until someone has graded on the screen.
    seconds_each: float | None

    @property
    def hours(self) -> float | None:
        """Of work, however many people share it."""
        if self.seconds_each is None:
            return None
        return self.gradings * self.seconds_each / 3600

    @property
    def minutes(self) -> int:
        return math.ceil(60 * (self.hours or 0))


@dataclass(frozen=True)
class Own:
    done: int
    # What the member holds, and all that they could still be given.
    left: int
    seconds_each: float | None


@dataclass(frozen=True)
class AnnotatorProgress:
    member: Membership
    is_left_out: bool
    saved: int
    imported: int
    skipped: int
    held: int
    seconds_each: float | None
    last_saved_at: datetime | None


def overview(member: Membership) -> Overview:
    total, done = graded_targets(member.study_id)
    return Overview(total, done, own=_graded_by(member))


def graded_targets(study_id: int, times: int | None = None) -> tuple[int, int]:
    """How many targets need people, and how many are graded: `times` times, or else fully."""
    if times:
        counts = prepared.rows(_graded_so_often, study_id, times)
    else:
        counts = prepared.rows(_fully_graded, study_id, _graders(study_id))
    return counts[0] if counts else (0, 0)


def _graded_so_often(study_id: int, times: int | Least) -> QuerySet[Any, Any]:
    live = Case.objects.filter(study=study_id, is_live=True).values("study")
    is_graded = Q(is_ruled=True) | Q(judged__gte=times)
    counted = live.annotate(total=Count("*"), done=Count("wanted", filter=is_graded))
    return counted.values_list("total", "done")


def _fully_graded(study_id: int, graders: int) -> QuerySet[Any, Any]:
    return _graded_so_often(study_id, _awaited(graders))


def forecast(study_id: int) -> Forecast:
    unruled = Case.objects.filter(study=study_id, is_live=True, is_ruled=False)
    lacking = Greatest(_awaited(_graders(study_id)) - F("judged"), 0, output_field=IntegerField())
    gradings = unruled.aggregate(count=Sum(lacking, default=0))["count"]
    timed = Card.objects.filter(
        member__in=team.everyone(study_id).filter(left_out=None), state=State.SAVED, seconds__gt=0
    )
    return Forecast(gradings, timed.aggregate(pace=Avg("seconds"))["pace"])


def _graders(study_id: int) -> int:
    return max(1, len(prepared.column(_ids_waited_for, study_id)))


def _ids_waited_for(study_id: int) -> QuerySet[Any, Any]:
    return team.waited_for(study_id).values_list("pk")


def _awaited(graders: int) -> Least:
    """How many annotators a case waits for: no more than have begun to grade."""
    return Least("wanted", graders, output_field=IntegerField())


def _graded_by(member: Membership) -> int:
    return sum(prepared.column(_graded_count, member.pk))


def _graded_count(member_id: int) -> QuerySet[Any, Any]:
    saved = Card.objects.filter(member=member_id, state=State.SAVED)
    return saved.values("member").annotate(count=TARGET_COUNT).values_list("count")


def own(member: Membership) -> Own:
    times = prepared.column(_recent_seconds, member.pk)
    left = len(fast_sql.held_ids(member))
    if team.is_given_work(member):
        left += sum(prepared.column(_open_count, member.study_id, member.number))
    return Own(_graded_by(member), left, fmean(times) if times else None)


def _recent_seconds(member_id: int) -> QuerySet[Any, Any]:
    timed = Card.objects.filter(member=member_id, state=State.SAVED, seconds__gt=0)
    return timed.order_by("-saved_at").values_list("seconds")[:RECENT]


def _open_count(study_id: int, member_number: int) -> QuerySet[Any, Any]:
    cases = assigning.open_to(study_id, member_number)
    return cases.values("study").annotate(count=Count("*")).values_list("count")


def annotators(study: Study) -> list[AnnotatorProgress]:
    """Everyone who grades or has graded."""
    members = list(study.members.all())
    left_out = set(LeftOut.objects.filter(member__study=study).values_list("member", flat=True))
    work = Card.objects.filter(member__in=members).values_list("member", "state")
    totals = {
        (member_id, state): figures
        for member_id, state, *figures in work.annotate(
            count=TARGET_COUNT, pace=Avg("seconds", filter=Q(seconds__gt=0)), last=Max("saved_at")
        )
    }
    from_files = Judgement.objects.filter(grade_import__study=study).values_list("member")
    imported = dict(from_files.annotate(count=Count("target", distinct=True)))
    found = []
    for member in members:
        no_cards = [0, None, None]
        saved, pace, last = totals.get((member.pk, State.SAVED.value), no_cards)
        skipped, _, _ = totals.get((member.pk, State.SKIPPED.value), no_cards)
        held, _, _ = totals.get((member.pk, State.HELD.value), no_cards)
        is_left_out = member.pk in left_out
        has_graded = saved or skipped or member.pk in imported
        if has_graded or is_left_out or (member.is_annotator and not member.removed_at):
            counts = saved, imported.get(member.pk, 0), skipped, held
            found.append(AnnotatorProgress(member, is_left_out, *counts, pace, last))
    return found
