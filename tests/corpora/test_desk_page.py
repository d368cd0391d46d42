"""The writing desk in a browser."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from corpora.desk import origins
from corpora.imports import commit, uploads
from tests import accessibility
from tests import factories as people
from tests.corpora.factories import imported, preview
from tests.corpora.test_desk import DRAFT, TREEBANK, Desk, counted, drain, marked_set

pytestmark = pytest.mark.django_db(transaction=True)
# Longer than the desk takes for a double press.
READING_MS = 400


def accept(page, key="Enter"):
    page.wait_for_timeout(READING_MS)
    page.keyboard.press(key)


def test_single_sentences_get_their_variants_by_keyboard(study, admin, page_of):
    made = imported(preview(study, TREEBANK, "marked.conllu"))
    page = page_of(admin)
    page.goto(f"/studies/{study.pk}/sets/{made.pk}/")
    page.get_by_role("link", name="write their canonical variants").click()
    page.get_by_role("button", name="Write canonical variants").click()
    box, keys = page.get_by_role("textbox", name="Canonical"), page.keyboard
    expect(box).to_be_focused()
    assert not accessibility.violations(page)

    keys.press("PageDown")
    expect(box).to_have_value(DRAFT)
    expect(page.locator("#explanation")).to_contain_text("adjunct")
    expect(page.locator("#siblings mark")).to_have_text(["Nel", "parco"])
    keys.press("PageUp")
    box.fill("Maria legge il libro.")
    expect(page.locator("#siblings del")).to_have_text(["Di", "sera"])
    # The second Enter must not accept a draft that nobody has read.
    box.evaluate(
        """box => [1, 2].forEach(() =>
            box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true})))"""
    )
    expect(box).to_have_value(DRAFT)
    accept(page)

    expect(page.locator("#explanation")).to_contain_text("No rule applies")
    accept(page)
    expect(page.locator("#same")).to_be_visible()
    keys.press("Alt+ArrowDown")
    expect(box).to_have_value("Mangia Luca pane.")
    for key in ("Tab", "ArrowRight", "Shift+ArrowLeft", "Shift+ArrowLeft"):
        keys.press(key)
    expect(box).to_have_value("Pane mangia Luca.")
    box.focus()
    keys.type("Ora ")
    for earlier in ("OraPane mangia Luca.", "Pane mangia Luca.", "Mangia pane Luca."):
        keys.press("Control+z")
        expect(box).to_have_value(earlier)
    expect(page.get_by_role("option")).to_have_text(["Mangia", "pane", "Luca"])
    keys.press("Control+Shift+Z")
    expect(box).to_have_value("Pane mangia Luca.")
    keys.press("Escape")
    expect(box).to_have_value("Luca mangia pane.")
    keys.press("Escape")
    page.reload()
    expect(box).to_have_value("Pane mangia Luca.")
    accept(page)
    expect(page.get_by_text("Every pair has this variant")).to_be_visible()

    keys.press("PageUp")
    for typed, moved in [
        ("«Luca dorme?»", "«Dorme Luca?»"),
        ("«Luca» dorme.", "Dorme «Luca»."),
    ]:
        box.fill(typed)
        box.evaluate("box => box.setSelectionRange(1, 5)")
        keys.press("Alt+ArrowDown")
        expect(box).to_have_value(moved)
    box.fill("Luca mangia del pane.")
    keys.press("Enter")
    expect(page.locator("#saving")).to_have_text("All saved")
    expect(page.locator("#counts")).to_have_text("3 of 3 written, 0 to go")
    drain()
    assert Desk(None, made).texts() == {
        "1": "Maria legge il libro.",
        "2": DRAFT,
        "3": "Luca mangia del pane.",
    }
    assert origins.count(made) == counted(unchanged=1, edited=1, without_draft=1)


def test_no_text_is_lost_to_a_colleague_a_lost_connection_or_an_expired_sign_in(
    study, admin, page_of, client_of
):
    made = marked_set(study)
    colleague = Desk(client_of(people.member(study, "admin")), made)
    page = page_of(admin)
    page.goto(f"/studies/{study.pk}/sets/{made.pk}/desk/")
    box = page.get_by_role("textbox", name="Canonical")
    box.fill("Maria legge il libro.")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(box).to_have_value(DRAFT)
    accept(page)
    expect(page.locator("#saving")).to_have_text("2 not saved yet")

    colleague.accept("1", "Maria legge un libro.")
    Session.objects.all().delete()
    page.context.set_offline(False)
    box.fill("Luca mangia del")
    page.get_by_role("link", name="Sign in again").click()
    page.get_by_label("Username").fill(admin.user.username)
    page.get_by_label("Password").fill(people.PASSWORD)
    page.keyboard.press("Enter")

    expect(page.locator("#refused")).to_contain_text("Maria legge un libro.")
    expect(page.locator("#refused .sentence")).to_have_text("Maria legge il libro.")
    expect(page.locator("#counts")).to_have_text("2 of 3 written, 1 to go")
    drain()
    assert colleague.texts() == {"1": "Maria legge un libro.", "2": DRAFT}
    expect(box).to_have_value("Luca mangia del")
    page.get_by_role("button", name="Put mine in its place").click()
    expect(page.locator("#saving")).to_have_text("All saved")
    drain()
    assert colleague.texts() == {"1": "Maria legge il libro.", "2": DRAFT}

    # An import that the page has not heard of only delays a text.
    commit.confirm(uploads.start_edit(made.items.get(code="2"), domain="verse"))
    box.fill("Luca mangia del pane.")
    box.press("Enter")
    expect(page.locator("#obstacle")).to_be_visible()
    expect(page.locator("#saving")).to_have_text("1 not saved yet")
    drain()
    expect(page.locator("#saving")).to_have_text("All saved", timeout=20_000)
