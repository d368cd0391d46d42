"""An annotator's own step, offered again on the same word in another variant."""

from playwright.sync_api import expect

from annotation import plans
from annotation.models import Judgement, Purpose
from annotation.queue import assigning
from annotation.statistics import agreement
from corpora.models import Target
from tests.annotation.browser import press, saved, steps, words
from tests.annotation.factories import decide, grade, pairs, save, team
from tests.corpora.factories import ready_set, twin_of
from tests.predictions.factories import run


def offered(member):
    """By target and candidate."""
    return {
        (card.case.target_id, row["word"]): row["carried"]
        for card in assigning.hand_out(member)
        for row in card.rows
        if "carried" in row
    }


def test_only_ones_own_step_for_the_same_word_and_candidate_is_offered(study, admin):
    plans.update(admin, overlap=2, suggestions="never")
    one, two = team(study, 2)
    run(
        ready_set(study, pairs(2)),
        lambda target: ["casa", "cosa" if target.sentence.variant == "canonical" else "vita"],
    )
    first = save(assigning.hand_out(one)[0], 0)
    assert offered(one) == {(twin_of(first.case.target).pk, "casa"): 0}
    assert offered(two) == {}


def test_nothing_is_carried_between_different_words_or_from_practice(study, admin, annotator):
    run(ready_set(study, pairs(1)), ["casa"])
    Target.objects.filter(word="nero0", sentence__variant="canonical").update(word="neri0")
    practice = Target.objects.filter(word="gatto0").first()
    decide(admin, practice.pk, {"casa": 2}, purpose=Purpose.PRACTICE)
    grade(annotator)
    carried = Judgement.objects.exclude(carried=None).values_list("target__word", flat=True)
    assert [word.lower() for word in carried] == ["dorme0"]


def test_carried_steps_stay_out_of_the_headline_and_are_counted(study, admin):
    plans.update(admin, overlap=2)
    one, two = team(study, 2)
    run(ready_set(study, pairs(6)), ["casa"])
    grade(one, 3)
    grade(two, lambda card: 2 if "carried" in card.rows[0] else 3)
    figures = agreement.measure(study)
    # Both met each word's variants in the same order, so half of the 36 are unaided for both.
    assert (figures["unaided"]["words"], figures["all"]["words"]) == (18, 36)
    assert figures["unaided"]["confusion"][2][3] == 0
    notes = " ".join(agreement.describe(study))
    assert "For 36 judgements, annotators were offered" in notes
    assert "they carried 18 over" in notes


def test_a_word_key_is_one_annotators_own_and_the_same_in_each_variant(study, admin, client_of):
    plans.update(admin, overlap=2)
    annotators = team(study, 2)
    run(ready_set(study, pairs(1)), ["casa"])
    url = f"/api/studies/{study.pk}/grading/next/"
    cards = [card for each in annotators for card in client_of(each).post(url).json()["cards"]]
    assert len(cards) == 12
    assert len({card["word_key"] for card in cards}) == 6
    assert len({(card["word_key"], card["word"].lower()) for card in cards}) == 6


def test_an_earlier_steps_label_fits_a_phone_in_italian(six_targets, annotator, screen):
    page = screen(annotator, locale="it-IT", viewport={"width": 360, "height": 640})
    for _ in range(3):
        press(page, "1", "2", "Enter")
    expect(page.locator("#unsaved")).to_have_text("Tutto salvato")
    label = page.locator(".carried").first.bounding_box()
    assert label["x"] + label["width"] <= page.locator("#rows .step").first.bounding_box()["x"]


def test_enter_accepts_a_step_given_moments_ago_even_offline(six_targets, annotator, screen):
    page = screen(annotator)
    page.context.set_offline(True)
    given = {}
    for digits in ("10", "23", "45"):
        expect(page.locator(".carried")).to_have_count(0)
        given[page.inner_text("#word").lower()] = dict(zip(words(page), digits, strict=True))
        press(page, *digits, "Enter")
    for _ in range(3):
        expect(page.locator(".carried").first).to_contain_text("Your earlier step")
        shown = dict(zip(words(page), steps(page), strict=True))
        assert shown == given[page.inner_text("#word").lower()]
        press(page, "Enter")
    page.context.set_offline(False)
    saved(page)
    carried = Judgement.objects.exclude(carried=None)
    assert sorted(carried.values_list("step", "carried")) == [(step, step) for step in range(6)]
    assert Judgement.objects.filter(carried=None).count() == 6
