"""Takes down the answer to a form, and gives it again to a repeat of the request."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.translation import gettext_noop

from studies import accounts
from studies.models import Submission, User
from studies.submissions import records, returning
from studies.submissions.records import FormAnswer

# The field in which the waiting page names the request that it waits for.
AWAITED_TICKET = "awaited_ticket"


def take_down(request: HttpRequest, response: HttpResponse) -> FormAnswer:
    location = response.get("Location", "")
    is_page = not response.streaming and response.get("Content-Type", "").startswith("text/html")
    user = request.user if isinstance(request.user, User) else None
    session_on_arrival = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    return FormAnswer(
        status=response.status_code,
        location=location,
        page=response.text if is_page else "",
        notices=_peek_at_notices(request) if location else [],
        user_id=user.pk if user else None,
        password_stamp=user.get_session_auth_hash() if user else "",
        began_session=user is not None and request.session.session_key != session_on_arrival,
    )


def has_acted(request: HttpRequest, answer: FormAnswer) -> bool:
    if answer.location:
        return all(level != messages.ERROR for level, _ in answer.notices)
    return getattr(request, "shows_secret", False)


def _peek_at_notices(request: HttpRequest) -> list[tuple[int, str]]:
    storage = messages.get_messages(request)
    notices = [(message.level, str(message)) for message in storage]
    storage.used = False  # type: ignore[union-attr]
    return notices


def answer_repeat(request: HttpRequest, ticket: str) -> HttpResponse:
    submission = records.wait_briefly(ticket)
    if records.is_being_answered(submission):
        context = {"field": AWAITED_TICKET, "ticket": ticket}
        return render(request, "studies/still_working.html", context, status=202)
    answer = records.recent_answer(ticket, submission) if submission else None
    if answer and answer.began_session:
        _sign_in_again(request, answer)
    if answer and answer.location:
        _repeat_notices(request, answer)
        return HttpResponseRedirect(answer.location)
    if answer and answer.page and answer.user_id == request.user.pk:
        return HttpResponse(answer.page, status=answer.status)
    if submission and submission.state == Submission.State.ACTED:
        messages.info(
            request, gettext_noop("That form had already been sent, so nothing more was done.")
        )
    else:
        messages.warning(
            request,
            gettext_noop("That form got no answer. If its change is missing, send it again."),
        )
    return redirect(returning.page_of_form(request))


def _sign_in_again(request: HttpRequest, answer: FormAnswer) -> None:
    """On a second click the browser drops the first answer, and the session's cookie with it."""
    user = User.objects.filter(pk=answer.user_id or 0).first()
    if user and user.get_session_auth_hash() == answer.password_stamp:
        accounts.sign_in(request, user)


def _repeat_notices(request: HttpRequest, answer: FormAnswer) -> None:
    # The browser may hold them already, if it got the first answer.
    held = _peek_at_notices(request)
    for level, text in answer.notices:
        if (level, text) not in held:
            messages.add_message(request, level, text)
