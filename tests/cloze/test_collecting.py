import io
import re
import secrets
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from benchmarks import bench_cloze
from benchmarks.annotators import Annotator
from cloze import groups, merging
from cloze.collecting import managing, progress, taking_part
from cloze.collecting.choosing import Choice
from cloze.models import Answer, Completion, Link, Merge, Participant, Seat
from config import web_server
from config.logs import without_secrets
from corpora import curation
from corpora.models import Target
from reports.models import Build
from studies import deletion, jobs
from studies.errors import Refusal
from studies.signals import hour_passed
from tests import accessibility
from tests.corpora.factories import ready_set
from tests.workflows.test_archives import archive_of, imported
from workflows.archives import transfers

PAIRS = [
    ("poetry", "Dorme il gatto.", "Il gatto dorme."),
    ("poetry", "Canta la ragazza.", "La ragazza canta."),
    ("newswire", "Cade un governo.", "Un governo cade."),
]
TEXTS = {"consent": "Acconsento.", "instructions": "Scrivi una parola."}


@pytest.fixture
def sentences(study):
    return ready_set(study, PAIRS)


def opened(sentences, name="Class", saw="both", **settings):
    collection = managing.create(sentences, name, saw, Choice(), **TEXTS, **settings)
    managing.set_open(collection, True)
    return collection


def path_of(collection, recruiter_id=""):
    path = f"/take-part/{Link.objects.get(collection=collection).token}/"
    return f"{path}?PROLIFIC_PID={recruiter_id}" if recruiter_id else path


class Person:
    def __init__(self, collection, recruiter_id=""):
        self.client = Client(enforce_csrf_checks=True)
        self.path = path_of(collection, recruiter_id)

    def look(self):
        return self.client.get(self.path)

    def agree(self):
        if self.look().status_code != 200:
            # As if they had opened the consent page while there was still a place.
            self.client.cookies["participant"] = secrets.token_hex()
        return self.client.post(self.path, {"agree": "yes"})

    def turn(self):
        found = re.search(r'name="turn" value="(.+?)"', self.look().text)
        return found and found[1]

    def send(self, word, turn=None):
        fields = {"turn": turn or self.turn(), "answer": word}
        return self.client.post(self.path, fields, headers={"Accept": "application/json"})

    def finish(self, word="casa"):
        assert self.agree().status_code == 302
        while self.turn():
            assert self.send(word).status_code == 200
        return self


def words_counted(collection):
    jobs.drain([jobs.Queue.GENERAL])
    counted = Counter()
    for completion in Completion.objects.filter(group=collection.group):
        counted[completion.word] += completion.count
    return counted


def test_gaps_are_chosen(sentences):
    def words(saw="both", **choice):
        made = managing.create(sentences, f"{saw} {choice}", saw, Choice(**choice), **TEXTS)
        return sorted(made.chosen_gaps.values_list("target__word", flat=True))

    assert words(variants=["canonical"], only_last=True) == ["cade", "canta", "dorme"]
    assert words("left", item_codes=["1"]) == ["dorme", "gatto", "gatto"]
    assert len(words(most_items=2)) == 8
    with pytest.raises(Refusal, match="these ids: 9"):
        words(item_codes=["1", "9"])


@pytest.mark.parametrize("saw", ["both", "left"])
def test_a_screen_holds_only_its_own_gap(sentences, saw):
    person = Person(opened(sentences, saw=saw, completion_code="FINE42"))
    sent = person.look().text
    person.agree()
    targets = [Target.objects.get(pk=pk) for pk in Seat.objects.get().target_ids]
    assert not any(target.word in sent for target in targets)
    for target in targets:
        text, sent = target.sentence.text, sent + person.look().text
        assert f'"before">{text[: target.start]}<' in sent
        assert f'"after">{text[target.end :] if saw == "both" else ""}<' in sent
        others = sentences.targets.exclude(sentence__item=target.sentence.item)
        for secret in [target.word, "FINE42", "Class", *(other.word for other in others)]:
            assert secret not in sent
        sent = person.send("casa").text
    assert "FINE42" in person.look().text


def test_repeats_and_stale_tabs_change_nothing(sentences):
    person = Person(opened(sentences))
    person.agree()
    person.agree()
    first = person.turn()
    following = person.send(" Casa\0 ").json()
    assert person.send("altra", first).json() == following
    assert person.send("altra", "nonsense").json() == following
    person.client.post(person.path, {"turn": person.turn(), "skip": "yes", "answer": "half"})
    assert list(Answer.objects.order_by("pk").values_list("text", flat=True)) == ["Casa", ""]
    assert Participant.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_requests_at_the_same_moment_act_once(sentences):
    person = Person(opened(sentences))
    person.look()

    def post(fields):
        client = Client()
        client.cookies = person.client.cookies
        try:
            return client.post(person.path, fields).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(post, [{"agree": "yes"}] * 4)) == {302}
        assert set(threads.map(post, [{"turn": person.turn(), "answer": "casa"}] * 4)) == {302}
    assert (Participant.objects.count(), Answer.objects.count()) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_a_class_beside_an_annotator_loses_and_doubles_no_answer(live_server, monkeypatch):
    monkeypatch.setattr(bench_cloze, "TARGETS", 50)
    prepared = bench_cloze.prepare(people=3, gaps=4)
    site = SimpleNamespace(url=live_server.url, call=lambda function, pace: function(pace))
    annotator = Annotator(site.url, prepared["study"], prepared["session"])
    figures = bench_cloze.time_a_class(
        site, prepared["paths"]["no_pause"], "no_pause", 3, annotator
    )
    assert (figures["answers"], figures["lost"], figures["doubled"]) == (12, 0, 0)
    assert annotator.acknowledged and not annotator.errors


def test_one_person_takes_part_once_in_a_set(sentences):
    collection, other = opened(sentences), opened(sentences, "Other", "left")
    person = Person(collection, "abc123").finish()
    for again in (Person(collection, "ABC123"), Person(other, "abc123")):
        assert "already taken part" in again.agree().text
    assert "already seen" in person.client.get(path_of(other)).text
    assert "Thank you" in person.client.get(path_of(collection)).text
    # Someone else sits down at the same computer.
    person.path = path_of(collection, "def456")
    person.finish()
    assert Participant.objects.count() == 2
    assert "is not an id" in Person(collection, "{{%PROLIFIC_PID%}}").agree().text
    managing.change(collection, needs_recruiter_id=True)
    assert "lacks your PROLIFIC_PID" in Person(collection).agree().text


def test_the_gaps_of_those_who_leave_go_to_others(sentences):
    collection = opened(sentences, answers_per_gap=1)
    assert progress.progress_of(collection).people_needed == 4
    leaver = Person(collection)
    leaver.agree()
    leaver.send("cosa")
    for _ in range(3):
        Person(collection).finish()
    assert str(taking_part.FULL) in Person(collection).agree().text
    # The leaver may yet answer, and counting would slow that down.
    assert not words_counted(collection)
    Seat.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    hour_passed.send(None)
    assert words_counted(collection) == {"casa": 9, "cosa": 1}
    Person(collection).finish()
    assert words_counted(collection) == {"casa": 12, "cosa": 1}
    standing = progress.progress_of(collection)
    assert (standing.full_gaps, standing.people_needed, standing.finished) == (12, 0, 4)


def test_an_item_that_was_removed_is_passed_over(sentences):
    person = Person(opened(sentences))
    person.agree()
    removed = Target.objects.get(pk=Seat.objects.get().target_ids[-1])
    curation.remove_item(removed.sentence.item, confirmed=True)
    person.finish()
    assert Answer.objects.count() == 2
    assert Participant.objects.get().attendance.finished_at


def test_limits_are_refused_clearly(sentences, monkeypatch):
    collection = opened(sentences, most_participants=1)
    person = Person(collection)
    assert "needs a cookie" in person.client.post(person.path, {"agree": "yes"}).text
    person.agree()
    assert str(taking_part.FULL) in Person(collection).look().text
    assert "100 characters" in person.send("a" * 101).json()["detail"]
    managing.change(collection, most_participants=5)
    monkeypatch.setattr(taking_part, "MOST_ARRIVALS_A_MINUTE", 1)
    monkeypatch.setattr(taking_part, "MOST_ANSWERS_A_MINUTE", 1)
    assert Person(collection).agree().status_code == 429
    assert [person.send("casa").status_code for _ in range(2)] == [200, 429]


def test_closing_stops_answers_and_counts_those_given(sentences):
    collection = opened(sentences)
    finished, halfway = Person(collection).finish(), Person(collection)
    halfway.agree()
    turn = halfway.send("cosa").json()["turn"]["name"]
    managing.set_open(collection, False)
    for refused in (halfway.send("cosa", turn), halfway.look(), Person(collection).agree()):
        assert refused.status_code == 409 and str(taking_part.CLOSED) in refused.text
    assert "Thank you" in finished.look().text
    assert words_counted(collection) == {"casa": 3, "cosa": 1}
    managing.set_open(collection, True)
    assert halfway.turn() == turn
    deletion.delete(sentences.study, sentences.study.name)
    assert halfway.look().status_code == 404


def test_an_archive_is_pseudonymous_and_opens_no_link(sentences):
    collection = opened(sentences)
    Person(collection, "abc123").finish()
    jobs.drain([jobs.Queue.GENERAL])
    archive = archive_of(sentences.study_id)
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        content = b"".join(map(files.read, files.namelist())).decode()
    for secret in ("abc123", "127.0.0.1", Link.objects.get().token, Seat.objects.get().browser):
        assert secret not in content
    copy = managing.collections_of(imported(archive)).get()
    assert managing.link_of(copy) is None
    assert progress.progress_of(copy) == progress.progress_of(collection)
    managing.set_open(copy, True)
    Person(copy).finish()
    assert [each.pseudonym for each in progress.participants_of(copy)] == ["P1", "P2"]


def test_an_admin_collects_excludes_and_erases_through_the_api(
    sentences, admin, client_of, django_capture_on_commit_callbacks
):
    client, url = client_of(admin), f"/api/studies/{admin.study_id}/collections/"
    asked = {"set": sentences.pk, "name": "Class", "saw": "both", "gaps": {"pairs": ["1", "2"]}}
    assert (
        client.post(url, asked | TEXTS | {"completion_address": "javascript:1"}).status_code == 400
    )
    made = client.post(url, asked | TEXTS).json()
    assert (made["is_open"], made["address"]) == (False, None)
    url += f"{made['id']}/"
    assert "/take-part/" in client.patch(url, {"is_open": True}).json()["address"]
    collection = managing.collections_of(admin.study).get()
    assert not groups.is_imported(collection.group)
    Person(collection, "kept").finish()
    erased = Person(collection, "erased").finish("csaa")
    assert client.patch(url, {"consent": "Altro."}).status_code == 409
    people = client.get(f"{url}participants/").json()["results"]
    assert [each["recruiter_id"] for each in people] == ["kept", "erased"]

    second = f"{url}participants/2/"
    client.patch(second, {"is_excluded": True})
    assert words_counted(collection) == {"casa": 2}
    assert client.get(f"{url}progress/").json()["answers"] == 2
    client.patch(second, {"is_excluded": False})
    assert words_counted(collection) == {"casa": 2, "csaa": 2}

    merging.merge(collection.group, Answer.objects.latest("pk").target, "csaa", "casa")
    transfers.request_export(admin.study)
    jobs.drain()
    archive = transfers.latest_export(admin.study).file.name
    report = Build.objects.create(study=admin.study, selection={}, data_version=0, folder_name="a")
    report.folder.mkdir(parents=True)
    with django_capture_on_commit_callbacks(execute=True):
        assert client.delete(second).status_code == 204
    assert words_counted(collection) == {"casa": 2}
    assert not (Merge.objects.exists() or Seat.objects.filter(recruiter_id="erased").exists())
    assert not (default_storage.exists(archive) or report.folder.exists())
    assert erased.send("casa", "1-0").status_code == 409
    Person(collection).finish()
    assert [each.number for each in progress.participants_of(collection)] == [1, 3]


def test_the_link_has_its_own_lane_and_stays_out_of_logs():
    path = "/take-part/secret-token/"
    lane = web_server.lane_of("POST", web_server.view_name_of(path))
    assert lane == web_server.Lane.PARTICIPANTS
    assert "secret-token" not in without_secrets(f"Internal Server Error: {path}")


@pytest.mark.django_db(transaction=True)
def test_from_the_admins_form_to_a_phone_and_back(sentences, admin, page_of, new_page):
    desk = page_of(admin)
    desk.on("dialog", lambda dialog: dialog.accept())
    desk.goto(f"/studies/{admin.study_id}/groups/")
    desk.get_by_role("link", name="Pairs").click()
    desk.get_by_label("Name of the group").fill("Class")
    desk.get_by_label("Consent text").fill("Partecipo liberamente.\n\n<b>Posso smettere.</b>")
    desk.get_by_label("Instructions").fill("Scrivi la prima parola che ti viene in mente.")
    desk.get_by_label("Button to agree").fill("Accetto")
    desk.get_by_label("Completion code").fill("FINE42")
    desk.get_by_role("button", name="Save").click()
    desk.get_by_role("button", name="Open the link").click()
    address = desk.get_by_label("Address for participants").input_value()

    phone = new_page(viewport={"width": 375, "height": 600})
    phone.goto(f"{address}?PROLIFIC_PID=abc123")
    expect(phone.get_by_text("<b>Posso smettere.</b>")).to_be_visible()
    phone.get_by_role("button", name="Accetto").click()
    expect(phone.get_by_role("textbox")).to_be_focused()
    stale = phone.context.new_page()
    stale.goto(phone.url)

    def answer(page, word):
        page.get_by_role("textbox").fill(word)
        page.keyboard.press("Enter")

    phone.context.set_offline(True)
    answer(phone, "casa")
    expect(phone.get_by_role("alert")).to_contain_text("not saved")
    assert not accessibility.violations(phone)
    phone.context.set_offline(False)
    phone.keyboard.press("Enter")
    expect(phone.locator("#number")).to_have_text("2")
    answer(stale, "tardi")
    expect(stale.locator("#number")).to_have_text("2")
    phone.reload()
    phone.get_by_role("button", name="I cannot").dblclick(delay=50)
    expect(phone.locator("#number")).to_have_text("3")
    answer(phone, "città")
    expect(phone.get_by_text("FINE42")).to_be_visible()
    assert list(Answer.objects.order_by("pk").values_list("text", flat=True)) == [
        "casa",
        "",
        "città",
    ]

    # A second admin's change outlives this tab's save.
    desk.get_by_role("link", name="Numbers and texts").click()
    collection = managing.collections_of(admin.study).get()
    managing.change(collection, most_participants=7)
    desk.get_by_label("Title").fill("Parole")
    desk.get_by_role("button", name="Save").click()
    expect(desk.get_by_text("Saved.")).to_be_visible()
    collection.refresh_from_db()
    assert (collection.title, collection.most_participants) == ("Parole", 7)

    desk.get_by_role("searchbox").fill("ABC123")
    desk.keyboard.press("Enter")
    desk.wait_for_url("**/?q=ABC123")
    expect(desk.get_by_text("Finished in")).to_be_visible()
    desk.get_by_role("link", name="P1").click()
    desk.get_by_role("button", name="Erase this person").click()
    expect(desk.get_by_text("Nobody has taken part yet.")).to_be_visible()
