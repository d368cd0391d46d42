from django.urls import path

from reports import api, views
from reports.data_files import views as data_files

PAGES = "studies/<int:study_id>/report/"
RUN_DOWNLOAD = "studies/<int:study_id>/runs/<int:pk>/download/"
SET_EXPORT = "studies/<int:study_id>/sets/<int:pk>/export/"
API = f"api/{PAGES}"

app_name = "reports"
urlpatterns = [
    path(PAGES, views.report, name="report"),
    path(f"{PAGES}words/", views.words, name="words"),
    path(f"{PAGES}figures/<slug:name>.svg", views.figure, name="figure"),
    path(f"{PAGES}files/<str:name>", views.download, name="download"),
    path(API, api.WholeReport.as_view(), name="api_report"),
    path(f"{API}words/", api.ReportWords.as_view(), name="api_words"),
    path(f"{API}files/", api.ReportFiles.as_view(), name="api_files"),
    path(f"{API}files/<str:name>", api.ReportFile.as_view(), name="api_file"),
    path(RUN_DOWNLOAD, data_files.run_download, name="run_download"),
    path(SET_EXPORT, data_files.set_export, name="set_export"),
    path(f"api/{RUN_DOWNLOAD}", data_files.RunDownload.as_view(), name="api_run_download"),
    path(f"api/{SET_EXPORT}", data_files.SetExport.as_view(), name="api_set_export"),
]
