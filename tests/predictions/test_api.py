import csv

import pytest

from predictions import trials
from predictions.models import Run
from studies import jobs
from tests import factories as people
from tests.corpora.factories import ready_set
from tests.predictions import factories


@pytest.fixture
def api(study):
    return f"/api/studies/{study.pk}"


def drain():
    jobs.drain([jobs.Queue.PREDICTIONS])


def test_a_run_from_start_to_deletion(client_of, admin, sentences, tiny, api):
    client = client_of(admin)
    settings = {"set": sentences.pk, "model": tiny, "context": "first", "context_sentences": 1}
    started = client.post(f"{api}/runs/", settings)
    assert (started.status_code, started.json()["state"]) == (201, "waiting")
    url = f"{api}/runs/{started.json()['id']}/"
    client.post(f"/api/work/{started.json()['work']}/", {"action": "cancel"})
    assert client.get(url).json()["state"] == "cancelled"
    assert client.post(f"{url}resume/").json()["state"] == "waiting"
    drain()
    [run] = client.get(f"{api}/runs/").json()["results"]
    assert run.items() >= (settings | {"state": "done", "predicted": 12, "targets": 12}).items()
    page = client.get(f"{url}predictions/?page_size=5").json()
    first = page["results"][0]
    assert (page["count"], first["text"][first["start"] : first["end"]]) == (12, first["word"])
    assert [candidate["rank"] for candidate in first["candidates"]] == [1, 2, 3, 4, 5]
    assert client.delete(url).status_code == 204
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"model": "lab/unlisted"}, 400),
        ({"model": "a\0b"}, 400),
        ({"context": "first"}, 400),
        ({"context": "first", "context_sentences": 10**12}, 400),
        ({"mode": "beam"}, 400),
        ({"set": 10**30}, 404),
    ],
)
def test_bad_settings_start_nothing(client_of, admin, sentences, api, body, status):
    assert client_of(admin).post(f"{api}/runs/", {"set": sentences.pk} | body).status_code == status
    assert not Run.objects.exists()


def test_another_studys_sets_and_runs_are_out_of_reach(client_of, admin, api):
    run = factories.run(ready_set(people.study()))
    client = client_of(admin)
    assert client.post(f"{api}/runs/", {"set": run.sentence_set_id}).status_code == 404
    assert client.get(f"{api}/runs/").json()["count"] == 0
    for path in ("", "predictions/", "download/"):
        assert client.get(f"{api}/runs/{run.pk}/{path}").status_code == 404
    assert client.get(f"/studies/{admin.study_id}/runs/{run.pk}/").status_code == 404


def test_annotators_see_nothing_and_researchers_change_nothing(
    client_of, annotator, researcher, sentences, api
):
    run = f"runs/{factories.run(sentences).pk}/"
    pages = [f"{api.removeprefix('/api')}/{path}" for path in ("runs/", run, "trials/")]
    paths = ("runs/", run, f"{run}predictions/", f"{run}download/", "trials/")
    for url in [*pages, *(f"{api}/{path}" for path in paths)]:
        assert client_of(annotator).get(url).status_code == 403
        assert client_of(researcher).get(url).status_code == 200
    for url in (pages[0], f"{pages[1]}delete/", f"{api}/runs/", f"{api}/{run}resume/"):
        assert client_of(researcher).post(url).status_code == 403
    assert client_of(researcher).delete(f"{api}/{run}").status_code == 403


def test_the_download_keeps_text_as_text(client_of, admin, study, api):
    run = factories.run(ready_set(study, [("poetry", '=Disse, "sì"', None)]), ["però"])
    response = client_of(admin).get(f"{api}/runs/{run.pk}/download/", HTTP_ACCEPT="text/csv")
    assert response["Content-Type"].startswith("text/csv")
    [row] = csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines())
    assert (row["text"], row["word"], row["candidate"]) == ('\'=Disse, "sì"', "Disse", "però")


def test_a_researcher_tries_a_sentence(client_of, researcher, admin, tiny, api):
    client = client_of(researcher)
    made = client.post(f"{api}/trials/", {"text": "Perche\u0301 no?", "model": tiny}).json()
    assert (made["text"], made["words"]) == ("Perché no?", [])
    drain()
    words = client.get(f"{api}/trials/{made['id']}/").json()["words"]
    assert [(w["start"], w["end"], len(w["candidates"])) for w in words] == [(0, 6, 5), (7, 9, 5)]
    assert client_of(admin).get(f"{api}/trials/{made['id']}/").status_code == 404
    for text in ("?!", "a" * 401):
        assert client.post(f"{api}/trials/", {"text": text}).status_code == 400


def test_only_the_latest_trials_are_kept(admin, tiny):
    made = [trials.try_sentence(admin, "Piove.", tiny) for _ in range(trials.KEPT + 2)]
    assert list(admin.trials.order_by("pk")) == made[2:]
    assert admin.study.jobs.filter(kind="predictions.try").count() == trials.KEPT


def test_queries_do_not_grow_with_the_data(
    client_of, admin, study, sentences, api, django_assert_max_num_queries
):
    client = client_of(admin)

    def counts(run):
        paths = ["runs/", f"runs/{run.pk}/"]
        urls = [f"/studies/{study.pk}/{path}" for path in paths]
        urls += [f"{api}/{path}" for path in (*paths, f"{paths[1]}predictions/")]
        for url in urls:
            with django_assert_max_num_queries(20) as queries:
                assert client.get(url).status_code == 200
            yield len(queries)

    few = list(counts(factories.run(sentences)))
    pairs = [("poetry", f"Dorme il gatto {n}.", f"Il gatto {n} dorme.") for n in range(25)]
    assert list(counts(factories.run(ready_set(study, pairs, "More")))) == few
