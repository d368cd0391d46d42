import pytest

from studies import accounts, members, resources
from studies.errors import Refusal
from tests import factories
from tests.html_forms import forms_on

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


def test_no_link_made_before_a_removal_lets_anyone_in(admin, annotator, client_of):
    client = client_of(admin)
    earlier = accounts.invite(admin, ["admin"])[1]
    elsewhere = accounts.invite(factories.member(factories.study(), "admin"), ["admin"])[1]
    removal = f"/studies/{admin.study_id}/people/{annotator.pk}/"
    answer = client.post(removal, {"action": "remove"}, format="multipart", follow=True)
    assert "The open invitations were revoked" in answer.text
    for account in (annotator.user, factories.user()):
        assert client_of(account).post(earlier).status_code == 410
    assert list(admin.study.members.active()) == [admin]
    assert client_of(factories.user()).post(elsewhere).status_code == 302

    later = accounts.invite(admin, ["annotator"])[1]
    # As from a stale page.
    members.remove(annotator)
    client_of(annotator).post(later)
    assert admin.study.members.active().filter(pk=annotator.pk)


def test_a_removal_that_is_refused_keeps_the_invitations(admin):
    accounts.invite(admin, ["annotator"])
    with pytest.raises(Refusal, match="needs an admin"):
        members.remove(admin)
    assert accounts.invitations(admin.study).count() == 1


def test_a_stale_people_page_changes_only_the_boxes_that_were_clicked(admin, client_of):
    member = factories.member(admin.study, "admin", "annotator")
    client, people = client_of(admin), f"/studies/{admin.study_id}/people/"
    _, stale = [form for form in forms_on(client, people) if "seen_roles" in form.fields]
    members.set_roles(member, ["annotator"])
    stale.fields["roles"].append("researcher")
    client.post(stale.action, stale.fields, format="multipart")
    member.refresh_from_db()
    assert member.roles == ["annotator", "researcher"]

    change = {"roles": ["admin", "annotator"], "seen_roles": ["annotator"]}
    answer = client.put(f"/api/studies/{admin.study_id}/members/{member.pk}/", change)
    assert answer.json()["roles"] == ["admin", "annotator", "researcher"]

    members.remove(member)
    stale.fields["roles"].remove("annotator")
    answer = client.post(stale.action, stale.fields, format="multipart", follow=True)
    assert "has been removed" in answer.text


def test_revoking_an_invitation_that_was_just_used_says_so(admin, client_of):
    link, path = accounts.invite(admin, ["annotator"])
    client_of(factories.user()).post(path)
    revoke = f"/studies/{admin.study_id}/invitations/{link.pk}/revoke/"
    assert "has been used" in client_of(admin).post(revoke, follow=True).text
