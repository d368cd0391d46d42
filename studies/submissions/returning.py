"""Leads people back to a page, from an address that only takes forms."""

from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_noop


def page_of_form(request: HttpRequest) -> str:
    referrer = urlsplit(request.headers.get("Referer", ""))
    page = referrer._replace(scheme="", netloc="").geturl()
    is_ours = referrer.netloc == request.get_host() and url_has_allowed_host_and_scheme(page, None)
    return page if is_ours else request.get_full_path()


def page_above(path: str) -> str:
    for parent in PurePosixPath(path).parents:
        if is_valid_path(f"{parent}/"):
            return f"{parent}/"
    return "/"


def lacks_sign_in(request: HttpRequest) -> bool:
    assert request.resolver_match
    # `login_required` leaves this attribute on the views that it guards.
    needs_sign_in = hasattr(request.resolver_match.func, "login_url")
    return needs_sign_in and not request.user.is_authenticated


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    messages.warning(
        request, gettext_noop("You were signed out. Sign in, then send the form again.")
    )
    return redirect_to_login(page_of_form(request))
