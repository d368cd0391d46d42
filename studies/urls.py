from django.contrib.auth import views as auth
from django.urls import path

from studies.api import people as people_api
from studies.api import site as site_api
from studies.api import studies, tokens, work
from studies.forms import SignInForm
from studies.translating import translated
from studies.views import account, home, links, people, site

STUDY = "studies/<int:study_id>/"
API = f"api/{STUDY}"
sign_in = auth.LoginView.as_view(template_name="studies/sign_in.html", form_class=SignInForm)

app_name = "studies"
urlpatterns = [
    path("", home.home, name="home"),
    path("sign-in/", translated(sign_in), name="sign_in"),
    path("sign-out/", translated(auth.LogoutView.as_view()), name="sign_out"),
    path("link/<slug:token>/", links.follow, name="link"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_token"),
    path("site/", site.site, name="site"),
    path("site/resources/<int:pk>/remove/", site.remove_resource, name="remove_resource"),
    path("site/accounts/", site.site_accounts, name="accounts"),
    path("site/accounts/<int:pk>/reset/", site.site_accounts, name="reset"),
    path(f"{STUDY}restore/", home.restore, name="restore"),
    path(f"{STUDY}people/", people.people, name="people"),
    path(f"{STUDY}people/<int:pk>/", people.change_member, name="member"),
    path(f"{STUDY}invitations/<int:pk>/revoke/", people.revoke_invitation, name="revoke"),
    path("api/studies/", studies.Studies.as_view(), name="api_studies"),
    path("api/deleted-studies/", studies.DeletedStudies.as_view(), name="api_deleted_studies"),
    path(API, studies.OneStudy.as_view(), name="api_study"),
    path(f"{API}delete/", studies.Deletion.as_view(), name="api_delete"),
    path(f"{API}restore/", studies.Restoration.as_view(), name="api_restore"),
    path(f"{API}members/", people_api.Members.as_view(), name="api_members"),
    path(f"{API}members/<int:pk>/", people_api.OneMember.as_view(), name="api_member"),
    path(f"{API}invitations/", people_api.Invitations.as_view(), name="api_invitations"),
    path(f"{API}invitations/<int:pk>/", people_api.OneInvitation.as_view(), name="api_invitation"),
    path("api/tokens/", tokens.Tokens.as_view(), name="api_tokens"),
    path("api/tokens/<int:pk>/", tokens.OneToken.as_view(), name="api_token"),
    path("api/resources/", site_api.Resources.as_view(), name="api_resources"),
    path("api/resources/<int:pk>/", site_api.OneResource.as_view(), name="api_resource"),
    path("api/accounts/", site_api.Accounts.as_view(), name="api_accounts"),
    path("api/accounts/<int:pk>/reset/", site_api.Reset.as_view(), name="api_reset"),
    path("api/resets/", site_api.Resets.as_view(), name="api_resets"),
    path("api/work/<slug:group>/", work.Work.as_view(), name="api_work"),
]
