from django.urls import URLPattern

app_name = "semantics"
urlpatterns: list[URLPattern] = []
