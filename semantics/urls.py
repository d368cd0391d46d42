from django.urls import path

from semantics.api import wordnets as wordnets_api
from semantics.views import wordnets

app_name = "semantics"
urlpatterns = [
    path("site/wordnets/", wordnets.site_wordnets, name="wordnets"),
    path("api/site/wordnets/", wordnets_api.Wordnets.as_view(), name="api_wordnets"),
    path(
        "api/studies/<int:study_id>/wordnet/",
        wordnets_api.StudyWordnet.as_view(),
        name="api_wordnet",
    ),
]
