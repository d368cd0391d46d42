from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from corpora.curation import Unconfirmed
from studies.access import View
from studies.errors import Refusal


def is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


@contextmanager
def other_refusals_on(form: BaseForm) -> Iterator[None]:
    """As `refusals_on`, leaving what needs confirming to `asks_first`."""
    try:
        yield
    except Unconfirmed:
        raise
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def asks_first(view: View) -> View:
    """Says which judgements a change would touch, and offers to post it again, confirmed."""

    @wraps(view)
    def asking(request: HttpRequest, *args: Any, **parts: Any) -> HttpResponseBase:
        try:
            return view(request, *args, **parts)
        except Unconfirmed as warning:
            context = {"warning": warning, "posted": list(request.POST.lists())}
            return render(request, "corpora/confirm.html", context)

    return asking
