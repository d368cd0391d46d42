"""Accounts, and the one-time links that create them and let people back in."""

import logging
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from axes.utils import reset as lift_lockout
from django.contrib.auth import login
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from studies import members, tokens
from studies.errors import Refusal
from studies.models import Link, Membership, Role, Study, User

log = logging.getLogger("lacuna.accounts")

LIFETIMES = {
    Link.Kind.OWNER: timedelta(days=1),
    Link.Kind.INVITATION: timedelta(days=7),
    Link.Kind.RESET: timedelta(days=1),
}


class DeadLink(Refusal):
    status = 410

    def __init__(self) -> None:
        super().__init__(gettext("This link has expired or was already used. Ask for a new one."))


def attempted_username(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """The name that failed sign-ins count against, however it was capitalised."""
    return User.normalize_username((credentials or request.POST).get("username") or "")


def sign_in(request: HttpRequest, user: User) -> None:
    """For someone who has proved who they are by other means than the sign-in form."""
    login(request, user, "django.contrib.auth.backends.ModelBackend")


def _issue(kind: Link.Kind, **fields: Any) -> tuple[Link, str]:
    token = tokens.new_token()
    expires_at = timezone.now() + LIFETIMES[kind]
    link = Link.objects.create(
        kind=kind, digest=tokens.digest(token), expires_at=expires_at, **fields
    )
    return link, reverse("studies:link", args=[token])


def open_links() -> QuerySet[Link]:
    return Link.objects.filter(used_at=None, expires_at__gt=timezone.now()).exclude(
        study__deleted_at__isnull=False
    )


def invitations(study: Study) -> QuerySet[Link]:
    return open_links().filter(study=study).select_related("member").order_by("pk")


def resets() -> QuerySet[Link]:
    log_entries = Link.objects.filter(kind=Link.Kind.RESET).order_by("-pk")
    return log_entries.select_related("account", "issued_by")


def find_link(token: str) -> Link:
    if link := open_links().filter(digest=tokens.digest(token)).first():
        return link
    raise DeadLink


@transaction.atomic
def owner_link() -> str:
    """The path that creates the site's owner. Earlier ones stop working."""
    Link.objects.filter(kind=Link.Kind.OWNER).delete()
    return _issue(Link.Kind.OWNER)[1]


def invite(
    admin: Membership, roles: Collection[str], note: str = "", member_id: int | None = None
) -> tuple[Link, str]:
    if member_id and not members.without_account(admin.study).filter(pk=member_id).exists():
        raise Refusal("Only the work of a member who came with an archive can be taken up.")
    return _issue(
        Link.Kind.INVITATION,
        study=admin.study,
        roles=[role for role in Role.values if role in roles],
        note=note,
        member_id=member_id,
        issued_by=admin.user,
    )


@transaction.atomic
def reset_password(account: User, issued_by: User | None) -> tuple[Link, str]:
    """Ends the account's password, sign-ins and tokens. The link sets a new password."""
    if account == issued_by:
        raise Refusal("Change your own password on your account page.")
    account.set_unusable_password()
    account.save(update_fields=["password"])
    account.tokens.all().delete()
    open_links().filter(account=account).update(expires_at=timezone.now())
    log.info("Password reset for %s issued by %s", account, issued_by or "the command line")
    return _issue(Link.Kind.RESET, account=account, issued_by=issued_by)


@transaction.atomic
def use_link(link: Link, user: User) -> None:
    """Saves `user`, who may be new or have a new password, and gives them what the link grants."""
    if link.study_id:
        Study.touch(link.study_id)
    if not open_links().filter(pk=link.pk).update(used_at=timezone.now()):
        raise DeadLink
    user.is_owner |= link.kind == Link.Kind.OWNER
    if User.objects.filter(username=user.username).exclude(pk=user.pk).exists():
        raise Refusal(gettext("Someone has just taken that username. Go back and choose another."))
    user.save()
    lift_lockout(username=user.username)
    if link.study and link.study.members.filter(user=user, removed_at__gte=link.issued_at).exists():
        raise Refusal(
            gettext("This link was made before you were removed from the study. Ask for a new one.")
        )
    if link.member:
        members.take_up(link.member, user)
    if link.study:
        members.join(link.study, user, link.roles)
    if link.kind == Link.Kind.OWNER:
        for study in Study.objects.filter(is_starter=True, members=None):
            members.join(study, user, Role.values)
