from django.contrib.auth import views as auth
from django.urls import path
from django.views.generic import TemplateView

from studies.api import work

app_name = "studies"
urlpatterns = [
    path("", TemplateView.as_view(template_name="base.html"), name="home"),
    path("sign-in/", auth.LoginView.as_view(template_name="studies/sign_in.html"), name="sign_in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign_out"),
    path("link/<slug:token>/", TemplateView.as_view(template_name="base.html"), name="link"),
    path("api/work/<slug:group>/", work.Work.as_view(), name="api_work"),
]
