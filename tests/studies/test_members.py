import pytest

from studies import accounts, members, resources
from studies.errors import Refusal
from tests import factories

pytestmark = pytest.mark.django_db


def test_a_study_keeps_an_admin(admin):
    for change in (members.remove, lambda member: members.set_roles(member, ["annotator"])):
        with pytest.raises(Refusal, match="needs an admin"):
            change(admin)
        admin.refresh_from_db()
        assert (admin.roles, admin.removed_at) == (["admin"], None)


def test_a_former_admins_invitations_stop_working(admin, client):
    leaving = factories.member(admin.study, "admin")
    theirs, mine = (accounts.invite(member, ["admin"])[1] for member in (leaving, admin))
    members.set_roles(leaving, ["annotator"])
    assert (client.get(theirs).status_code, client.get(mine).status_code) == (410, 200)
    assert leaving.has_seen_results


def test_a_removed_member_returns_as_the_same_annotator_without_their_old_roles(admin):
    member = factories.member(admin.study, "admin", "annotator")
    members.remove(member)
    returned = members.join(admin.study, member.user, ["annotator"])
    assert (returned.pk, returned.roles, returned.removed_at) == (member.pk, ["annotator"], None)


def test_admins_create_studies_and_annotators_do_not(admin, annotator, client_of):
    new = {"name": "Sonnets", "language": "en"}
    assert client_of(annotator).post("/api/studies/", new).status_code == 403
    created = client_of(admin).post("/api/studies/", new).json()
    assert created["pipeline"] == "en_core_web_sm"
    assert admin.user.memberships.get(study=created["id"]).roles == [
        "admin",
        "annotator",
        "researcher",
    ]


def test_admins_choose_only_from_what_the_owner_has_listed(admin, client_of):
    url, change = f"/api/studies/{admin.study_id}/", {"pipeline": "it_core_news_lg"}
    assert "not on this site's list" in client_of(admin).patch(url, change).json()["detail"]
    added = {"kind": "pipeline", "name": "it_core_news_lg", "language": "it"}
    client_of(factories.user(is_owner=True)).post("/api/resources/", added)
    assert client_of(admin).patch(url, change).json()["pipeline"] == "it_core_news_lg"
    assert len(resources.available(resources.PIPELINE, "en")) == 1


def test_each_language_has_its_default_model():
    assert resources.choose(resources.MODEL, "it").label == "UmBERTo"
    assert resources.choose(resources.MODEL, "en").label == "English BERT"


def test_invalid_input_names_its_field(admin, client_of):
    answer = client_of(admin).post(f"/api/studies/{admin.study_id}/invitations/", {"roles": []})
    assert answer.status_code == 400
    assert set(answer.json()) == {"detail", "errors"}
    assert list(answer.json()["errors"]) == ["roles"]
