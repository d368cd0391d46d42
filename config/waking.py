"""Wakes a worker when a page is opened whose next step needs it, so that nobody waits for that."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from config.middleware import View
from studies.jobs import Queue, calls

NEXT_STEP_NEEDS = {
    "corpora:sets": Queue.GENERAL,
    "corpora:add_to_set": Queue.GENERAL,
    "corpora:preview": Queue.GENERAL,
    "corpora:pair": Queue.GENERAL,
    "predictions:try": Queue.PREDICTIONS,
    "predictions:trial": Queue.PREDICTIONS,
    "predictions:run": Queue.REPORTS,
    "reports:report": Queue.REPORTS,
}


def wake_ahead(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        page = request.resolver_match
        # Someone who is turned away wakes nothing.
        if page and page.view_name in NEXT_STEP_NEEDS and response.status_code == HTTPStatus.OK:
            calls.call_worker(NEXT_STEP_NEEDS[page.view_name])
        return response

    return respond
