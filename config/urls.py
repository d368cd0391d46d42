from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from config import api_reference


def healthz(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/", api_reference.page, name="api_reference"),
    path("api/schema/", api_reference.as_json, name="api_schema"),
    *(path("", include(f"{app}.urls")) for app in settings.APPS),
]
handler403 = "studies.views.errors.forbidden"
handler404 = "studies.views.errors.not_found"
