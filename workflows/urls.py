from django.urls import path

from workflows import api
from workflows.views import archives, overview, settings

STUDY = "studies/<int:study_id>/"

app_name = "workflows"
urlpatterns = [
    path(STUDY, overview.overview, name="overview"),
    path(f"{STUDY}retry-starter/", overview.retry_starter, name="retry_starter"),
    path(f"{STUDY}settings/", settings.settings, name="settings"),
    path("imports/", archives.import_archive, name="import"),
    path("imports/<uuid:key>/", archives.importing, name="importing"),
    path(f"api/{STUDY}archive/", api.Archive.as_view(), name="api_archive"),
    path(f"api/{STUDY}archive/file/", api.ArchiveFile.as_view(), name="api_archive_file"),
    path("api/imports/", api.Imports.as_view(), name="api_imports"),
    path("api/imports/<uuid:key>/", api.OneImport.as_view(), name="api_import"),
]
