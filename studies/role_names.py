"""Roles as a sentence names them, in the active language."""

from collections.abc import Iterable

from django.utils.text import get_text_list
from django.utils.translation import gettext, gettext_lazy

from studies.models import Role

NAMES = {
    Role.ADMIN: gettext_lazy("admin"),
    Role.ANNOTATOR: gettext_lazy("annotator"),
    Role.RESEARCHER: gettext_lazy("researcher"),
}


def each_of(roles: Iterable[str]) -> list[str]:
    return [str(NAMES[Role(role)]) for role in roles]


def all_of(roles: Iterable[str]) -> str:
    return str(get_text_list(each_of(roles), gettext("and")))


def any_of(roles: Iterable[str]) -> str:
    return str(get_text_list(each_of(roles), gettext("or")))
