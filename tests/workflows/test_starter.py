import pytest

from annotation.models import Judgement
from corpora.imports import commit
from predictions import availability, runs
from predictions.engine import files
from predictions.models import Run
from studies import accounts, jobs
from studies.errors import Refusal
from studies.models import Job
from tests import factories
from tests.corpora.factories import PAIRS, ready_set, tagged_file
from tests.predictions.factories import tiny_model
from tests.studies.test_accounts import sign_up
from workflows import starter
from workflows.starter.downloads import MODELS

UMBERTO, XLM_R = MODELS


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The names that the hub will give. Each is the same tiny model."""
    names, folder = set(), tiny_model(tmp_path)

    def from_hub(name, *_):
        if name not in names:
            raise Refusal(f"“{name}” cannot be downloaded: no route.")
        return folder

    monkeypatch.setattr(files, "_from_hub", from_hub)
    return names


@pytest.fixture
def opened(db, hub, monkeypatch, tmp_path):
    """Opens a starter study whose sentences need no tagger, with these models on the hub."""
    (tmp_path / "few.csv").write_bytes(tagged_file(PAIRS))
    monkeypatch.setattr(starter, "PAIRS", tmp_path / "few.csv")

    def open_study(*models):
        hub.update(models)
        study = starter.create()
        jobs.drain()
        client, _ = sign_up(accounts.owner_link(), "owner")
        return client, f"/studies/{study.pk}/"

    return open_study


def models_run():
    made = Run.objects.order_by("pk")
    assert all(run.is_complete() for run in made)
    return [run.model for run in made]


def test_the_owner_finds_the_papers_pairs_with_credit_two_models_and_no_judgements(db):
    study = starter.create()
    jobs.drain([jobs.Queue.GENERAL])
    client, _ = sign_up(accounts.owner_link(), "owner")
    page = client.get(f"/studies/{study.pk}/").text
    assert all(text in page for text in ("18 pairs", "Delmonte", "UmBERTo", "XLM-R"))
    assert "is downloading a language model" in page
    assert Job.objects.filter(queue=jobs.Queue.PREDICTIONS, state="waiting").count() == 2
    assert not Judgement.objects.exists()


def test_umberto_comes_first_where_it_can_be_had(opened):
    client, overview = opened(UMBERTO, XLM_R)
    assert models_run() == [UMBERTO, XLM_R]
    assert "could not be downloaded" not in client.get(overview).text
    assert availability.propose_model(factories.study()).model.name == UMBERTO


def test_without_umberto_there_is_a_working_run_and_it_can_follow_later(opened, hub):
    client, overview = opened(XLM_R)
    assert models_run() == [XLM_R]
    assert "Start grading" in client.get(overview).text
    for page in (client.get(overview).text, client.get(f"{overview}runs/").text):
        assert "UmBERTo could not be downloaded" in page and "no route" in page
        assert "The predictions here are by XLM-R," in page
        assert "notice error" not in page

    own_study = factories.study()
    ready_set(own_study)
    client.force_login(factories.member(own_study, "admin").user)
    form = client.get(f"/studies/{own_study.pk}/runs/").text
    assert f'value="{XLM_R}" selected' in form and "So XLM-R is chosen here" in form

    pairs = Run.objects.get().sentence_set
    client.force_login(pairs.study.members.get().user)
    # One that is started by hand fails, and is not named as if it had made predictions.
    runs.start_run(pairs, UMBERTO)
    jobs.drain()
    assert "The predictions here are by XLM-R," in client.get(overview).text

    hub.add(UMBERTO)
    for _ in range(2):
        client.post(f"{overview}retry-starter/")
        jobs.drain()
    assert models_run() == [XLM_R, UMBERTO]
    assert "could not be downloaded" not in client.get(overview).text


def test_with_no_network_one_button_sets_it_all_going_again(opened, hub, monkeypatch):
    def no_tagger(*_, **__):
        raise Refusal("The tagger cannot be downloaded.")

    with monkeypatch.context() as offline:
        offline.setattr(commit.storing, "store", no_tagger)
        client, overview = opened()
    page = client.get(overview).text
    assert "can reach the internet" in page and "The tagger cannot be downloaded." in page
    assert "notice error" not in page
    assert models_run() == []

    hub.add(XLM_R)
    client.post(f"{overview}retry-starter/")
    jobs.drain()
    assert models_run() == [XLM_R]
    assert "Start grading" in client.get(overview).text

    hub.add(UMBERTO)
    client.post(f"{overview}retry-starter/")
    jobs.drain()
    assert models_run() == [XLM_R, UMBERTO]
