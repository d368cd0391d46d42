import re

from cloze.collecting import managing
from cloze.collecting.choosing import Choice
from corpora.imports import commit
from corpora.models import SentenceSet
from predictions import runs
from studies import accounts, jobs, members
from studies.models import Job
from tests import factories
from tests.annotation import factories as grading
from tests.corpora.factories import imported, preview, ready_set, tagged_file
from tests.corpora.test_desk import TREEBANK
from tests.predictions.factories import run, score


def next_step(client, study):
    """Its button's label, or its words if it has no button."""
    page = client.get(f"/studies/{study.pk}/").text
    card = re.search(r'<section class="card next-step".*?</section>', page, re.DOTALL)[0]
    buttons = re.findall(r'class="button" href="[^"]+">([^<]+)', card)
    assert len(buttons) <= 1
    return buttons[0] if buttons else card


def minimal_pairs(study):
    pairs = ready_set(study, grading.pairs(2))
    pairs.design = pairs.design.renamed({"canonical": "good", "non_canonical": "bad"})
    pairs.save()
    return pairs


def test_an_admin_is_led_through_the_papers_study(study, admin, researcher, client_of):
    client, reader = client_of(admin), client_of(researcher)
    assert next_step(client, study) == "Upload sentences"
    assert "no report yet" in next_step(reader, study)
    upload = preview(study, tagged_file(grading.pairs(1)))
    assert next_step(client, study) == "Check the preview"
    pairs = commit.confirm(upload)
    assert "is finding the words" in next_step(client, study)
    jobs.cancel(pairs.work)
    assert next_step(client, study) == "See the import"
    jobs.retry(pairs.work)
    jobs.drain()
    assert next_step(client, study) == "Start a run"

    failing = runs.start_run(pairs)
    assert "A model is at work" in next_step(client, study)
    Job.objects.filter(group=failing.work).update(state=Job.State.FAILED)
    assert next_step(client, study) == "See the run"
    assert "Try it again, or choose another" in client.get(f"/studies/{study.pk}/runs/").text
    run(SentenceSet.objects.get())
    factories.member(study, "admin", "annotator")
    assert next_step(client, study) == "Invite annotators"
    assert next_step(reader, study) == "Read the report"
    accounts.invite(admin, ["annotator"])
    assert next_step(client, study) == "See the invitations"

    [annotator] = grading.team(study, 1)
    assert next_step(client, study) == "See the progress"
    assert next_step(client_of(annotator), study) == "Start grading"
    grading.grade(annotator, most=1)
    assert next_step(client_of(annotator), study) == "Go on grading"
    [skipped] = grading.grade(annotator, step=None, most=1)
    grading.grade(annotator)
    assert next_step(client_of(annotator), study) == "See my work"
    assert next_step(client, study) == "Adjudicate"
    grading.decide(admin, skipped.case.target_id, is_excluded=True)
    assert next_step(client, study) == "Choose a researcher"
    members.set_roles(admin, ["admin", "researcher"])
    assert next_step(client, study) == "Read the report"


def test_pairs_that_lack_an_order_are_written_before_a_run(study, admin, client_of):
    ready_set(study, [(domain, marked, None) for domain, marked, _ in grading.pairs(2)])
    client = client_of(admin)
    assert next_step(client, study) == "Write the missing variants"
    assert "Write the 2 missing variants" in client.get(f"/studies/{study.pk}/").text


def test_single_sentences_are_offered_the_writing_desk(study, admin, client_of):
    single = imported(preview(study, TREEBANK, "marked.conllu"))
    assert f"/sets/{single.pk}/desk/" in client_of(admin).get(f"/studies/{study.pk}/").text


def test_minimal_pairs_lead_to_the_report_with_no_grading(db, client_of):
    study = factories.study(language="en")
    client = client_of(factories.member(study, "admin", "annotator", "researcher"))
    pairs = minimal_pairs(study)
    assert next_step(client, study) == "Measure surprisal"
    form = client.get(f"/studies/{study.pk}/runs/?surprisal_only=on").text
    assert 'value="openai-community/gpt2" selected' in form
    assert re.search(r'name="surprisal_only"[^>]* checked', form)
    # Even if the run has candidates.
    score(run(pairs))
    assert next_step(client, study) == "Read the report"


def test_a_cloze_study_is_led_through_its_link(study, admin, client_of):
    client = client_of(admin)
    pairs = minimal_pairs(study)
    collection = managing.create(pairs, "Students", "both", Choice(), consent="I agree.")
    assert next_step(client, study) == "See the link"
    managing.set_open(collection, True)
    assert next_step(client, study) == "Follow the answers"
    managing.set_open(collection, False)
    assert next_step(client, study) == "Start a run"


def test_an_annotator_with_nothing_to_grade_is_told_so(study, annotator, client_of):
    assert "nothing for you to grade" in next_step(client_of(annotator), study)
