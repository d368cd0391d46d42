"""Runs whose running text has changed."""

import random

import pytest

from annotation.resolution import ScoreSource
from corpora import curation
from predictions import costs, running_text, runs
from predictions.models import Candidate, Run
from reports.presentation import methods
from reports.presentation.document import compose
from reports.selection import reportable_runs
from studies import jobs
from studies.errors import Conflict
from studies.models import Resource
from tests.corpora.factories import imported, preview, ready_set, tagged_file
from tests.predictions import factories
from tests.predictions.test_runs import THREE, drain, mask_article, standing, work
from tests.reports.factories import judge, report
from tests.workflows import test_archives as archives

EDITED = [("poetry", "Dorme il gatto bianco.", "Il gatto bianco dorme."), *THREE[1:]]


def change(sentences, pairs):
    imported(preview(sentences.study, tagged_file(pairs), sentence_set=sentences))


def stored(run):
    return set(Candidate.objects.filter(prediction__run=run).values_list("pk", flat=True))


@pytest.fixture
def three(study):
    return ready_set(study, THREE)


@pytest.fixture
def whole(three, tiny):
    run = runs.start_run(three, tiny, context="set")
    drain()
    return run


def test_a_change_outdates_only_the_runs_that_read_it_and_says_so(three, tiny, whole):
    alone = runs.start_run(three, tiny)
    first = runs.start_run(three, tiny, context="first", context_sentences=2)
    drain()
    assert len(costs.cost_of_new_text(three, first_changed=1)) == 2
    [cost] = costs.cost_of_new_text(three, first_changed=2)
    assert whole.label in cost
    curation.remove_item(three.items.get(code="3"), confirmed=True)
    found = [standing(run) for run in (alone, first, whole)]
    assert [each.run.is_outdated for each in found] == [False, False, True]
    assert [each.predicted for each in found] == [12, 12, 12]
    assert found[2].run.label == "Tiny BERT, whole set as context, earlier text"
    assert costs.cost_of_new_text(three, first_changed=2) == []


def test_any_changes_and_their_undoing_leave_a_run_as_it_was(three, whole):
    before, chance = stored(whole), random.Random(0)
    for _ in range(4):
        pairs = list(THREE)
        pairs[chance.randrange(3)] = ("poetry", f"Piove forte {chance.random()}.", None)
        change(three, pairs)
        drain()
        assert standing(whole).run.is_outdated and stored(whole) == before
    change(three, THREE)
    drain()
    found = standing(whole)
    assert (found.state, found.predicted, found.run.is_outdated) == ("done", 14, False)
    assert stored(whole) == before


def test_an_outdated_run_cannot_be_made_to_predict(three, tiny, monkeypatch):
    monkeypatch.setattr("predictions.planning.MOST_TARGETS_A_JOB", 3)
    run = runs.start_run(three, tiny, context="set")
    work(2)
    jobs.cancel(run.work)
    before = stored(run)
    change(three, EDITED)
    assert standing(run).state == "cancelled"
    jobs.retry(run.work)
    with pytest.raises(Conflict, match="earlier text"):
        runs.resume(run)
    drain()
    assert stored(run) == before
    with pytest.raises(Conflict, match="earlier text"):
        running_text.gaps(standing(run).run, [], 128)


def test_the_old_run_stays_until_its_replacement_is_complete(three, whole, client_of, admin):
    change(three, EDITED)
    before, client = stored(whole), client_of(admin)
    address = f"/api/studies/{admin.study_id}/runs/{whole.pk}/"
    new = Run.objects.get(pk=client.post(f"{address}replace/").json()["id"])
    listed = Resource.objects.get()
    Resource.objects.all().delete()
    drain()
    assert standing(new).state == "failed" and stored(whole) == before
    answer = client.get(address).json()
    assert (answer["is_outdated"], answer["replacement"]) == (True, new.pk)

    listed.save()
    factories.predict(new, {"forte": ["piano"]})
    assert reportable_runs(three.study) == [whole]
    assert client.post(f"{address}replace/").json()["id"] == new.pk
    drain()
    assert reportable_runs(three.study) == [new] == list(Run.objects.all())
    assert standing(new).run.label == "Tiny BERT, whole set as context"
    with pytest.raises(Conflict, match="needs no replacing"):
        runs.replace(new)


def test_an_archive_keeps_an_outdated_run_and_its_replacement(three, whole):
    change(three, EDITED)
    jobs.cancel(runs.replace(whole).work)
    archives.imported(archives.archive_of(three.study_id))
    old, new = Run.objects.exclude(sentence_set=three).order_by("created_at")
    assert (old.is_outdated, old.replacement, len(stored(old))) == (True, new, len(stored(whole)))


def test_undoing_the_change_calls_the_replacement_off(three, whole):
    change(three, EDITED)
    runs.replace(whole)
    change(three, THREE)
    drain()
    assert list(Run.objects.values_list("pk", "replacement")) == [(whole.pk, None)]


def test_a_finished_run_in_the_present_text_is_the_replacement(three, tiny, whole):
    change(three, EDITED)
    finished = runs.start_run(three, tiny, context="set")
    drain()
    assert runs.replace(whole) == finished == Run.objects.get()


@pytest.mark.parametrize("place", range(4))
def test_its_report_counts_all_that_an_outdated_run_has(three, annotator, place):
    run = factories.run(three, context="set")
    judge(run, annotator)
    pairs = [*THREE[:place], ("poetry", "Nevica piano.", None), *THREE[place + 1 :]]
    change(three, pairs)
    if place:
        mask_article(three)
    found = standing(run)
    made = report(found.run, source=ScoreSource.ANNOTATORS)
    assert len(made.sample.counted) == found.predicted > 0
    assert made.sample.items.counted.sum() == len(pairs) - 1
    assert made.sentences.score.notna().all()
    lacking = found.run.unpredicted().count()
    assert "in an earlier text" in methods.covered(made)
    assert f"lacks {lacking} targets" in methods.covered(made)


def test_a_report_says_why_it_is_empty_once_every_sentence_has_changed(three):
    run = factories.run(three, context="set")
    change(three, [("poetry", f"Nevica piano {number}.", None) for number in range(3)])
    findings, _ = compose(report(standing(run).run)).sections
    assert "earlier text" in findings.blocks[0].lead
