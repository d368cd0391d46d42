"""Every file of a study whose text is as hostile as can be."""

import io
import pickle
import threading
import zipfile
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from django.urls import reverse

from annotation.resolution import ScoreSource
from corpora.models import Item, Sentence, SentenceSet
from reports import exports, files, second_core
from reports.analysis import mixed_models
from reports.models import Build
from reports.terms import LEVELS
from studies.models import Study
from tests.reports.designed import graded_run
from tests.reports.factories import fetch, report, rows, synthetic_run

SENTENCE = '=Disse, "sì"\x0b'
DOMAIN = "_$\\frac{$ & 100% <script>alert(1)</script> [x] \x0b🙂ж\\input{a}"
# They need other variants, regions, every word's surprisal, or people's answers.
OF_OTHER_STUDIES = {
    *("variants.csv", "minimal_pairs.csv", "factor_effects.csv", "region_means.csv"),
    *(f"{level}_surprisal.csv" for level in LEVELS),
    *(f"regions.{kind}" for kind in files.FORMATS),
    *(name for name in files.FILES if name.startswith("people")),
}


@pytest.fixture
def hostile(db):
    made, member = synthetic_run(90)
    Sentence.objects.filter(item__position=0).update(text=SENTENCE)
    Item.objects.filter(domain="poetry").update(domain=DOMAIN, structures=["*" + DOMAIN])
    Item.objects.filter(position=0).update(code="[007", extra={"score": "+1", "poet": "Saba"})
    SentenceSet.objects.update(columns=["poet", "score"], name="</style>^~#")
    Study.objects.update(is_starter=True)
    Item.objects.filter(position=1).update(code="1.B")
    return made, member


def test_the_zip_has_every_file_and_text_stays_text(hostile, client_of, new_page, tmp_path):
    _, member = hostile
    address = reverse("reports:api_file", args=[member.study_id, files.ZIP])
    archive = zipfile.ZipFile(io.BytesIO(fetch(client_of(member), address).getvalue()))
    content = {name: archive.read(name) for name in archive.namelist()}
    assert {*content, files.ZIP} == {*files.FILES, files.READ_ME} - OF_OTHER_STUDIES

    first = rows(content["sentences.csv"])[0]
    assert (first["text"], first["domain"]) == ("'" + SENTENCE, DOMAIN)
    assert (first["poet"], first["score (file)"]) == ("Saba", "+1")
    book = openpyxl.load_workbook(io.BytesIO(content[files.WORKBOOK]))
    cells = {heading.value: cell for heading, cell in zip(*book["sentences"][1:2], strict=True)}
    assert (cells["text"].data_type, cells["score"].data_type) == ("s", "n")
    assert openpyxl.utils.escape.unescape(cells["text"].value) == SENTENCE
    assert cells["score"].value == pytest.approx(float(first["score"]))

    described = {(row["table"], row["column"]) for row in rows(content[files.DICTIONARY])}
    for name in files.CSVS.keys() & content:
        header = content[name].decode("utf-8-sig").splitlines()[0].split(",")
        assert {(name.removesuffix(".csv"), column) for column in header} <= described
        assert [cell.value for cell in book[name.removesuffix(".csv")][1]] == header
        assert not any("nan" in row.values() for row in rows(content[name]))
    assert {row["annotator"] for row in rows(content["judgements.csv"])} == {"A2", "A3"}
    assert not any(f"annotator{member.study_id}-".encode() in data for data in content.values())
    for name in files.FIGURES.keys() - {"regions", "people"}:
        ElementTree.fromstring(content[f"{name}.svg"])

    page = new_page(offline=True)
    page.set_content(content[files.HTML].decode())
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 6
    assert page.locator("script, link, a").count() == 0
    assert "<script>alert(1)</script>" in page.inner_text("main")
    assert "0.6349" in page.inner_text("main")


def test_a_folder_is_written_even_when_nothing_is_scored(db, tmp_path):
    exports.write_folder(synthetic_run(20, graded=0)[0], ScoreSource.ANNOTATORS, tmp_path / "out")
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert written == {*files.WHOLE, *files.CSVS} - {
        files.ZIP,
        *OF_OTHER_STUDIES,
        "measures.csv",
        "measure_correlations.csv",
    }
    assert (tmp_path / "out/sentences.csv").read_bytes().startswith(b"id,domain,")
    found = rows((tmp_path / "out/correlations.csv").read_bytes())
    assert {(row["r"], row["note"]) for row in found} == {("", "undefined: no data")}


def test_every_file_names_its_filter_and_its_date(db, client_of):
    _, member = synthetic_run(60)
    address = reverse("reports:api_file", args=[member.study_id, files.ZIP])
    answer = fetch(client_of(member), address, domain="poetry")
    taken_at = Build.objects.get().taken_at
    assert f"-{taken_at:%Y-%m-%d}-domain-poetry-report.zip" in answer["Content-Disposition"]
    archive = zipfile.ZipFile(io.BytesIO(answer.getvalue()))
    for name in archive.namelist():
        content = archive.read(name)
        assert archive.getinfo(name).date_time[:5] == taken_at.timetuple()[:5]
        if name == files.WORKBOOK:
            content = openpyxl.load_workbook(io.BytesIO(content))["methods"]["A2"].value.encode()
        if name.endswith(".csv"):
            table = pd.read_csv(io.BytesIO(content))
            assert table.columns[-1] == "report_filter"
            assert table.report_filter.str.endswith("domain: poetry").all()
            assert f"{taken_at:%Y-%m-%d}".encode() not in content
        else:
            encodings = ("utf-8", "utf-16-be")
            for text in ("domain: poetry", f"{taken_at:%Y-%m-%d}"):
                assert any(text.encode(each) in content for each in encodings), name


def test_a_second_process_draws_the_same_figures_and_its_failure_is_ours(db, tmp_path, monkeypatch):
    found = report(synthetic_run(40)[0])
    monkeypatch.setattr(exports, "TARGETS_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(exports.Writer, "figures", ["bands"])
    monkeypatch.setattr(exports.Writer, "html", lambda _: None)
    writer = exports.Writer(found, tmp_path)
    for step in writer.everything():
        step()
    drawn_there = {path: path.read_bytes() for path in tmp_path.glob("bands.*")}
    writer.figure("bands", *files.FORMATS)
    assert len(drawn_there) == 3
    assert all(path.read_bytes() == content for path, content in drawn_there.items())

    with pytest.raises(RuntimeError, match="status 1, in _save_figures"):
        second_core.draw(pickle.dumps(found), {"bands": [tmp_path / "gone/bands.svg"]}).result()


def test_the_workbook_is_begun_while_models_are_fitted_once(study, tmp_path, monkeypatch):
    found, workbook_begun, fittings = report(graded_run(study, count=3)), threading.Event(), []
    fit_models, write_xlsx = mixed_models.answers, exports.write_xlsx

    def slow_answers(of):
        fittings.append(workbook_begun.wait(timeout=20))
        return fit_models(of)

    def announced_write_xlsx(out, sheets):
        workbook_begun.set()
        write_xlsx(out, sheets)

    monkeypatch.setattr(mixed_models, "answers", slow_answers)
    monkeypatch.setattr(exports, "write_xlsx", announced_write_xlsx)
    monkeypatch.setattr(exports.Writer, "figure", lambda *arguments: None)
    monkeypatch.setattr(exports.Writer, "html", lambda writer: None)
    for step in exports.Writer(found, tmp_path).everything():
        step()
    assert fittings == [True]
