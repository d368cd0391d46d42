"""The preview's settings, and the limits on what a set holds."""

import io
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from annotation.resolution import ScoreSource
from corpora import browsing, limits, loading
from corpora.files import sentences, writing
from corpora.files.options import Options
from corpora.files.writing import write_xlsx
from reports import exports, files, snapshot
from reports.analysis.dictionary import Part
from reports.selection import Selection
from reports.terms import Filters
from studies import jobs
from tests import factories as people
from tests.corpora import designed
from tests.corpora.factories import as_csv, export_of, imported, preview
from tests.predictions.factories import run
from tests.workflows import test_archives


def read(text, name="pasted", **options):
    reading = sentences.read(name, text.encode(), Options(**options))
    assert not reading.problems
    return reading


def rows(reading):
    return [(draft.code, *draft.texts().values(), draft.extra) for draft in reading.drafts]


def test_the_header_is_recognised_or_can_be_chosen():
    reading = read("N.;Ordine non canonico;Ordine canonico\n1;Piove ora.;Ora piove.")
    assert (rows(reading), reading.header_row) == ([("1", "Piove ora.", "Ora piove.", {})], 1)
    odd = "N.;La frase di partenza\n1;Piove."
    chosen = read(odd, "a.csv", header_row=1, roles={"text": "La frase di partenza"})
    assert rows(chosen) == [("1", "Piove.", {})]


def test_the_encoding_is_shown_and_applies_to_one_file_only(study):
    data = "text\nPerò la città è già là.".encode("mac_roman")
    assert preview(study, data).report.encoding == "mac_roman"
    pairs = imported(preview(study, data, encoding="cp850"))
    assert preview(study, data).report.changes == {"unchanged": 1}
    assert preview(study, "text\nÈ là.".encode(), sentence_set=pairs).report.encoding == "utf_8"


def test_real_accents_are_offered_in_italian():
    typed = "E' tardi perche' la [citta'] dorme un po'"
    assert "accents" in read(typed).offers.values()
    assert "accents" not in read("The plumbers' lunch' here", language="en").offers.values()
    mended = read(typed, accents=True, brackets="only")
    assert (rows(mended)[0][1], mended.notes) == ("È tardi perché la città dorme un po'", [])
    assert mended.drafts[0].sentences["sentence"].marks == [[18, 23]]


def test_example_numbers_and_stars_are_offered_a_move():
    pasted = (
        "(12a) *Il libro ho letto\n(1) a. ??Letto ho\nb. Ho letto\n1. Piove\n1990 fu un anno\n???"
    )
    assert list(read(pasted).offers.values()) == ["example_numbers"]
    assert rows(read(pasted, example_numbers=True)) == [
        ("12a", "Il libro ho letto", {"acceptability": "*"}),
        ("1a", "Letto ho", {"acceptability": "??"}),
        ("1b", "Ho letto", {}),
        ("1", "Piove", {}),
        ("2", "1990 fu un anno", {}),
        ("3", "???", {}),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "non_canonical,canonical\n(3a) *Letto ho,(3b) Ho letto",
        "variant,text\nNC,(3a) *Letto ho\nC,(3b) Ho letto",
    ],
)
def test_a_star_stays_with_its_own_variant(table):
    moved = {
        "acceptability (non_canonical)": "*",
        "example (non_canonical)": "3a",
        "example (canonical)": "3b",
    }
    assert rows(read(table, example_numbers=True)) == [("3a", "Letto ho", "Ho letto", moved)]


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"note": "x" * 36_000}, "under “note” has 36,000 characters, over the limit of 32,000"),
        ({f"c{n}": "x" * 30_000 for n in range(7)}, "200,000 characters in all"),
        ({f"c{n}": "x" for n in range(199)}, "199 extra columns, over the limit of 190"),
        ({"x" * 201: "x"}, "is over the limit of 200 characters"),
    ],
    ids=["cell", "row", "columns", "header"],
)
def test_what_could_not_come_out_again_is_refused(study, extra, cause):
    upload = preview(study, as_csv([["text", *extra], ["Piove.", *extra.values()]]))
    assert cause in upload.report.problems[0]


def assert_comes_out(sentence_set):
    """Its report is written whole, and its study's archive opens with the same content."""
    made = run(sentence_set, ["casa"])
    jobs.drain([jobs.Queue.GENERAL])
    report = snapshot.read(Selection([made], ScoreSource.SUGGESTIONS, Filters()), list(Part))
    with TemporaryDirectory() as folder:
        for step in exports.Writer(report, Path(folder)).steps(files.ZIP):
            step()
        assert zipfile.ZipFile(Path(folder, files.ZIP)).testzip() is None
    copy = test_archives.imported(test_archives.archive_of(sentence_set.study_id))
    assert designed.drafts(copy.sets.get()) == designed.drafts(sentence_set)


def test_a_set_at_every_limit_comes_out_and_goes_back(study):
    # Headers that an export has too, or that would be taken for a role, stay extra.
    extra = {"id": "x", "pair": "y", "long": "=" + "é" * (limits.LONGEST_CELL - 1)}
    extra |= {f"c{n}": "x" for n in range(limits.MOST_EXTRA_COLUMNS - len(extra))}
    text = ("Il gatto dorme e piove. " * 300)[: limits.LONGEST_SENTENCE - 1] + "!"
    data = as_csv([["text", *extra], [text, *extra.values()]])
    full = imported(preview(study, data, roles={"id": ""}, order="canonical"))
    [pair] = loading.load(list(browsing.search(full)))
    assert pair.extra == extra
    write_xlsx(io.BytesIO(), {"Any download": (list(extra), [list(extra.values())])})
    for kind in writing.FORMATS:
        exported = export_of(full, kind)
        copy = imported(preview(people.study(), exported, f"a.{kind}"))
        assert loading.load(list(browsing.search(copy))) == [pair]
    assert_comes_out(full)
    one_more = preview(study, as_csv([["text", "more"], ["Piove.", "x"]]), sentence_set=full)
    assert "191 extra columns" in one_more.report.problems[0]
