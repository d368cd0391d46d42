import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from studies import accounts, tokens
from studies.models import Link, Study, User
from tests import factories
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db


def sign_up(path, username):
    client = Client()
    form = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    return client, client.post(path, form)


def sign_in(username, password=PASSWORD):
    return Client().post("/sign-in/", {"username": username, "password": password})


def with_token(user):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {tokens.issue_api_token(user, 'script')[1]}")
    return client


def test_the_first_link_makes_the_owner_who_gets_the_starter_study(study):
    Study.objects.update(is_starter=True)
    path = accounts.owner_link()
    assert Client().get(path).status_code == 200
    client, _ = sign_up(path, "Owner")
    assert User.objects.get(is_owner=True).username == "owner"
    assert study.name in client.get("/").text
    assert sign_up(path, "second")[1].status_code == 410


def test_a_new_owner_link_ends_the_earlier_one():
    earlier = accounts.owner_link()
    accounts.owner_link()
    assert Client().get(earlier).status_code == 410


def test_an_invitation_gives_its_roles_once(admin, client_of):
    page = client_of(admin).post(
        f"/studies/{admin.study_id}/people/",
        {"action": "invite", "roles": ["annotator", "researcher"]},
        format="multipart",
    )
    path = re.search(r"/link/[\w-]+/", page.text)[0]
    sign_up(path, "newcomer")
    assert admin.study.members.get(name="newcomer").roles == ["annotator", "researcher"]
    assert sign_up(path, "another")[1].status_code == 410
    assert path.split("/")[2] not in str(list(Link.objects.values()))


def test_an_invitation_adds_a_role_to_an_existing_account(admin, annotator, client_of):
    client_of(annotator).post(accounts.invite(admin, ["researcher"])[1])
    annotator.refresh_from_db()
    assert annotator.roles == ["annotator", "researcher"]


def test_links_expire(admin):
    paths = [accounts.invite(admin, ["admin"])[1], accounts.owner_link()]
    assert all(link.expires_at < timezone.now() + timedelta(days=8) for link in Link.objects.all())
    Link.objects.update(expires_at=timezone.now())
    assert [sign_up(path, "late")[1].status_code for path in paths] == [410, 410]


def test_a_weak_password_or_a_taken_name_leaves_the_link_usable(admin):
    path = accounts.invite(admin, ["annotator"])[1]
    weak = {"username": "newcomer", "password1": "password123", "password2": "password123"}
    assert "too common" in Client().post(path, weak).text
    assert "already exists" in sign_up(path, admin.name.upper())[1].text
    assert sign_up(path, "newcomer")[1].status_code == 302


def test_sign_in_is_throttled_however_the_name_is_capitalised():
    factories.user("linguist")
    factories.user("colleague")
    assert sign_in("Linguist").status_code == 302
    for attempt in range(10):
        sign_in("LINGUIST" if attempt % 2 else "linguist", "wrong")
    assert sign_in("Linguist").status_code == 429
    assert sign_in("colleague").status_code == 302


def test_a_reset_ends_sign_ins_and_tokens_and_is_logged(annotator, client_of, caplog):
    owner = factories.user(is_owner=True)
    browser, script = client_of(annotator), with_token(annotator.user)
    assert script.get("/api/studies/").status_code == 200
    url = client_of(owner).post(f"/api/accounts/{annotator.user_id}/reset/").json()["url"]
    assert browser.get("/").status_code == 302
    assert script.get("/api/studies/").status_code == 401
    assert sign_in(annotator.name).status_code == 200
    assert f"Password reset for {annotator.name} issued by {owner}" in caplog.text
    assert client_of(owner).get("/api/resets/").json()["results"][0]["issued_by"] == owner.pk

    new = {"new_password1": "un-altra-parola", "new_password2": "un-altra-parola"}
    assert Client().post(url, new).status_code == 302
    assert sign_in(annotator.name, "un-altra-parola").status_code == 302
    assert Client().post(url, new).status_code == 410


def test_a_locked_out_owner_gets_back_in_by_command(capsys):
    factories.user("owner", is_owner=True)
    for _ in range(10):
        sign_in("owner", "wrong")
    call_command("resetowner")
    path = re.search(r"/link/\S+", capsys.readouterr().out)[0]
    Client().post(path, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert sign_in("owner").status_code == 302


def test_a_revoked_token_stops_working(researcher, client_of):
    made = client_of(researcher).post("/api/tokens/", {"name": "notebook"}).json()
    script = APIClient(headers={"Authorization": f"Bearer {made['token']}"})
    assert "token" not in script.get("/api/tokens/").json()["results"][0]
    assert script.delete(f"/api/tokens/{made['id']}/").status_code == 204
    assert script.get("/api/studies/").json() == {
        "detail": "This token is unknown or has been revoked."
    }


def test_a_removed_member_loses_access_at_once(admin, researcher, client_of):
    study = f"/studies/{admin.study_id}/"
    browser, script = client_of(researcher), with_token(researcher.user)
    assert client_of(admin).delete(f"/api{study}members/{researcher.pk}/").status_code == 204
    assert browser.get(study).status_code == 404
    assert script.get(f"/api{study}").status_code == 404
    assert script.get("/api/studies/").json()["results"] == []
