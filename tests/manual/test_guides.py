"""The guides' commands and code, run as written with the real GPT-2, which is loaded once."""

import io
import shlex
import shutil
from contextlib import redirect_stdout

import pytest

import lacuna
from benchmarks.first_study import DOCS
from lacuna import helper
from tests.manual import pages

GUIDES = sorted((DOCS / "guides").glob("*.md"))

# The public data sets are not ours to keep. These have their layouts, with made-up contents.
STAND_INS = {
    "anaphor_gender_agreement.jsonl": """\
{"sentence_good": "Ann saw herself.", "sentence_bad": "Ann saw himself.", "pairID": "0"}
{"sentence_good": "Tom hid himself.", "sentence_bad": "Tom hid herself.", "pairID": "1"}
""",
    "all_measures.csv": """\
item,word,sentence,context_length,sent_id,N400,RTfirstpass
We saw the dog bury,it.,We saw the dog bury it.,5,1,0.5,190
We,saw,We saw the dog bury it.,1,1,0.5,210
We saw,the,We saw the dog bury it.,2,1,0.5,120
We saw the,dog,We saw the dog bury it.,3,1,0.5,230
We saw the dog,bury,We saw the dog bury it.,4,1,0.5,310
I,like,I like a very old oak.,1,2,0.5,200
I like,a,I like a very old oak.,2,2,0.5,90
I like a,very,I like a very old oak.,3,2,0.5,180
I like a very,old,I like a very old oak.,4,2,0.5,170
I like a very old,oak.,I like a very old oak.,5,2,0.5,340
""",
    "output.tsv": (
        "Question\tResponse_Entropy\tAnswer_1\tAnswer_2\tAnswer_3\t"
        "Percent_of_Responses_1\tPercent_of_Responses_2\tPercent_of_Responses_3\n"
        "Of the cakes there were __________.\t1.5\tNone\tNo Response\ttwo\t0.6\t0.2\t0.2\n"
        "She bought an __________.\t1\tapple\tice cream\t\t0.5\t0.5\t\n"
    ),
}


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    shutil.copytree(DOCS / "examples", tmp_path, dirs_exist_ok=True)
    for name, content in STAND_INS.items():
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    lacuna.unload()


def run_python(code, names):
    """Gives what it printed."""
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    return printed.getvalue()


def run_command(command):
    """In the process that has the model, which takes the same arguments as the command."""
    program, *arguments = shlex.split(command)
    assert program == "lacuna"
    helper.run(arguments)


def check_on_its_example(guide):
    names, printed, shown = {}, "", ""
    for block in pages.code_blocks(guide):
        match block.language:
            case "sh":
                run_command(block.text)
            case "python":
                printed += run_python(block.text, names)
            case _:
                shown += block.text
    assert printed.split() == shown.split(), f"{guide.name} printed:\n{printed}"
    (conclusion,) = pages.quotations(guide)
    assert pages.unsupported_numbers(conclusion, printed) == [], guide.name


def run_on_public_data(guide):
    """A guide's last block of Python takes the place of its first. Gives the names left after."""
    _, *analysis, reading = [text for kind, text in pages.code_blocks(guide) if kind == "python"]
    names = {}
    for code in [reading, *analysis]:
        run_python(code, names)
    return names


@pytest.mark.slow
def test_the_guides_give_what_they_show_and_read_the_public_layouts(readers_folder):
    """One test, or each of the tests' processes might load the model."""
    cloze_norms, minimal_pairs, reading_times = GUIDES
    for guide in GUIDES:
        check_on_its_example(guide)
    report = (readers_folder / "results/report.html").read_text()
    assert "Minimal pairs" in report and "Provisional" not in report
    assert "Wilson" in (readers_folder / "results/methods.txt").read_text()

    blimp = run_on_public_data(minimal_pairs)
    assert blimp["results"].loc["all", ["baseline", "n"]].tolist() == ["sentence_good", 2]

    de_varda = run_on_public_data(reading_times)
    assert de_varda["correlations"].loc["pearson", "n"] == 10
    assert de_varda["words"].rt.tolist() == [120, 230, 310, 190, 90, 180, 170, 340]

    peelle = run_on_public_data(cloze_norms)
    assert peelle["scored"].word.tolist() == ["None", "two", "apple", "ice cream"]
    assert peelle["scored"].cloze.tolist() == pytest.approx([0.75, 0.25, 0.5, 0.5])


def test_a_misquoted_number_is_found():
    printed = "r -0.468 low 0.764 n 20"
    assert pages.unsupported_numbers("GPT-2: −0.47 in 20 (95% interval 76%)", printed) == []
    assert pages.unsupported_numbers("0.47 in 21, or 0.77", printed) == [0.47, 21, 0.77]
