import csv

import pytest
from django.conf import settings

from annotation.suggestions.work import NO_TAGGER
from studies.errors import Refusal
from tests.predictions.factories import tiny_model
from tests.predictions.left_to_right import tiny_decoder
from tests.workflows import commands
from workflows import starter
from workflows.commands import output, predict

CANDIDATES = "id,domain,variant,text,word,start,end,band,rank,candidate,probability,cosine"
SENTENCES = "id,domain,variant,masked,score,probability,cosine"
CORRELATIONS = "domain,variant,unit,measure,method,r,low,high,n"


def rows(path, columns):
    text = path.read_text()
    assert text.startswith(columns)
    return list(csv.DictReader(text.splitlines()))


def test_a_file_becomes_predictions_and_a_report_and_the_site_is_untouched(installation, tmp_path):
    out, report = tmp_path / "p.csv", tmp_path / "new/report"
    model = tiny_model(tmp_path / "model")
    # With the tests' pipelines, and without any wordnet that may have been added beside them.
    (settings.DOWNLOADS / "spacy").mkdir(parents=True, exist_ok=True)
    (tmp_path / "spacy").symlink_to(settings.DOWNLOADS / "spacy")
    installation.environment["LACUNA_DOWNLOADS"] = str(tmp_path)
    finished = installation.command(
        "predict", starter.PAIRS, "--model", model, "--out", out, "--report", report
    )
    assert finished.returncode == 0, finished.stderr
    assert "There is no wordnet" in finished.stderr
    assert [path.name for path in installation.home.iterdir()] == []

    candidates = rows(out, CANDIDATES)
    assert all(
        row["text"][int(row["start"]) : int(row["end"])] == row["word"] for row in candidates
    )
    sentences = rows(report / "sentences.csv", SENTENCES)
    assert len(sentences) == 36
    for sentence in sentences:
        key = (sentence["id"], sentence["variant"], "1")
        firsts = [row for row in candidates if (row["id"], row["variant"], row["rank"]) == key]
        assert float(sentence["masked"]) == len(firsts)
        for name in ("probability", "cosine"):
            total = sum(float(row[name]) for row in firsts)
            assert float(sentence[name]) == pytest.approx(total, abs=1e-6)
    units = {row["unit"] for row in rows(report / "correlations.csv", CORRELATIONS)}
    assert units == {"absolute", "weighted", "target", "candidate"}
    assert any(row["context_cosine"] for row in candidates)
    assert "Provisional" in (report / "report.html").read_text()


def test_a_report_replaces_an_earlier_one_but_no_file_of_the_persons_own(tmp_path):
    pairs, elsewhere = tmp_path / "pairs.csv", tmp_path / "elsewhere.csv"
    pairs.write_text("Il gatto dorme.\n")
    (tmp_path / "dictionary.csv").write_text("word,gloss\n")
    with pytest.raises(Refusal, match="Write the report to another folder"):
        commands.run(predict, elsewhere, "--report", tmp_path)

    (tmp_path / "dictionary.csv").write_text("table,column,meaning\n")
    output.make_report_folder(tmp_path, elsewhere)
    with pytest.raises(Refusal, match=r"could replace .*pairs\.csv"):
        commands.run(predict, pairs, "--tables", tmp_path)
    assert pairs.read_text() == "Il gatto dorme.\n"


def test_the_file_is_read_with_the_preview_s_settings(db, tmp_path):
    file, out = tmp_path / "items.tsv", tmp_path / "p.csv"
    file.write_text("A\tB\nx\t(1a) Il [gatto] dorme.\n")
    reading = ["--column", "text", "B", "--brackets", "only", "--example-numbers"]
    model = tiny_model(tmp_path / "model")
    progress = commands.run(predict, file, "--model", model, "--out", out, *reading)
    found = rows(out, CANDIDATES)
    assert {(row["id"], row["text"], row["word"]) for row in found} == {
        ("1a", "Il gatto dorme.", "gatto")
    }
    assert "context_cosine" not in found[0]
    assert ("Predicting", 0, 1) in progress.shown


def test_a_left_to_right_model_with_cosines_in_context_and_no_tagger(db, tmp_path):
    file, out, tables = tmp_path / "items.txt", tmp_path / "p.csv", tmp_path / "tables"
    file.write_text("Gallia est [divisa] in partes tres.")
    model = tiny_decoder(tmp_path)
    arguments = [file, "--language", "Latin", "--model", model]
    commands.run(predict, *arguments, "--out", out, "--context-cosine")
    candidates = rows(out, CANDIDATES)
    assert [row["word"] for row in candidates] == ["divisa"] * 5
    assert all(-1 <= float(row["context_cosine"]) <= 1 for row in candidates)

    progress = commands.run(predict, *arguments, "--tables", tables)
    assert progress.said == [NO_TAGGER]
    reported = rows(tables / "candidates.csv", "set,id")
    assert [float(row["context_cosine"]) for row in reported] == pytest.approx(
        [float(row["context_cosine"]) for row in candidates], abs=1e-5
    )
    assert {path.suffix for path in tables.iterdir()} == {".csv"}


def test_a_report_of_surprisal_alone_needs_no_targets_and_is_not_provisional(db, tmp_path):
    file, tables = tmp_path / "pairs.csv", tmp_path / "tables"
    file.write_text("good,bad\nGallia est divisa.,Gallia sunt divisa.\n")
    arguments = [file, "--language", "Latin", "--model", tiny_decoder(tmp_path), "--surprisal-only"]
    progress = commands.run(predict, *arguments, "--tables", tables)
    assert progress.said == []
    assert rows(tables / "candidates.csv", "set,id") == []
    overall, *_ = rows(tables / "minimal_pairs.csv", "grouping")
    assert (overall["baseline"], overall["n"], overall["source"]) == ("good", "1", "none")
    with pytest.raises(Refusal, match="--out is for candidates"):
        commands.run(predict, *arguments, "--out", tmp_path / "candidates.csv")


def test_what_cannot_work_is_named_and_writes_nothing(db, installation, tmp_path):
    out = tmp_path / "p.csv"
    refused = installation.command("predict", tmp_path / "absent.csv", "--out", out)
    assert refused.returncode == 1
    assert "absent.csv: No such file" in refused.stderr
    assert "Traceback" not in refused.stderr
    for arguments, cause in [
        (("--out", starter.PAIRS), "Cannot write"),
        (("--out", out, "--model", tmp_path), "not a whole model"),
    ]:
        with pytest.raises(Refusal, match=cause):
            commands.run(predict, starter.PAIRS, *arguments)
    assert not out.exists()
