from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

APPS = ["studies", "corpora", "predictions", "semantics", "annotation", "reports", "workflows"]


def healthz(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
    *(path("", include(f"{app}.urls")) for app in APPS),
]
