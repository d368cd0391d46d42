"""Who may see what: the one rule behind pages and the API."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.functional import lazy
from django.utils.translation import gettext, gettext_lazy

from studies import role_names
from studies.models import Membership, Role, User

View = Callable[..., HttpResponseBase]

ANY_ROLE = tuple(Role)
SEES_RESULTS = (Role.ADMIN, Role.RESEARCHER)
# Its people, sentences, settings, archive and deletion.
MANAGES_STUDY = (Role.ADMIN,)


def signed_in(request: Any) -> User:
    user: User = request.user
    return user


def require(member: Membership, roles: Collection[Role]) -> None:
    if not set(roles) & set(member.roles):
        # Worded later, since the error page chooses its own language.
        raise PermissionDenied(lazy(_why_denied, str)(roles))


def _why_denied(roles: Collection[Role]) -> str:
    message = gettext("This needs the %(roles)s role in this study.")
    return message % {"roles": role_names.any_of(roles)}


def memberships(user: User) -> QuerySet[Membership]:
    return Membership.objects.active().filter(user=user).select_related("study")


def membership(user: User, study_id: int, roles: Collection[Role] = ANY_ROLE) -> Membership:
    """404 for anyone outside the study, 403 for a member with none of `roles`."""
    member = get_object_or_404(memberships(user), study_id=study_id)
    require(member, roles)
    return member


def require_owner(user: User) -> None:
    if not user.is_owner:
        raise PermissionDenied(gettext_lazy("Only the site's owner can do this."))


def study_page(*roles: Role, post: Collection[Role] = ()) -> Callable[[View], View]:
    """Guards `view(request, member, ...)` at a URL with `study_id`. `post` says who may write."""

    def guard(view: View) -> View:
        @login_required
        @wraps(view)
        def guarded(request: HttpRequest, study_id: int, **parts: Any) -> HttpResponseBase:
            needed = post if post and request.method not in ("GET", "HEAD") else roles
            member = membership(signed_in(request), study_id, needed)
            request.member = member  # type: ignore[attr-defined]
            return view(request, member, **parts)

        return guarded

    return guard


def owner_page(view: View) -> View:
    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        require_owner(signed_in(request))
        return view(request, **parts)

    return guarded
