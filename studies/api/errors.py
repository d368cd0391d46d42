from typing import Any

from django.http import Http404
from django.utils.translation import gettext
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from studies.errors import explain


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": text}`, with `"errors"` by field where the input was invalid."""
    if refusal := explain(error):
        return Response({"detail": gettext(str(refusal))}, refusal.status)
    response = exception_handler(NotFound() if isinstance(error, Http404) else error, context)
    if response is not None and isinstance(error, ValidationError):
        response.data = {"detail": gettext("The request is not valid."), "errors": response.data}
    return response
