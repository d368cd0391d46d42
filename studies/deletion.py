"""Deleting a study hides it at once, and erases it after 30 days."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from studies.errors import Refusal
from studies.models import Study, User


def _cut_off() -> datetime:
    return timezone.now() - Study.RESTORABLE_FOR


@transaction.atomic
def delete(study: Study, typed_name: str) -> None:
    if typed_name.split() != study.name.split():
        raise Refusal(f"To delete this study, type its name exactly: {study.name}")
    Study.touch(study.pk)
    Study.objects.filter(pk=study.pk).update(deleted_at=timezone.now())


def restorable(user: User) -> QuerySet[Study]:
    return Study.objects.filter(
        deleted_at__gt=_cut_off(),
        members__user=user,
        members__is_admin=True,
        members__removed_at=None,
    ).order_by("-deleted_at")


def restore(user: User, study_id: int) -> Study:
    study = get_object_or_404(restorable(user), pk=study_id)
    study.deleted_at = None
    study.save(update_fields=["deleted_at"])
    return study


def expired() -> QuerySet[Study]:
    return Study.objects.filter(deleted_at__lte=_cut_off())
