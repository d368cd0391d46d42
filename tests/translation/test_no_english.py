"""Each screen and state, in the pseudo-language, must show no word but the study's own."""

import re
from html.parser import HTMLParser

import pytest
from django.test import Client

from annotation import grading, plans
from annotation.models import Card, Suggestion
from annotation.saves import Save
from benchmarks.installation import wait_for
from cloze.collecting import managing
from corpora.models import Target
from studies import accounts, members
from tests import factories
from tests.annotation.browser import press
from tests.annotation.factories import decide, grade, pairs, save
from tests.cloze.test_collecting import opened, path_of
from tests.corpora.factories import ready_set
from tests.predictions.factories import run

pytestmark = pytest.mark.usefixtures("pseudo_language")

ITALIAN = {"Accept-Language": "it-IT,it;q=0.9,en;q=0.8"}
# The product's name, the keys, and what the tests put into their studies.
NOT_ENGLISH = re.compile(
    r"La|cu|na|Lacuna|[cfgs]|person|italiano|Prova|gatto|nero|[Dd]orme|[Ii]l|c[ao]sa"
)


class Reader(HTMLParser):
    """Collects what a person or a screen reader gets, but for text that names its own language."""

    SPOKEN = ("aria-label", "title", "placeholder", "alt")

    def __init__(self, html):
        super().__init__()
        self.texts, self.passed_over = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        # A built-in text names the page's language, and so is read.
        is_foreign = tag != "html" and "lang" in given and not self.is_built_in(tag, given)
        if self.passed_over[-1:] == [tag] or tag == "script" or (is_foreign and tag != "input"):
            self.passed_over.append(tag)
        elif not self.passed_over:
            self.texts += [given[name] for name in self.SPOKEN if given.get(name)]

    def is_built_in(self, tag, given):
        return given["lang"] == "it" and tag in ("h1", "label", "button")

    def handle_endtag(self, tag):
        if self.passed_over[-1:] == [tag]:
            self.passed_over.pop()

    def handle_data(self, data):
        if not self.passed_over:
            self.texts.append(data)


def assert_no_english(html):
    assert '<html lang="it"' in html
    text = " ".join(Reader(html).texts)
    assert "ж" in text
    assert [word for word in re.findall("[A-Za-z]+", text) if not NOT_ENGLISH.fullmatch(word)] == []


@pytest.fixture
def study(db):
    return factories.study(name="Prova")


def browser_of(member=None, **options):
    client = Client(headers=ITALIAN, **options)
    if member:
        client.force_login(member.user)
    return client


def test_signing_in_and_links(study, admin, annotator):
    invitation = accounts.invite(admin, ["admin", "annotator", "researcher"])[1]
    to_take_up = accounts.invite(
        admin, ["annotator"], member_id=members.add_rater(study, "person").pk
    )[1]
    reset = accounts.reset_password(factories.user(), None)[1]
    stranger = browser_of()
    answers = [
        *map(stranger.get, ["/sign-in/", invitation, to_take_up, reset, accounts.owner_link()]),
        stranger.get("/link/expired/"),
        stranger.post(invitation, {}),
        stranger.post(invitation, {"username": annotator.name, "password1": "1", "password2": "1"}),
        stranger.post(invitation, {"username": "a b", "password1": "1", "password2": "2"}),
        *(stranger.post("/sign-in/", {"username": "x", "password": "y"}) for _ in range(10)),
        # From an admin's page, whose notice is queued in English.
        stranger.post(f"/studies/{study.pk}/people/", follow=True),
        browser_of(enforce_csrf_checks=True).post("/sign-in/"),
        browser_of(annotator).get(invitation),
        stranger.post(
            reset,
            dict.fromkeys(["new_password1", "new_password2"], factories.PASSWORD),
            follow=True,
        ),
    ]
    assert {answer.status_code for answer in answers} == {200, 403, 410, 429}
    for answer in answers:
        assert_no_english(answer.text)


def test_an_annotators_pages(study, admin, annotator, monkeypatch):
    client, here = browser_of(annotator, raise_request_exception=False), f"/studies/{study.pk}/"
    pages = ["/", "/account/", here, f"{here}grade/", f"{here}my-work/"]
    answers = [*map(client.get, pages), *map(client.get, ["/nowhere/", "/site/", f"{here}report/"])]
    answers.append(client.post("/account/", {"action": "token", "name": "Prova"}))
    answers.append(client.post("/account/", {"action": "password", "old_password": "x"}))

    plans.update(admin, steps=[{"label": "nero", "value": 0}, {"label": "gatto", "value": 1}])
    answers.append(client.get(f"{here}grade/"))
    plans.update(admin, steps=[])
    run(ready_set(study, pairs(6)), ["casa"])
    answers.append(client.get(here))
    first, *_ = grade(annotator, None, most=1) + grade(annotator, 3, most=31)
    save(first, None, is_flagged=True, comment="nero")
    answers += map(client.get, [f"{here}my-work/{query}" for query in ("", "?page=2", "?search=x")])
    grade(annotator, 3)
    answers.append(client.get(here))

    monkeypatch.setattr("annotation.progress.own", lambda member: 1 / 0)
    answers.append(client.get(f"{here}my-work/"))
    assert {answer.status_code for answer in answers} == {200, 403, 404, 500}
    for answer in answers:
        assert_no_english(answer.text)


def test_an_admin_who_also_grades_has_the_bar_in_each_pages_language(study):
    client = browser_of(factories.member(study, "admin", "annotator", "researcher"))
    grade_page = client.get(f"/studies/{study.pk}/grade/").text
    assert_no_english(grade_page)
    assert ">Predictions<" not in grade_page
    assert ">Adjudication<" not in grade_page
    assert "ж" not in client.get(f"/studies/{study.pk}/team/").text


def test_a_participants_pages(study):
    collection = opened(ready_set(study, pairs(1)), most_participants=1)
    path, person = path_of(collection), browser_of()
    answers = [browser_of().post(path, {"agree": "yes"}), person.get(path)]
    answers.append(person.post(path, {"answer": "casa"}))
    answers.append(gap := person.post(path, {"agree": "yes"}, follow=True))
    turn = re.search(r'name="turn" value="(.+?)"', gap.text)[1]
    answers.append(person.post(path, {"turn": turn, "answer": "x" * 101}))
    answers.append(person.post(path, {"turn": turn, "answer": "casa"}, follow=True))
    answers += map(browser_of().get, [path, f"{path}?PROLIFIC_PID=a+b", "/take-part/nothing/"])
    managing.set_open(collection, False)
    answers.append(browser_of().get(path))
    for answer in answers:
        assert_no_english(answer.text)


def test_grading_in_a_browser(study, admin, annotator, page_of):
    run(ready_set(study, pairs(1)), ["casa", "cosa", "##ora", ","])
    practice, *others = Target.objects.all()
    decide(admin, practice.pk, {"casa": 3, "cosa": 3}, purpose="practice")
    for target in others:
        Suggestion.objects.create(
            target=target, word="casa", step=6, evidence="NOUN|Fem Sing|synonym"
        )
    page = page_of(annotator, locale="it-IT")
    page.goto(f"/studies/{study.pk}/grade/")

    def look(selector):
        page.locator(selector).first.wait_for()
        assert_no_english(page.content())

    look("#card")
    press(page, "f", "Enter")
    look("#hint:not(:empty)")
    press(page, "3", "4", "Enter")
    look(".verdict.answer")
    press(page, "Enter")
    look(".verdict.proposed")

    # A draft is left behind, and a save waits for the connection.
    press(page, "2", "2", "Enter", "2", "Backspace")
    look("#unsaved-list .notice")
    saved_cards = Card.objects.filter(purpose="grading", state="saved")
    wait_for(saved_cards.exists, 10)
    page.context.set_offline(True)
    press(page, "5")
    look("#trouble")

    # Meanwhile the same card is changed on another device.
    elsewhere = Save({"steps": {"casa": 7, "cosa": 7}}, saw={})
    grading.save_card(annotator, saved_cards.get().pk, elsewhere)
    page.context.set_offline(False)
    look("#unsaved-list [role=alert]")
    members.remove(annotator)
    page.locator("#unsaved-list [role=alert] button").last.click()
    look("#unsaved-list .error")
    page.goto("/")
    look(".notice.error")
