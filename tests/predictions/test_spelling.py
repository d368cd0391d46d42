"""Words that a model cannot spell, or spells in its own way."""

import json
import shutil

import pytest

from annotation.resolution import ScoreSource
from predictions import export, runs, trials
from predictions.engine.values import Guess, Outcome
from predictions.models import Candidate, Prediction
from predictions.sources.loading import load
from predictions.storing import unsaved
from predictions.upgrading import drop_cosines_of_unknown_words
from reports import exports
from tests.corpora.factories import ready_set
from tests.predictions import factories
from tests.predictions.stock import gap
from tests.predictions.test_runs import drain
from tests.reports.factories import judge, report, rows


def lower_cased(folder):
    settings = folder / "tokenizer_config.json"
    others = json.loads(settings.read_text()) if settings.exists() else {}
    settings.write_text(json.dumps(others | {"do_lower_case": True}))
    return load(str(folder))


@pytest.mark.parametrize("context", ["sentence", "set"])
def test_a_run_counts_what_its_model_cannot_spell(study, tiny, client_of, admin, context):
    texts = ["Penso a un σπίτι verde.", "Penso — verde.", "Penso verde."]
    sentences = ready_set(study, [("poetry", text, None) for text in texts])
    run = runs.start_run(sentences, tiny, context=context)
    drain()
    header, table = export.table(run)
    cells = [dict(zip(header, row, strict=True)) for row in table]
    assert [row["word"] for row in cells if row["cosine"] is None] == ["σπίτι"] * 5
    client, address = client_of(admin), f"/studies/{study.pk}/runs/{run.pk}/"
    answer = client.get(f"/api{address}").json()
    assert (answer["unknown_targets"], answer["unknown_sentences"]) == (1, 2)
    listed = client.get(f"/api{address}predictions/").json()["results"]
    [unknown] = [each for each in listed if each["is_unknown_word"]]
    assert {candidate["cosine"] for candidate in unknown["candidates"]} == {None}
    assert "cannot spell 1 target." in client.get(address).text


@pytest.mark.parametrize("unknown", [{"gatto"}, {"gatto", "nero", "dorme", "riforma"}, None])
def test_a_report_leaves_missing_cosines_out(sentences, annotator, tmp_path, unknown):
    def outcome(target):
        is_unknown = unknown is None or target.word.lower() in unknown
        cosine = None if is_unknown else target.start / 30
        guesses = [Guess(f"w{len(target.word)}", 0.5, cosine)]
        return Outcome(guesses, 1, 6.0, 8.0, None, False, is_unknown_word=is_unknown)

    run = factories.run(sentences, outcome)
    judge(run, annotator, {"w4": 2, "w5": 6, "w7": 4})
    made, spelled = report(run), run.predictions.filter(is_unknown_word=False).count()
    of_targets = made.overall.query("unit == 'target' and method == 'pearson'").set_index("measure")
    assert (of_targets.n.cosine, of_targets.n.probability) == (spelled, 12)
    writer = exports.Writer(made, tmp_path)
    for product in ("targets.csv", "methods.txt"):
        for step in writer.steps(product):
            step()
    for name in writer.document.figures:
        writer.figure(name, "svg")
        assert "nan" not in (tmp_path / f"{name}.svg").read_text().split()
    assert writer.document.sections
    cosines = [row["cosine"] for row in rows((tmp_path / "targets.csv").read_bytes())]
    assert cosines.count("") == 12 - spelled
    assert f"cannot spell {12 - spelled} targets" in (tmp_path / "methods.txt").read_text()


@pytest.mark.parametrize(
    ("has_surprisal", "measures", "is_unknown"),
    [
        (True, {"pieces": 3, "surprisal": None}, True),
        (True, {"pieces": 3, "surprisal": 9.0}, False),
        (False, {"pieces": 1, "surprisal": None}, True),
        (False, {"pieces": 1, "surprisal": None, "target_rank": 7}, False),
        (False, {"pieces": 3, "surprisal": None}, False),
    ],
)
def test_stored_cosines_go_where_the_word_was_unknown(
    sentences, has_surprisal, measures, is_unknown
):
    factories.predict(factories.run(sentences, [], surprisal=has_surprisal), ["cane"], **measures)
    drop_cosines_of_unknown_words(Prediction.objects.all(), Candidate.objects.all())
    assert Candidate.objects.filter(cosine=None).count() == (12 if is_unknown else 0)


def test_do_lower_case_is_heeded_by_any_tokenizer(tmp_path):
    model = lower_cased(factories.tiny_umberto(tmp_path))
    upper, lower = model.predict([gap("PENSO A UN {VERDE}."), gap("penso a un {verde}.")])
    assert not upper.has_unknown_token and upper.pieces == lower.pieces
    assert [guess.text for guess in upper.guesses] == [guess.text for guess in lower.guesses]


def test_identical_is_judged_as_each_model_spells(study, annotator, tiny_folder, tmp_path):
    stripping = lower_cased(shutil.copytree(tiny_folder, tmp_path / "uncased"))
    sentences, made = ready_set(study, [("poetry", "La Città.", None)]), []
    for model in (stripping, load(str(tiny_folder))):
        [real] = model.predict([gap("La {Città}.")])
        outcome = Outcome([Guess("citta", 0.5, 0.9)], 1, 6.0, 8.0, 1, False, real.spelling)
        made.append(factories.run(sentences, {"Città": outcome}, model=model.name))
    judge(made[1], annotator, 3)
    uncased, cased = (report(run, source=ScoreSource.ANNOTATORS).sample.counted for run in made)
    assert (uncased.hit.item(), uncased.score.item()) == (1, 1)
    assert cased.hit.item() == 0 < cased.score.item() < 1


def test_an_apostrophe_typed_for_an_accent_is_masked_with_its_word(admin, tiny):
    trial = trials.try_sentence(admin, "E' tardi, la citta’ dice 'casa' all'alba.", tiny)
    drain()
    trial.refresh_from_db()
    words = [trial.text[start:end] for start, end, _ in trial.outcomes]
    assert words == ["E'", "tardi", "la", "citta’", "dice", "casa", "all", "alba"]

    model = load(tiny)
    assert model.frame(gap("La {citta'} dorme.")).after == model.vocabulary.pieces("dorme.")
    guesses = [Guess("citta", 0.5, 0.9), Guess("città", 0.2, 0.9)]
    assert unsaved("citta'", Outcome(guesses, 2, 6.0, 8.0, None, False), "it")[0].hit_rank == 2
