from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from corpora.curation import Unconfirmed
from studies.access import View


def is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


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
