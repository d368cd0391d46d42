from django.urls import path

from workflows import views

app_name = "workflows"
urlpatterns = [
    path("studies/<int:study_id>/", views.overview, name="overview"),
    path("studies/import/", views.overview, name="import"),
]
