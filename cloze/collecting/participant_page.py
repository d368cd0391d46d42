"""The one address that a participant uses. It reads no account, session or IP address."""

import secrets
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from cloze.collecting import taking_part, texts
from cloze.collecting.taking_part import Visit
from cloze.tally import LONGEST_ANSWER
from studies import languages
from studies.errors import Conflict, Refusal
from studies.translating import translated

PATH = "take-part/"
COOKIE = "participant"
COOKIE_LIFE = timedelta(days=30)
RECRUITER_PARAMETER = "PROLIFIC_PID"


# A form needs the cookie, which browsers do not send with another site's form.
@csrf_exempt
@translated
@require_http_methods(["GET", "HEAD", "POST"])
def take_part(request: HttpRequest, token: str) -> HttpResponse:
    cookie = request.COOKIES.get(COOKIE) or secrets.token_urlsafe(24)
    visit = taking_part.visit_to(token, cookie, request.GET.get(RECRUITER_PARAMETER, ""))
    if not visit:
        return HttpResponse(
            render_to_string("cloze/collecting/no_such_link.html", {"request": request}), status=404
        )
    try:
        return _act(request, visit) if request.method == "POST" else _show(request, visit, cookie)
    except Refusal as refusal:
        if _is_from_the_script(request):
            return JsonResponse({"detail": str(refusal)}, status=refusal.status)
        return _screen(request, "refused", visit, status=refusal.status, cause=refusal)


def _show(request: HttpRequest, visit: Visit, cookie: str) -> HttpResponse:
    seat = taking_part.seat_of(visit)
    if not seat:
        taking_part.require_place(visit)
        return _with_cookie(_screen(request, "consent", visit), cookie)
    if turn := taking_part.current_turn(visit, seat):
        return _screen(request, "gap", visit, turn=turn, longest_answer=LONGEST_ANSWER)
    return _screen(request, "end", visit)


def _act(request: HttpRequest, visit: Visit) -> HttpResponse:
    if COOKIE not in request.COOKIES:
        raise Refusal(
            gettext("This page needs a cookie to keep your place. Allow it, and reload the page.")
        )
    if "agree" in request.POST:
        taking_part.join(visit)
        return redirect(request.get_full_path())
    if not (seat := taking_part.seat_of(visit)):
        raise Conflict(gettext("You have no place in this study. Open the link again."))
    text = "" if "skip" in request.POST else request.POST.get("answer", "")
    following = taking_part.answer(visit, seat, request.POST.get("turn", ""), text)
    if _is_from_the_script(request):
        return JsonResponse({"turn": asdict(following) if following else None})
    return redirect(request.get_full_path())


def _is_from_the_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def _with_cookie(response: HttpResponse, cookie: str) -> HttpResponse:
    """Set before consent, so that a double click on its button is one person."""
    response.set_cookie(
        COOKIE,
        cookie,
        max_age=COOKIE_LIFE,
        path=f"/{PATH}",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _screen(
    request: HttpRequest, name: str, visit: Visit, status: int = 200, **context: Any
) -> HttpResponse:
    context |= {
        # For the language switch. `render` would also read the account and the session.
        "request": request,
        "collection": visit.collection,
        "texts": texts.with_languages(visit.collection, visit.language),
        "study_language": visit.language,
        "study_direction": "rtl" if languages.profile(visit.language).is_right_to_left else "ltr",
    }
    return HttpResponse(render_to_string(f"cloze/collecting/{name}.html", context), status=status)
