"""The grading screen in Chromium."""

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation import plans
from annotation.models import Card, Case, Change, Judgement, Ruling, Suggestion
from annotation.queue import assigning
from benchmarks.installation import wait_for
from corpora.models import Target
from tests import factories
from tests.accessibility import violations
from tests.annotation.browser import press, saved, steps, words
from tests.annotation.factories import counted, decide, grade, one_target, pairs, team
from tests.corpora.factories import ready_set
from tests.predictions.factories import run


def test_the_keyboard_alone_grades_goes_back_flags_comments_and_skips(
    six_targets, annotator, screen
):
    page = screen(annotator)
    first, second = words(page)
    press(page, "3", "Enter")
    expect(page.locator("#hint")).to_contain_text("every candidate")
    press(page, "2", "ArrowUp", "6", "f", "c")
    page.keyboard.type("3 sensi?")
    press(page, "Enter", "Enter", "s")
    saved(page)
    assert counted() == sorted([(first, annotator.pk, 6), (second, annotator.pk, 2)])
    done, skipped = Card.objects.order_by("pk")[:2]
    assert (done.is_flagged, done.comment, skipped.state) == (True, "3 sensi?", "skipped")

    page.reload()
    expect(page.locator("#counter")).to_contain_text("1 graded by you · 4 open to you")
    press(page, "Backspace")
    expect(page.locator("#tags")).to_have_text("Skipped")
    press(page, "Backspace", "8")
    saved(page)
    assert Judgement.objects.get(word=first).step == 8
    assert Change.objects.filter(subject=first, before="6", after="8").count() == 1
    press(page, "Enter", *["1", "1", "Enter"] * 5)
    expect(page.locator("#finished")).to_be_visible()
    assert len(counted()) == 12


def test_enter_accepts_suggestions_and_the_whole_scale_is_in_view(study, annotator, screen):
    run(ready_set(study, [("poetry", "🙂 Il gatto <b>è</b> qui.", None)]), ["casa", "cosa"])
    for word in ("casa", "cosa"):
        Suggestion.objects.create(target=Target.objects.get(), word=word, step=2, evidence="NOUN||")
    page = screen(annotator)
    expect(page.locator("#sentence")).to_have_text("🙂 Il gatto <b>è</b> qui.")
    expect(page.locator("mark")).to_have_text("gatto")
    expect(page.locator(".scale")).to_be_in_viewport(ratio=1)
    expect(page.locator(".scale i")).to_have_count(10)
    assert violations(page) == []
    press(page, "g", "5")
    expect(page.get_by_role("dialog")).to_contain_text("highest step")
    press(page, "Escape", "Enter")
    expect(page.locator("#finished")).to_be_visible()
    assert list(Judgement.objects.values_list("step", "suggested")) == [(2, 2), (2, 2)]


def test_mouse_and_touch(six_targets, annotator, screen):
    page = screen(annotator)
    page.locator("#row-1").click()
    page.locator(".scale [data-key='6']").click()
    page.locator("#row-0").click()
    page.locator(".scale [data-key='0']").click()
    assert steps(page) == ["0", "6"]
    page.get_by_role("button", name="Save and next").dblclick()
    saved(page)
    expect(page.locator("#hint")).to_be_empty()

    phone = screen(annotator, viewport={"width": 360, "height": 640}, has_touch=True)
    for key in ("4", "5", "Enter"):
        expect(phone.locator(f".controls [data-key='{key}']")).to_be_in_viewport()
        phone.locator(f".controls [data-key='{key}']").tap()
    saved(phone)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    assert sorted(step for *_, step in counted()) == [0, 4, 5, 6]


def test_a_click_counts_though_the_server_answers_in_the_middle_of_it(
    six_targets, annotator, screen
):
    page = screen(annotator)
    held_back = []
    page.route("**/cards/*/", lambda route: held_back.append(route))
    with page.expect_request("**/cards/*/"):
        press(page, "3", "3", "Enter")
    page.locator("#row-1 .candidate").hover()
    page.mouse.down()
    held_back[0].continue_()
    saved(page)
    page.mouse.up()
    expect(page.locator("#row-1")).to_have_attribute("aria-selected", "true")


def test_a_dropped_connection_and_a_reload_lose_nothing(six_targets, annotator, screen):
    page = screen(annotator)
    page.context.set_offline(True)
    press(page, "3", "3", "Enter", "2", "2", "Enter", "7")
    expect(page.locator("#unsaved")).to_have_text("2 unsaved")
    assert counted() == []
    url, context = page.url, page.context
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(url)
    expect(page.locator("#unsaved")).to_have_text("This target is unsaved")
    assert (steps(page), len(counted())) == (["7", ""], 4)


def test_work_is_saved_after_an_expired_sign_in(six_targets, annotator, screen):
    page = screen(annotator)
    Session.objects.all().delete()
    press(page, "3", "3", "Enter")
    expect(page.locator("#unsaved")).to_have_text("1 unsaved")
    assert counted() == []
    page.get_by_role("link", name="Sign in again").click()
    page.get_by_label("Username").fill(annotator.name)
    page.get_by_label("Password").fill(factories.PASSWORD)
    press(page, "Enter")
    expect(page.locator("#counter")).to_contain_text("1 graded by you · 5 open to you")
    assert len(counted()) == 2


def test_a_second_tab_follows_the_first(six_targets, annotator, screen):
    page = screen(annotator)
    other = page.context.new_page()
    other.goto(page.url)
    other.locator("#card").wait_for()
    press(page, "3", "3", "Enter")
    expect(other.locator("#counter")).to_contain_text("1 graded by you · 5 open to you")
    press(other, "2", "2", "Enter")
    expect(page.locator("#counter")).to_contain_text("2 graded by you · 4 open to you")
    saved(other)
    assert sorted(step for *_, step in counted()) == [2, 2, 3, 3]


def test_blocks_follow_one_another_and_a_new_run_appears_by_itself(study, annotator, screen):
    first = run(ready_set(study, pairs(4)), ["casa"])
    page = screen(annotator)
    for done in range(24):
        expect(page.locator("#counter")).to_contain_text(f"{done} graded by you · {24 - done} open")
        page.locator("#card").wait_for()
        press(page, "3", "Enter")
    expect(page.locator("#finished")).to_be_visible()
    run(first.sentence_set, ["casa", "cosa"])
    page.locator("#card").wait_for()
    assert (words(page), len(counted())) == (["cosa"], 24)


def test_practice_shows_the_right_answers(study, admin, annotator, screen):
    run(ready_set(study, pairs(1)), ["casa"])
    decide(admin, Target.objects.first().pk, {"casa": 6}, purpose="practice", comment="A synonym.")
    page = screen(annotator)
    press(page, "3", "Enter")
    expect(page.locator("#remarks")).to_have_text("0 of 1 right. A synonym.")
    expect(page.locator(".evidence .step")).to_have_text("6")
    press(page, "Enter")
    expect(page.locator("#tags")).to_be_empty()
    assert counted() == []


def test_adjudication_rules_on_what_is_disputed_with_the_same_keys(study, admin, screen):
    plans.update(admin, overlap=2)
    one, two = team(study, 2)
    one_target(study, ["casa", "cosa"])
    grade(one, {"casa": 3, "cosa": 1})
    grade(two, {"casa": 3, "cosa": 6})
    page = screen(admin, "team/adjudication/")
    expect(page.locator("[aria-selected=true]")).to_contain_text(f"6 {two.name}")
    assert violations(page) == []
    press(page, "5", "Enter")
    expect(page.locator("#finished")).to_be_visible()
    assert list(Ruling.objects.values_list("word", "step")) == [("cosa", 5)]
    press(page, "Backspace", "k")
    saved(page)
    assert (Case.objects.get().purpose, Ruling.objects.get(word="casa").step) == ("check", 3)


def test_the_admin_excludes_a_skipped_target(study, admin, annotator, screen):
    one_target(study)
    grade(annotator, None)
    page = screen(admin, "team/adjudication/?list=skipped")
    expect(page.locator("#remarks")).to_have_text(f"{annotator.name} skipped it.")
    press(page, "x", "Enter")
    wait_for(Case.objects.filter(is_excluded=True).exists, 10)
    assert assigning.hand_out(factories.member(study, "annotator")) == []


def test_enter_settles_a_shared_target_that_one_of_two_skipped(study, admin, screen):
    plans.update(admin, overlap=2)
    one, two = team(study, 2)
    one_target(study, ["casa"])
    grade(one, 3)
    grade(two, None)
    page = screen(admin, "team/adjudication/")
    press(page, "Enter")
    expect(page.locator("#finished")).to_be_visible()
    assert not Case.objects.get().is_skipped


def test_suggestions_that_come_late_reach_the_cards_ahead(six_targets, annotator, screen):
    page = screen(annotator)
    expect(page.locator("#row-0")).to_contain_text("no suggestion yet")
    for target in Target.objects.all():
        Suggestion.objects.create(target=target, word="casa", step=2)
    with page.expect_response("**/next/") as refill:
        press(page, "3", "3", "Enter")
    refill.value.finished()
    saved(page)
    press(page, "3", "3", "Enter")
    assert sorted(steps(page)) == ["", "2"]
    saved(page)
    assert set(Judgement.objects.values_list("suggested", flat=True)) == {None}


def test_a_screen_left_open_does_not_keep_its_hold(study, annotator, page_of):
    one_target(study)
    page = page_of(annotator)
    page.clock.install()
    page.goto(f"/studies/{study.pk}/grade/")
    page.locator("#card").wait_for()
    asked = []
    page.on("request", lambda request: asked.append(request.method))
    page.clock.run_for(60_000)
    press(page, "s")
    saved(page)
    assert asked[0] == "PUT"


def test_a_dispute_is_settled_while_new_words_wait_and_a_ruling_is_withdrawn(study, admin, screen):
    plans.update(admin, overlap=2)
    one, two = team(study, 2)
    first = one_target(study, ["casa"])
    grade(one, 1)
    grade(two, 6)
    run(first.sentence_set, ["casa", "vita"])
    page = screen(admin, "team/adjudication/")
    press(page, "5", "Enter")
    expect(page.locator("#finished")).to_be_visible()
    assert list(Ruling.objects.values_list("word", "step")) == [("casa", 5)]
    assert [card.words for card in assigning.hand_out(one)] == [["vita"]]

    page.goto(f"/studies/{study.pk}/team/decisions/")
    page.get_by_role("searchbox").fill("gatto")
    press(page, "Enter")
    page.wait_for_url("**/?search=gatto")
    page.get_by_role("link", name="gatto").click()
    page.locator("#card").wait_for()
    press(page, "w")
    saved(page)
    assert not Ruling.objects.exists() and Case.objects.get().spread == 5


def test_a_short_phone_keeps_the_marked_word_clear_of_the_keypad(study, annotator, screen):
    text = "Il gatto è qui, " + "e non è qui, " * 8 + "e non è là."
    run(ready_set(study, [("poetry", text, None)]), ["casa", "cosa", "vita", "sera", "luce"])
    page = screen(annotator, viewport={"width": 375, "height": 553}, has_touch=True)
    for _ in range(5):
        marked = page.locator("[aria-selected=true]").bounding_box()
        keypad = page.locator(".controls").bounding_box()
        assert 0 <= marked["y"] <= keypad["y"] - marked["height"] + 1
        page.locator(".keypad [data-key='3']").dispatch_event("click")


def test_a_keys_place_works_on_azerty_and_cyrillic_keyboards(six_targets, annotator, screen):
    page = screen(annotator)
    azerty, cyrillic = [('"', "Digit3"), ("è", "Digit7")], [("\u0430", "KeyF")]
    # On a Dvorak keyboard, this is where QWERTY has the key that skips.
    dvorak = [("o", "KeyS")]
    for key, code in [*azerty, *cyrillic, *dvorak]:
        page.locator("#rows").dispatch_event("keydown", {"key": key, "code": code})
    assert (steps(page), page.inner_text("#tags")) == (["3", "7"], "Flagged")
