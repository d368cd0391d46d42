"""Every change, with who made it and when."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Change
from corpora import bulk
from studies.models import Membership, Study

# Kind, subject, before and after.
Entry = tuple[Change.Kind, str, object, object]


def record(member: Membership, entries: Iterable[Entry], target_id: int | None = None) -> None:
    """Passes over entries that change nothing."""
    context = (member.study_id, member.pk, target_id, timezone.now())
    bulk.insert(
        Change,
        ["study_id", "member_id", "target_id", "at", "kind", "subject", "before", "after"],
        (
            (*context, kind, subject, _text(before), _text(after))
            for kind, subject, before, after in entries
            if before != after
        ),
    )


def changes(study: Study, member: int | None = None, target: int | None = None) -> QuerySet[Change]:
    """Newest first."""
    filters = {name: pk for name, pk in (("member", member), ("target", target)) if pk}
    found = Change.objects.filter(study=study, **filters)
    return found.prefetch_related("member", "target").order_by("-at", "-pk")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
