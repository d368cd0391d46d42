"""Grading only some items or words, and the counts and forecast that follow."""

from collections import Counter

import pytest

from annotation import budget, plans, progress
from annotation.models import Card, Purpose
from annotation.queue import assigning
from corpora import curation
from corpora.models import Target
from studies import jobs
from tests.annotation.factories import decide, grade, pairs, save, team
from tests.corpora.factories import ready_set
from tests.predictions.factories import run


def set_budget(admin, **settings):
    plans.update(admin, **settings)
    jobs.drain([jobs.Queue.GENERAL])


def drawn(study):
    targets = Target.objects.current()
    return targets.exclude(pk__in=budget.left_out(study, targets))


def test_a_budget_of_items_is_the_start_of_the_grading_order(study, admin, annotator):
    sentences = ready_set(study, pairs(6))
    run(sentences, ["casa"])
    assigning.hand_out(annotator)
    in_order = list(sentences.items.order_by("draw"))

    def graded_items():
        return {card.case.target.sentence.item for card in grade(annotator)}

    set_budget(admin, item_budget=2)
    assert graded_items() == set(in_order[:2])
    assert progress.graded_targets(study.pk) == (12, 12)
    assert progress.graded_targets(study.pk, times=1) == (12, 12)
    set_budget(admin, item_budget=3)
    assert graded_items() == {in_order[2]}
    curation.remove_item(in_order[0], confirmed=True)
    jobs.drain([jobs.Queue.GENERAL])
    assert graded_items() == {in_order[3]}
    set_budget(admin, item_budget=None)
    assert graded_items() == set(in_order[4:])


def test_every_word_has_the_same_chance_in_all_its_variants_or_none(study, admin):
    short, long = ("poetry", "Il gatto.", "Un gatto."), pairs(1)[0]
    ready_set(study, [short, long])
    plans.update(admin, word_percent=40)
    times_drawn = Counter()
    for study.seed in range(300):
        words = Counter(word.lower() for word in drawn(study).values_list("word", flat=True))
        assert set(words.values()) == {2}
        assert len(words.keys() - {"gatto"}) in (1, 2)
        times_drawn.update(words.keys())
    assert len(times_drawn) == 4
    assert list(times_drawn.values()) == pytest.approx([120] * 4, abs=25)


def test_a_larger_share_keeps_the_words_of_a_smaller_one(study, admin, annotator):
    plans.update(admin, word_percent=30)
    run(ready_set(study, pairs(5)), ["casa"])
    first = {card.case.target for card in grade(annotator)}
    assert first == set(drawn(study))
    set_budget(admin, word_percent=70)
    second = {card.case.target for card in grade(annotator)}
    assert first and second
    assert first | second == set(drawn(study))


def test_practice_may_be_outside_the_budget(study, admin, annotator):
    sentences = ready_set(study, pairs(3))
    run(sentences, ["casa"])
    last = Target.objects.filter(sentence__item=sentences.items.latest("draw")).first()
    decide(admin, last.pk, {"casa": 2}, purpose=Purpose.PRACTICE)
    set_budget(admin, item_budget=1)
    assert assigning.hand_out(annotator)[0].case.target == last


def test_the_forecast_is_the_gradings_left_at_the_teams_pace(study, admin, client_of):
    plans.update(admin, overlap=2)
    one, two = team(study, 2)
    run(ready_set(study, pairs(10)), ["casa"])
    api = f"/api/studies/{study.pk}/grading/progress/"
    assert client_of(admin).get(api).json()["hours_left"] is None
    for member, seconds in ((one, 30), (two, 90)):
        card = save(assigning.hand_out(member)[0])
        Card.objects.filter(pk=card.pk).update(seconds=seconds)
    assert client_of(admin).get(api).json()["hours_left"] == pytest.approx(118 / 60)
    assert "2.0 <small>hours left" in client_of(admin).get(f"/studies/{study.pk}/team/").text


def test_counts_are_of_targets_and_the_same_everywhere(study, admin, annotator, client_of):
    sentences = ready_set(study, pairs(1))
    run(sentences, ["casa"])
    grade(annotator)
    run(sentences, ["cosa"], model="test/other")
    grade(annotator, most=2)

    def text(member, path):
        return client_of(member).get(f"/studies/{study.pk}/{path}").text

    api = f"/api/studies/{study.pk}/grading/"
    overview = client_of(annotator).get(f"{api}progress/").json()
    assert (overview["done"], overview["total"], overview["own"]) == (2, 6, 6)
    block = client_of(annotator).post(f"{api}next/").json()
    assert (block["progress"]["done"], block["progress"]["left"]) == (6, 4)
    assert all(card["is_revisit"] for card in block["cards"])
    assert client_of(admin).get(f"{api}annotators/").json()["results"][0]["saved"] == 6
    assert "<b>2 of 6</b>. By you: <b>6</b>" in text(annotator, "")
    assert "2 <small>of 6 targets graded" in text(admin, "team/")
    assert "You have graded 6 targets" in text(annotator, "my-work/")
    assert "2 of 6 targets are graded" in text(annotator, "my-work/")
