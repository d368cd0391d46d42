from django.urls import include, path

from corpora.api import bands as bands_api
from corpora.api import desk as desk_api
from corpora.api import items as items_api
from corpora.api import sets as sets_api
from corpora.api import uploads as uploads_api
from corpora.views import bands, desk, items, previews, sets

pages = [
    path("sets/", sets.sets, name="sets"),
    path("sets/template/", sets.template, name="template"),
    path("sets/<int:pk>/", sets.one_set, name="set"),
    path("sets/<int:pk>/add/", sets.add_to_set, name="add_to_set"),
    path("sets/<int:pk>/settings/", sets.set_settings, name="set_settings"),
    path("sets/<int:pk>/desk/", desk.desk, name="desk"),
    path("pairs/<int:pk>/", items.one_item, name="pair"),
    path("uploads/<int:pk>/", previews.preview, name="preview"),
    path("bands/", bands.frequency_bands, name="bands"),
]
api = [
    path("sets/", sets_api.Sets.as_view(), name="api_sets"),
    path("sets/template/", sets_api.Template.as_view(), name="api_template"),
    path("sets/<int:pk>/", sets_api.OneSet.as_view(), name="api_set"),
    path("sets/<int:pk>/pairs/", items_api.Pairs.as_view(), name="api_pairs"),
    path("sets/<int:pk>/desk/", desk_api.Desk.as_view(), name="api_desk"),
    path("sets/<int:pk>/missing/", desk_api.MissingVariants.as_view(), name="api_missing"),
    path("pairs/<int:pk>/", items_api.OnePair.as_view(), name="api_pair"),
    path("pairs/<int:pk>/words/", items_api.Words.as_view(), name="api_words"),
    path("pairs/<int:pk>/edits/", items_api.Edits.as_view(), name="api_edits"),
    path("pairs/<int:pk>/accept/", desk_api.Accept.as_view(), name="api_accept"),
    path("uploads/", uploads_api.Uploads.as_view(), name="api_uploads"),
    path("uploads/<int:pk>/", uploads_api.OneUpload.as_view(), name="api_upload"),
    path("uploads/<int:pk>/pairs/", uploads_api.PendingPairs.as_view(), name="api_pending_pairs"),
    path("uploads/<int:pk>/import/", uploads_api.Import.as_view(), name="api_import"),
    path("bands/", bands_api.Bands.as_view(), name="api_bands"),
    path("bands/list/", bands_api.FrequencyList.as_view(), name="api_frequency_list"),
]

app_name = "corpora"
urlpatterns = [
    path("studies/<int:study_id>/", include(pages)),
    path("api/studies/<int:study_id>/", include(api)),
]
