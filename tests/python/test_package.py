"""`import lacuna`, and the code of docs/python.md."""

import io
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lacuna
from corpora.files import sentences
from corpora.files.options import SETTINGS, Options
from corpora.files.writing import write_csv
from lacuna import connection, frames, helper, progress, reading, site
from reports import builds
from studies import jobs, resources, tokens
from tests import factories
from tests.predictions.factories import tiny_model
from tests.predictions.left_to_right import tiny_decoder
from tests.product.test_deployment import blocks
from workflows import starter

MASKED_MODELS = ("google-bert/bert-base-cased", "FacebookAI/xlm-roberta-base")

NOTEBOOK = """
import asyncio, os, pathlib, sys
import config, reports.mine

files = set(pathlib.Path().rglob("*"))
import lacuna
assert set(pathlib.Path().rglob("*")) == files
assert not {"pandas", "torch", "django", "requests"} & set(sys.modules)

async def cells():
    exec(sys.argv[1], globals())
asyncio.run(cells())

assert config.MINE and reports.mine.MINE and sys.modules["config"] is config
assert words.word.tolist()[:3] == ["The", "horse", "raced"] and (words.surprisal > 0).all()
assert scored.word.tolist() == norms.word.tolist() and scored.cloze.equals(norms.cloze)
assert set(candidates["rank"]) == {1, 2, 3, 4, 5} and "horse" in set(candidates.word)
assert len(tables["sentences"]) == 6 and "dictionary" in tables

own_pairs = pathlib.Path("pairs.csv").read_bytes()
try:
    lacuna.report("pairs.csv", "masked", folder=".")
except lacuna.LacunaError as error:
    assert "another folder" in str(error), error
assert pathlib.Path("pairs.csv").read_bytes() == own_pairs

kept = lacuna.helper._helper
for wrong, cause in [({"mode": "both"}, "invalid choice"), ({"language": "Elvish"}, "Elvish")]:
    try:
        lacuna.predict(sentences, **wrong)
    except lacuna.LacunaError as error:
        assert cause in str(error), error
    else:
        raise AssertionError(wrong)
os.chdir("masked")
table = pd.DataFrame({"A": sentences, "B": "Not this one."})
again = lacuna.predict(table, ".", "en", columns={"text": "A"})
assert again.probability.equals(candidates.probability)
assert len(lacuna.surprisal(['Il gatto dorme.'], '.', by='sentence')) == 1
assert lacuna.helper._helper is kept
"""


def write_three_pairs(folder):
    lines = starter.PAIRS.read_text().splitlines(keepends=True)
    (folder / "pairs.csv").write_text("".join(lines[:4]))


def documented(with_site):
    return "\n".join(
        block for block in blocks("python.md", "python") if ("lacuna.Site" in block) == with_site
    )


def test_the_manual_runs_in_an_event_loop_beside_the_user_s_own_modules(installation, tmp_path):
    (tmp_path / "config.py").write_text("MINE = True")
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/mine.py").write_text("MINE = True")
    (tmp_path / "reports/__init__.py").touch()
    (tmp_path / "tmp").mkdir()
    write_three_pairs(tmp_path)
    for name in ("masked", "decoder"):
        (tmp_path / name).mkdir()
    tiny_model(tmp_path / "masked")
    tiny_decoder(tmp_path / "decoder")
    code = documented(with_site=False).replace("openai-community/gpt2", "decoder")
    for name in MASKED_MODELS:
        code = code.replace(name, "masked")
    environment = installation.environment | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), installation.environment["PYTHONPATH"]]),
        "TMPDIR": str(tmp_path / "tmp"),
    }
    finished = subprocess.run(
        [sys.executable, "-B", "-c", NOTEBOOK, code],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    assert "This is a masked model" in finished.stderr
    assert list(installation.home.iterdir()) == list((tmp_path / "tmp").glob("lacuna-*")) == []


def test_an_interrupted_call_cannot_answer_the_next(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(progress.Display, "show", interrupt)
        lacuna.surprisal(["Il gatto dorme."], tmp_path / "absent")
    assert helper._helper is None
    with pytest.raises(lacuna.LacunaError, match="no regions"):
        lacuna.surprisal(["Il gatto dorme."], "any", by="region")
    lacuna.unload()
    assert list(tmp_path.glob("lacuna-*")) == []


def test_the_manual_s_site_session_and_its_repeat(live_server, tmp_path, monkeypatch):
    _, token = tokens.issue_api_token(factories.user(is_owner=True), "Notebook")
    model = resources.add(resources.MODEL, str(tiny_model(tmp_path / "model"))).name
    monkeypatch.setenv("LACUNA_TOKEN", token)
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=lambda _: jobs.drain()))
    monkeypatch.setattr(builds, "PATIENCE_SECONDS", 0)
    monkeypatch.chdir(tmp_path)
    write_three_pairs(tmp_path)
    code = documented(with_site=True).replace("http://127.0.0.1:8000", live_server.url)
    names = {"lacuna": lacuna}
    exec(code.replace("FacebookAI/xlm-roberta-base", model), names)
    scores, pairs, run = names["scores"], names["pairs"], names["run"]
    assert len(scores) == 6
    assert scores.masked.sum() == (names["candidates"]["rank"] == 1).sum()
    assert set(run.surprisal(by="sentence").text) == set(names["candidates"].text)

    study = names["site"].study("Fronting")
    assert study.upload("pairs.csv") == pairs
    assert pairs.run(model) == run
    revised = pd.read_csv("pairs.csv").head(2).rename(columns={"canonical": "A"})
    other = study.upload(revised, columns={"canonical": "A"}, mask="every_word")
    assert sorted(study.sets(), key=lambda each: each.id) == [pairs, other]
    assert study.runs() == [run]
    with pytest.raises(lacuna.LacunaError, match="already used"):
        study.upload(pd.DataFrame({"id": [1, 1], "text": ["Uno.", "Due."]}))
    assert study.api.list_all(f"{study.path}/uploads/") == []
    with pytest.raises(lacuna.LacunaError, match="not on this site's list"):
        pairs.run("absent/model")
    with pytest.raises(lacuna.LacunaError, match="token is unknown"):
        lacuna.Site(live_server.url, "wrong").studies()


def test_every_setting_of_the_preview_has_a_keyword():
    by_keyword = {each.flag[2:].replace("-", "_"): each.name for each in SETTINGS.values()}
    assert set(reading.Reading.__annotations__) == {*by_keyword, "columns"}
    assert {key: name for key, name in by_keyword.items() if key != name} == site.API_NAMES
    with pytest.raises(TypeError, match="bracket"):
        lacuna.predict(["Il gatto dorme."], bracket="only")


def test_a_list_is_taken_as_it_is():
    texts = ["text", "id,text", 'Disse: "sì"; poi\tno.', "NA", "12"]
    drafts = sentences.read(*reading.as_file(iter(texts)), Options()).drafts
    assert {draft.code: draft.texts()["sentence"] for draft in drafts} == {
        str(number): " ".join(text.split()) for number, text in enumerate(texts, 1)
    }
    for wrong, cause in [(["Uno", None], "Sentence 2"), ([], "No sentences"), ("Uno.", "a list")]:
        with pytest.raises(lacuna.LacunaError, match=cause):
            reading.as_file(wrong)


def test_a_data_frame_keeps_its_index_whole_numbers_and_gaps():
    frame = pd.DataFrame({"id": ["007", "b"], "text": "Sì.", "n": [3, None], "p": [0.1, 1e-20]})
    assert json.loads(reading.as_file(frame.set_index("id")).data) == [
        {"id": "007", "text": "Sì.", "n": "3", "p": "0.1"},
        {"id": "b", "text": "Sì.", "n": "", "p": "1e-20"},
    ]


@given(
    word=st.sampled_from(["null", "NA", "nan", "007", "True"]) | st.text("'=+-@,\"a1", min_size=1),
    number=st.floats(allow_nan=False, allow_infinity=False),
)
def test_a_table_comes_back_as_it_was_written(word, number):
    out = io.BytesIO()
    write_csv(out, ["word", "surprisal"], [[word, number], ["a", None]])
    frame = frames.read_csv(out.getvalue())
    assert frame.loc[0].tolist() == [word, number]
    assert pd.isna(frame.surprisal[1])


def test_progress_in_a_log_is_whole_lines_with_the_time_left(capsys, monkeypatch):
    with progress.Display() as display:
        display.show("Quick", 1, 2)
        display.say("A note.")
        monkeypatch.setattr(progress, "SECONDS_BETWEEN_LOG_LINES", 0)
        display.show("Scoring", 0, 4000)
        display.show("Scoring", 1000, 4000)
    note, *_, last = capsys.readouterr().err.removesuffix("\n").split("\n")
    assert note == "A note."
    assert last.startswith("Scoring:  25%")
    assert last.endswith("1,000 of 4,000, 00:00 left")
