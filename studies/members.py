"""Studies and who belongs to them."""

from collections.abc import Collection, Mapping

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from studies import access, languages, resources
from studies.errors import Conflict, Refusal
from studies.models import Link, Membership, Role, Study, User
from studies.signals import member_replaced, members_changed


def may_create_studies(user: User) -> bool:
    return user.is_owner or user.memberships.filter(is_admin=True, removed_at=None).exists()


def require_may_create_studies(user: User) -> None:
    if not may_create_studies(user):
        raise PermissionDenied(
            gettext_lazy("Only the site's owner and the admins of a study can add a study.")
        )


@transaction.atomic
def create_study(creator: User | None, name: str, language: str, pipeline: str = "") -> Study:
    """`language` is a name or a code."""
    language = languages.find(language)
    pipeline = resources.choose_if_any(resources.PIPELINE, language, pipeline)
    study = Study.objects.create(name=name, language=language, pipeline=pipeline)
    if creator:
        join(study, creator, Role.values)
    return study


@transaction.atomic
def update_study(study: Study, seen: Mapping[str, str] | None = None, **wanted: str) -> None:
    """Sets the name or the pipeline. `seen` has the values that the person was looking at."""
    Study.touch(study.pk)
    study.refresh_from_db()
    changes = {}
    for field, value in wanted.items():
        current = getattr(study, field)
        shown = seen.get(field, current) if seen else current
        if value in (shown, current):
            continue
        if shown != current:
            raise Conflict(
                f"Someone has just changed the {field} to “{current}”, so nothing was saved. "
                "Save again to replace it with yours."
            )
        changes[field] = value
    if "pipeline" in changes:
        resources.choose(resources.PIPELINE, study.language, changes["pipeline"])
    Study.objects.filter(pk=study.pk).update(**changes)
    study.refresh_from_db()


@transaction.atomic
def join(study: Study, user: User, roles: Collection[str]) -> Membership:
    """Adds roles to those that the user has. A removed member comes back to their own work."""
    Study.touch(study.pk)
    newcomer = {"name": user.username, "number": _next_number(study)}
    member, _ = study.members.get_or_create(user=user, defaults=newcomer)
    kept = [] if member.removed_at else member.roles
    member.removed_at = None
    _save_roles(member, [*kept, *roles])
    return member


def add_rater(study: Study, name: str) -> Membership:
    """A member with no account, whose grades came in a file. Callers hold the study's lock."""
    return study.members.create(name=name, number=_next_number(study), is_annotator=True)


def _next_number(study: Study) -> int:
    """Undoing an import of grades deletes its raters, so the numbers may have gaps."""
    highest: int = study.members.aggregate(highest=Max("number", default=0))["highest"]
    return highest + 1


def without_account(study: Study) -> QuerySet[Membership]:
    return study.members.filter(user=None)


@transaction.atomic
def take_up(member: Membership, user: User) -> None:
    """The user goes on as a member who has no account, with the roles that they have now."""
    Study.touch(member.study_id)
    if not without_account(member.study).filter(pk=member.pk).exists():
        message = gettext("Someone has already taken up the work of %(name)s.")
        raise Refusal(message % {"name": member.name})
    earlier = member.study.members.filter(user=user).first()
    roles = earlier.roles if earlier and not earlier.removed_at else []
    if earlier:
        member_replaced.send(Membership, member=earlier)
        member.has_seen_results |= earlier.has_seen_results
        earlier.user, earlier.removed_at = None, timezone.now()
        earlier.save()
    Link.objects.filter(member=member, used_at=None).delete()
    member.user, member.name, member.removed_at = user, user.username, None
    _save_roles(member, roles)


@transaction.atomic
def set_roles(
    member: Membership, roles: Collection[str], seen_roles: Collection[str] | None = None
) -> None:
    """Given the roles that the admin was looking at, it changes only those that differ."""
    Study.touch(member.study_id)
    member.refresh_from_db()
    if member.removed_at:
        raise Conflict(f"{member.name} has been removed. A new invitation brings them back.")
    if seen_roles is not None:
        given = set(roles) - set(seen_roles)
        taken_away = set(seen_roles) - set(roles)
        roles = (set(member.roles) | given) - taken_away
    if not set(roles) & set(Role):
        raise Refusal("A member needs at least one role. To end their access, remove them.")
    _save_roles(member, roles)
    _keep_an_admin(member)


@transaction.atomic
def remove(member: Membership) -> int:
    """Ends the member's access at once. Their judgements stay.

    Any open invitation may be in their hands, and would let them in under a new name. So all are
    revoked. Returns how many.
    """
    Study.touch(member.study_id)
    member.refresh_from_db()
    if member.removed_at:
        return 0
    member.removed_at = timezone.now()
    open_invitations = member.study.links.filter(used_at=None, expires_at__gt=member.removed_at)
    revoked, _ = open_invitations.delete()
    _save_roles(member, member.roles)
    _keep_an_admin(member)
    return revoked


def _save_roles(member: Membership, roles: Collection[str]) -> None:
    for role in Role:
        setattr(member, f"is_{role}", role in roles)
    member.has_seen_results |= any(role in roles for role in access.SEES_RESULTS)
    member.save()
    if member.removed_at or not member.is_admin:
        # Or a former admin could let themselves back in.
        Link.objects.filter(study=member.study_id, issued_by=member.user_id, used_at=None).delete()
    members_changed.send(Membership, member=member)


def _keep_an_admin(member: Membership) -> None:
    if not Membership.objects.active().filter(study=member.study_id, is_admin=True).exists():
        raise Refusal("A study needs an admin. Make someone else an admin first.")
