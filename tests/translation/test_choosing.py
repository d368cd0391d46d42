"""Who gets which language."""

import re

import pytest
from django.test import Client
from playwright.sync_api import expect

from annotation import plans
from annotation.models import Judgement, Suggestion
from cloze.models import Collection
from corpora.models import Target
from studies import tokens
from tests import accessibility
from tests.annotation.browser import press, steps
from tests.annotation.factories import one_target, pairs
from tests.cloze.test_collecting import opened, path_of
from tests.corpora.factories import ready_set
from tests.product.test_pages import furnished

ITALIAN = {"Accept-Language": "it-IT,it;q=0.9,en;q=0.8"}
# For someone with every role.
TRANSLATED = {
    *("studies:sign_in", "studies:link", "studies:account", "cloze:take_part"),
    *("annotation:grade", "annotation:my_work"),
}
PHONE = {"width": 360, "height": 640}


def test_all_but_the_translated_pages_are_english_in_an_italian_browser(study, client_of):
    member, paths = furnished(study, 6, owner=True)
    client = client_of(member)
    client.cookies["django_language"] = "it"
    answers = {name: client.get(path, headers=ITALIAN) for name, path in paths.items()}
    assert {
        name for name, each in answers.items() if b'<html lang="it"' in each.getvalue()
    } == TRANSLATED
    refused = client.post(
        paths["annotation:plan"], {"action": "plan"}, "multipart", headers=ITALIAN
    )
    assert "This field is required." in refused.text


def test_only_a_pages_script_gets_the_api_in_italian(study, annotator, client_of):
    one_target(study, ["casa", "##ora"])
    Suggestion.objects.create(
        target=Target.objects.get(), word="casa", step=5, evidence="NOUN|Fem Sing|synonym"
    )

    def worded(client, headers):
        answer = client.post(f"/api/studies/{study.pk}/grading/next/", headers=headers)
        [card] = answer.json()["cards"]
        return card["analysis"], card["rows"][0]["evidence"], card["settled"][0]["reason"]

    script = worded(client_of(annotator), {"X-Page-Language": "it"})
    assert script == ("nome, sing", "nome, femm sing · sinonimo", "frammento di parola")
    token = tokens.issue_api_token(annotator.user, "Script")[1]
    program = worded(Client(), ITALIAN | {"Authorization": f"Bearer {token}"})
    assert program == ("noun, sg", "noun, fem sg · synonym", "word fragment")


def test_an_admins_own_text_is_never_translated(study, admin, annotator, client_of):
    # Each is also a message in the catalogue.
    own_steps = [{"label": "No word", "value": 0}, {"label": "Related", "value": 1}]
    plans.update(admin, steps=own_steps, guidelines="Skip")
    page = client_of(annotator).get(f"/studies/{study.pk}/grade/", headers=ITALIAN).text
    assert "<b>Related</b>" in page and "<p>Skip</p>" in page

    collection = opened(
        ready_set(study, pairs(1)), title="Guidelines", agree_label="I agree. Begin"
    )
    assert Collection.objects.get().agree_label == ""
    page = Client().get(path_of(collection), headers=ITALIAN).text
    assert ">Guidelines</h1>" in page and ">Acconsento. Inizia</button>" in page
    shown = client_of(admin).get(
        f"/api/studies/{study.pk}/collections/{collection.pk}/", headers=ITALIAN
    )
    assert shown.json()["agree_label"] == "I agree. Begin"


@pytest.mark.parametrize(
    ("preferred", "language"), [("de,it;q=0.8,en;q=0.5", "it"), ("it-CH", "it"), ("fr", "en")]
)
def test_the_browsers_first_language_that_is_on_offer_counts(db, preferred, language):
    page = Client().get("/sign-in/", headers={"Accept-Language": preferred}).text
    assert f'<html lang="{language}">' in page


def test_the_switch_is_remembered_and_stays_on_its_page(db):
    client = Client(headers=ITALIAN)
    assert client.get("/sign-in/?next=/account/&lang=en").url == "/sign-in/?next=%2Faccount%2F"
    assert '<html lang="en">' in client.get("/sign-in/?lang=xx").text
    assert client.get("/", {"lang": "it"}, PATH_INFO="//other/").url == "/%2Fother/"


def test_switching_loses_nothing_that_was_graded_or_typed(study, annotator, page_of):
    sentences = one_target(study, ["casa", "cosa"]).sentence_set
    page = page_of(annotator, locale="it-IT", viewport=PHONE)
    page.goto(f"/studies/{study.pk}/grade/")
    expect(page.locator("#unsaved")).to_have_text("Tutto salvato")
    expect(page.locator(".language-switch")).to_contain_text("Tradotto da un’IA")
    page.locator("#card").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert (
        len({button.bounding_box()["y"] for button in page.locator(".actions button").all()}) == 1
    )
    assert accessibility.violations(page) == []
    press(page, "4", "c")
    page.keyboard.type("Dubbio")
    page.get_by_role("link", name="English").click()
    expect(page.locator("#unsaved")).to_have_text("This target is unsaved")
    expect(page.locator("#comment")).to_have_value("Dubbio")
    assert steps(page) == ["4", ""] and not Judgement.objects.exists()

    page.goto(path_of(opened(sentences), "p1"))
    page.get_by_role("button", name="I agree").click()
    page.locator("#answer").fill("cane")
    page.get_by_role("link", name="Italiano").click()
    expect(page.get_by_role("button", name="Avanti")).to_be_visible()
    expect(page.locator("#answer")).to_have_value("cane")
    expect(page).to_have_url(re.compile(r"/\?PROLIFIC_PID=p1$"))
