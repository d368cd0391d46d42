"""The pages for an address that is not there, or not open to whoever asks."""

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from studies import translating


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    _choose_language(request)
    return defaults.permission_denied(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    _choose_language(request)
    return defaults.page_not_found(request, exception)


def _choose_language(request: HttpRequest) -> None:
    """An error within a page that has let its reader in keeps that page's language."""
    was_let_in = hasattr(request, "member")
    if not was_let_in and not translating.is_for_the_api(request):
        translating.follow_reader(request)
