from django.urls import path

from reports import api, views

PAGES = "studies/<int:study_id>/report/"
API = f"api/{PAGES}"

app_name = "reports"
urlpatterns = [
    path(PAGES, views.report, name="report"),
    path(f"{PAGES}words/", views.words, name="words"),
    path(f"{PAGES}figures/<slug:name>.svg", views.figure, name="figure"),
    path(f"{PAGES}files/<str:name>", views.download, name="download"),
    path(API, api.Report.as_view(), name="api_report"),
    path(f"{API}words/", api.ReportWords.as_view(), name="api_words"),
    path(f"{API}files/", api.ReportFiles.as_view(), name="api_files"),
    path(f"{API}files/<str:name>", api.ReportFile.as_view(), name="api_file"),
]
