"""Left-to-right runs, every word's surprisal, cosines in context and supplied words."""

import csv

import pytest
from django.db import connection
from pytest import approx

from annotation.models import Case
from annotation.resolution import ScoreSource
from corpora import configuring, curation
from corpora.models import Sentence
from predictions import measuring, planning, reading, runs, stored_surprisal, storing, trials
from predictions.engine.values import Gap, WordsForGap
from predictions.models import Candidate, Run
from predictions.sources.loading import load
from reports import exports
from reports.data_files import making
from studies import jobs, resources
from studies.errors import Conflict, Refusal
from tests.corpora.factories import PAIRS, ready_set
from tests.predictions import factories
from tests.predictions.left_to_right import sentence
from tests.predictions.stock import gap
from tests.predictions.test_runs import drain, mask_article, standing, work

ENDINGS = [
    ("poetry", "Il gatto nero dorme", "Il gatto nero mangia"),
    ("poetry", "Il gatto nero corre", None),
]


def api(run):
    return f"/api/studies/{run.sentence_set.study_id}/runs/{run.pk}/"


def download(client, run, query=""):
    response = client.get(f"{api(run)}download/?{query}")
    return list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))


def with_gaps(study):
    """A set whose sentences end in their gaps."""
    made = ready_set(study, ENDINGS)
    for each in Sentence.objects.all():
        each.regions = [["target", len("Il gatto nero "), len(each.text)]]
        each.save()
    made.regions = ["target"]
    made.save()
    return made


@pytest.mark.parametrize("model", ["tiny", "decoder"])
def test_a_run_is_done_only_once_it_has_every_measure(request, sentences, client_of, admin, model):
    name = request.getfixturevalue(model)
    run, seen = runs.start_run(sentences, name), []
    while (found := standing(run)).state != "done":
        seen.append((found.predicted, found.scored, found.lacking_context_cosines))
        work()
    assert list(dict.fromkeys(seen)) == [(0, 0, 0), (12, 0, 12), (12, 4, 12)]
    loaded = load(name)
    assert (found.run.kind, found.is_complete) == (loaded.kind, True)

    rows = download(client_of(admin), run)
    assert any(row["context_cosine"] for row in rows)
    for row in rows:
        asked = WordsForGap(
            Gap(row["text"], int(row["start"]), int(row["end"])), [row["candidate"]]
        )
        if row["kind"] in ("fragment", "no_word"):
            assert row["context_cosine"] == ""
        elif row["word"] == "gatto":
            [[expected]] = loaded.context_cosines([asked])
            assert float(row["context_cosine"]) == approx(expected, abs=1e-4)

    words = download(client_of(admin), run, "table=words")
    assert ",".join(words[0]) == "id,variant,text,word,start,end,region,surprisal"
    [expected] = loaded.score_sentences([sentence(PAIRS[0][1])])
    assert [(row["word"], float(row["surprisal"])) for row in words[:4]] == [
        (word, approx(unit.surprisal, abs=1e-4))
        for word, unit in zip(["Dorme", "il", "gatto", "nero"], expected.units, strict=False)
    ]
    totals = download(client_of(admin), run, "table=sentences")
    assert float(totals[0]["surprisal"]) == approx(expected.surprisal, abs=1e-4)
    units = {row[:3]: row.surprisal for row in stored_surprisal.units([run])}
    for made in run.predictions.all():
        place = made.target.sentence_id, made.target.start, made.target.end
        assert made.surprisal == approx(units[place], abs=1e-3)


def test_another_runs_candidates_go_ahead_of_the_later_measures(sentences, tiny):
    first = runs.start_run(sentences, tiny)
    work(3)
    second = runs.start_run(sentences, tiny, mode="whole_words")
    work(2)
    assert (standing(first).scored, standing(second).predicted) == (0, 12)


def test_an_older_run_gains_its_measures(sentences, tiny, client_of, admin, researcher):
    run = runs.start_run(sentences, tiny, every_word=False, context_cosines=False)
    drain()
    client, page = client_of(admin), api(run).removeprefix("/api")
    assert "context_cosine" not in download(client, run)[0]
    assert client.get(f"{api(run)}download/?table=words").status_code == 409
    assert "An admin can add" in client_of(researcher).get(page).text
    assert client.post(f"{api(run)}measures/", {}).status_code == 400
    assert client.post(f"{api(run)}measures/", {"every_word": True}).json()["state"] == "waiting"
    for _ in range(2):
        client.post(f"{page}measures/", {"measure": "context_cosines"}, format="multipart")
    jobs.cancel(run.work)
    mask_article(sentences)
    mask_article(sentences, False)
    status = jobs.status(run.work)
    assert (status.state, status.done, status.total) == ("cancelled", 0, 4)
    # As when it comes with an archive.
    jobs.forget(run.work)
    assert standing(run).state == "unfinished"
    runs.resume(run)
    drain()
    assert (standing(run).state, run.scores.count(), run.predictions.count()) == ("done", 4, 12)
    assert not Candidate.objects.filter(kind="word", context_cosine=None).exists()
    assert "Add cosines" not in client.get(page).text


def test_a_left_to_right_run_has_no_mode_and_is_never_called_masked(
    sentences, decoder, client_of, admin
):
    first, second = (runs.start_run(sentences, decoder, mode=mode) for mode in Run.Mode.values)
    drain()
    assert sorted(run.label for run in Run.objects.all()) == ["Tiny GPT", "Tiny GPT, run 2"]
    with pytest.raises(runs.AlreadyRun):
        runs.start_run(sentences, decoder, again=False)
    assert Case.objects.count() == 12
    described = client_of(admin).get(api(first)).json()
    assert (described["kind"], described["mode"]) == ("left_to_right", "whole_words")
    page = client_of(admin).get(api(second).removeprefix("/api")).text
    shown = page[page.index("<h1>") : page.index("<h2>Try a sentence")]
    assert "mask" not in shown.replace('class="masked"', "").lower()


@pytest.mark.parametrize("language", ["it", "en"])
def test_left_to_right_models_are_listed_after_the_default(db, language):
    names = [model.name for model in resources.available(resources.MODEL, language)]
    assert names[0] not in resources.LEFT_TO_RIGHT_MODELS
    assert names[-1] in resources.LEFT_TO_RIGHT_MODELS


def test_a_run_of_plain_surprisal_needs_no_target_and_leaves_nothing_to_grade(
    sentences, decoder, client_of, admin
):
    sentences.targets.update(retired_at=sentences.created_at)
    client, address = client_of(admin), f"/api/studies/{admin.study_id}/runs/"
    settings = {"set": sentences.pk, "model": decoder, "plain": True}
    assert client.post(address, settings).status_code == 400
    run = Run.objects.get(pk=client.post(address, settings | {"candidates": False}).json()["id"])
    drain()
    expected = {"state": "done", "label": "Tiny GPT, plain surprisal", "targets": 0, "scored": 4}
    assert client.get(api(run)).json().items() >= expected.items()
    assert not run.predictions.exists()
    [plain] = load(decoder).score_sentences([sentence(PAIRS[0][1])], plain=True)
    assert [row["surprisal"] and float(row["surprisal"]) for row in download(client, run)[:2]] == [
        "",
        approx(plain.units[1].surprisal, abs=1e-4),
    ]
    assert client.get(f"{api(run)}download/?table=candidates").status_code == 409
    assert client.post(f"{api(run)}measures/", {"context_cosines": True}).status_code == 400


def test_a_masked_models_surprisal_is_never_called_plain(sentences, tiny):
    run = runs.start_run(sentences, tiny, has_candidates=False, plain=True)
    drain()
    assert standing(run).run.label == "Tiny BERT, surprisal only"


def test_running_text_is_read_in_its_order_and_as_one_text(study, decoder, monkeypatch):
    monkeypatch.setattr(planning, "CHARACTERS_A_JOB", 400)
    monkeypatch.setattr(planning, "MOST_TARGETS_A_JOB", 400)
    texts = [f"Penso a un re n. {n}." for n in range(24)]
    sentences = ready_set(study, [("poetry", text, None) for text in texts])
    run = runs.start_run(sentences, decoder, context="set", context_cosines=False)
    drain()
    places = run.predictions.order_by("pk").values_list("target__sentence__item__position")
    assert list(places) == sorted(places)
    whole = " ".join(texts)
    [expected] = load(decoder).score_sentences([sentence(whole)])
    assert expected.is_windowed
    assert sum(stored_surprisal.totals([run]).values()) == approx(expected.surprisal, abs=0.01)
    last = run.predictions.latest("pk")
    [unit] = [unit for unit in expected.units if unit.start == whole.rindex("Penso")]
    assert last.surprisal == approx(unit.surprisal, abs=1e-3)


def test_a_run_of_surprisal_alone_is_tied_to_its_running_text(sentences, decoder):
    run = runs.start_run(sentences, decoder, context="set", has_candidates=False)
    drain()
    with pytest.raises(Conflict, match="running text"):
        curation.remove_item(sentences.items.get(code="1"))
    curation.remove_item(sentences.items.get(code="1"), confirmed=True)
    assert standing(run).run.is_outdated
    replacement = runs.replace(run)
    drain()
    assert (Run.objects.get(), replacement.scores.count()) == (replacement, 2)


@pytest.mark.parametrize("model", ["tiny", "decoder"])
def test_supplied_words_are_ranked_with_all_that_share_their_gap(
    request, study, client_of, researcher, monkeypatch, model
):
    name = request.getfixturevalue(model)
    run = runs.start_run(with_gaps(study), name, has_candidates=False)
    drain()
    asked = WordsForGap(gap("Il gatto nero {dorme}"), ["dorme", "mangia", "corre"])
    [expected] = load(name).score_words([asked])
    client = client_of(researcher)
    # A large file goes through a worker, and must still be the table that was asked for.
    monkeypatch.setattr(making, "MOST_TARGETS_AT_ONCE", 0)
    waiting = client.get(f"{api(run).removeprefix('/api')}download/?table=supplied")
    jobs.drain([jobs.Queue.REPORTS])
    rows = list(csv.DictReader(client.get(waiting.url).getvalue().decode().splitlines()))
    assert [(r["word"], float(r["probability"])) for r in rows] == [
        (word.text, approx(word.probability, rel=1e-3)) for word in expected
    ]
    assert [(r["piece_rank"], r["rank_in_list"]) for r in rows] == [
        (str(word.piece_rank or ""), str(word.rank_in_list)) for word in expected
    ]
    [first] = client.get(f"{api(run)}surprisal/?page_size=1").json()["results"]
    [own] = [word for word in expected if word.text == first["supplied"]["text"]]
    assert first["supplied"]["rank_in_list"] == own.rank_in_list
    assert first["regions"][0]["surprisal"] == approx(own.surprisal, abs=1e-3)
    assert first["surprisal"] == approx(sum(u["surprisal"] for u in first["units"]), abs=1e-3)


def test_a_sentence_with_another_gap_is_scored_afresh(study, decoder):
    sentences = with_gaps(study)
    run = runs.start_run(sentences, decoder, has_candidates=False)
    drain()
    before = set(run.scores.values_list("pk", flat=True))
    Sentence.objects.filter(text__endswith="corre").update(regions=[["target", 3, 8]])
    runs.follow_set(sentences)
    drain()
    [new] = run.scores.exclude(pk__in=before)
    assert (new.score.supplied[:2], run.scores.count()) == ((3, 8), 3)


def test_an_archived_sets_run_gains_nothing(sentences):
    run = factories.run(sentences)
    configuring.change_set(sentences, archived=True)
    with pytest.raises(Refusal, match="archived"):
        runs.add_measures(run, every_word=True)


@pytest.mark.parametrize("text", ["Il gatto ___ qui.", "Il gatto [dorme] qui."])
def test_words_are_tried_in_a_gap(client_of, researcher, decoder, text):
    client, address = client_of(researcher), f"/api/studies/{researcher.study_id}/trials/"
    asked = {"text": text, "model": decoder, "supplied_words": ["dorme", "cup", "cup"]}
    made = client.post(address, asked).json()
    drain()
    tried = client.get(f"{address}{made['id']}/").json()
    assert (tried["text"], tried["gap"]) == ("Il gatto dorme qui.", [9, 14])
    lists = [WordsForGap(gap("Il gatto {dorme} qui."), ["dorme", "cup"])]
    [expected], [cosines] = load(decoder).score_words(lists), load(decoder).context_cosines(lists)
    assert [(w["text"], w["piece_rank"], w["context_cosine"]) for w in tried["supplied_words"]] == [
        (word.text, word.piece_rank, approx(cosine, abs=1e-4))
        for word, cosine in zip(expected, cosines, strict=True)
    ]
    assert tried["kind"] == "left_to_right"
    assert all(c["context_cosine"] is not None for c in tried["words"][1]["candidates"])


def test_a_tried_word_has_its_place_among_the_candidates(researcher, decoder):
    [outcome] = load(decoder).predict([gap("Il gatto {precipitevolissimo} qui.")])
    second = outcome.guesses[1].text
    text = "Il gatto [precipitevolissimo] qui."
    trial = trials.try_sentence(researcher, text, decoder, supplied_words=[second])
    drain()
    trial.refresh_from_db()
    likelier, own = reading.tried_words(trial)
    assert (likelier["text"], likelier["candidate_rank"]) == (second, 2)
    assert (own["candidate_rank"], own["piece_rank"], own["rank_in_list"]) == (None, None, 2)


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("Il gatto dorme.", ["corre"], "Mark the one place"),
        ("Il ___ ___.", ["corre"], "Mark the one place"),
        ("Il gatt___ dorme.", ["o"], "inside a word"),
        ("Il ___ dorme.", ["?"], "cannot be tried"),
        ("Il ___ dorme.", [f"n{n}" for n in range(201)], "200 words at most"),
    ],
)
def test_words_that_cannot_be_tried_are_refused(admin, text, words, message):
    with pytest.raises(Refusal, match=message):
        trials.try_sentence(admin, text, supplied_words=words)


@pytest.mark.parametrize(
    ("asked", "said", "unsaid"),
    [
        ({}, ["Pimentel & Meister", "Its cosine in context", "five likeliest whole"], ["no start"]),
        ({"has_candidates": False, "plain": True}, ["no start token"], ["Pimentel", "likeliest"]),
    ],
)
def test_the_methods_say_what_a_left_to_right_run_did(
    sentences, decoder, tmp_path, asked, said, unsaid
):
    run = runs.start_run(sentences, decoder, **asked)
    drain()
    exports.write_folder(Run.objects.get(pk=run.pk), ScoreSource.ANNOTATORS, tmp_path)
    text = (tmp_path / "methods.txt").read_text()
    assert [phrase for phrase in ["left-to-right language", *said] if phrase not in text] == []
    assert [phrase for phrase in ["mask", "both sides", *unsaid] if phrase in text] == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Counts the steps of SQLite's queries")
def test_a_job_costs_the_database_no_more_in_a_larger_set(study, decoder):
    def steps_of_a_job(items):
        pairs = [("poetry", f"Il gatto {number} dorme", None) for number in range(items)]
        run = factories.run(ready_set(study, pairs, f"{items} items"), {}, every_word=True)
        ids = list(run.unscored().values_list("pk", flat=True)[:60])
        model, steps = load(decoder), []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        try:
            storing.store_scores(run, measuring.scores(run, model, ids))
        finally:
            connection.connection.set_progress_handler(None, 0)
        assert run.scores.count() == 60
        return len(steps)

    assert steps_of_a_job(240) < 1.5 * steps_of_a_job(60)
