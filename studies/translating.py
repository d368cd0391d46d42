"""Which language a request is answered in.

English, unless its view asks for the reader's. So admins' pages, downloads and the answers to a
program are English whatever the browser prefers, Django's own messages and formats included.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path
from django.utils.http import escape_leading_slashes

AnyView = TypeVar("AnyView", bound=Callable[..., Any])

# The switch is a link to the same page, with `?lang=it`.
SWITCH_PARAMETER = "lang"
# A page's script names the page's language in it. See static/api.js.
PAGE_LANGUAGE_HEADER = "X-Page-Language"


def translated(view: AnyView) -> AnyView:
    """Marks a view that is always in its reader's language."""
    view.is_translated = True  # type: ignore[attr-defined]
    return view


def active_language() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


def follow_reader(request: HttpRequest) -> None:
    """Answers in the language that they last switched to, or else in their browser's."""
    translation.activate(translation.get_language_from_request(request))
    request.has_language_switch = True  # type: ignore[attr-defined]


def follow_page(request: HttpRequest) -> None:
    """Answers a page's script in that page's language, whatever another tab has switched to."""
    language = request.headers.get(PAGE_LANGUAGE_HEADER, "")
    if language != settings.LANGUAGE_CODE and _is_offered(language):
        translation.activate(language)


class ChooseLanguage(MiddlewareMixin):
    """Goes before any middleware that may answer in a view's place."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        language = request.GET.get(SWITCH_PARAMETER, "")
        if request.method == "GET" and _is_offered(language) and not is_for_the_api(request):
            return _remember(language, request)
        return None

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> None:
        if getattr(view, "is_translated", False):
            follow_reader(request)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # This thread's next request starts in English.
        translation.deactivate()
        return response


def is_for_the_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _is_offered(language: str) -> bool:
    return language in dict(settings.LANGUAGES)


def _remember(language: str, request: HttpRequest) -> HttpResponse:
    """Drops the parameter from the address, or Back and a bookmark would switch again."""
    rest = request.GET.copy()
    del rest[SWITCH_PARAMETER]
    path = escape_leading_slashes(escape_uri_path(request.path))
    response = HttpResponseRedirect(f"{path}?{rest.urlencode()}" if rest else path)
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        language,
        max_age=settings.LANGUAGE_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
