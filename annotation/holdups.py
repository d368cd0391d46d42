"""Why some targets have no grade yet."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotation.models import Card, Case, Purpose
from annotation.models.queue import OPEN, SKIPPED
from annotation.queue import prepared, team


@dataclass(frozen=True)
class Holdups:
    # No annotator is left to grade one of them.
    needs_admin: bool
    # The names of those who have one of them in hand.
    holders: list[str]
    # One of them is free for any annotator to take.
    needs_annotator: bool


def of_targets(study_id: int, target_ids: Collection[int]) -> Holdups:
    # A study has few targets that are skipped or in hand, so it is quickest to read them all.
    wanted = set(target_ids)
    skipped = prepared.column(_skipped_targets, study_id)
    in_hand = prepared.rows(_targets_in_hand, study_id)
    free = Case.objects.filter(OPEN, target__in=wanted, judged=0, taken=0)
    return Holdups(
        needs_admin=not wanted.isdisjoint(skipped),
        holders=sorted({name for target_id, name in in_hand if target_id in wanted}),
        needs_annotator=free.exists(),
    )


def _skipped_targets(study_id: int) -> QuerySet[Any, Any]:
    return Case.objects.filter(SKIPPED, study=study_id, judged=0).values_list("target")


def _targets_in_hand(study_id: int) -> QuerySet[Any, Any]:
    held = Card.objects.filter(member__in=team.everyone(study_id), state=Card.State.HELD)
    ungraded = held.filter(purpose=Purpose.GRADING, case__judged=0)
    return ungraded.values_list("case__target", "member__name")
