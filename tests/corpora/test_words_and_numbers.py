"""Numbers, counts and words keep the meaning that they were typed with."""

import io
import re

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from corpora import bands, frequency, numeric
from corpora.api.bands import CutoffSerializer
from corpora.files import tables, writing
from corpora.frequency_forms import CutoffForm, ListForm
from studies import jobs
from studies.errors import Refusal
from tests.corpora.factories import imported, preview, targets
from tests.corpora.test_frequency import read_counts, use_list

SIGNED = ["-0.925", "-0,925", "+1.5", "-1e-05", "-.5", "2"]


def as_csv(cells):
    writing.write_csv(out := io.BytesIO(), ["score"], [[cell] for cell in cells])
    return out.getvalue()


def test_numbers_stay_numbers_in_csv_and_formulas_stay_text():
    assert list(pd.read_csv(io.BytesIO(as_csv(SIGNED)), dtype=str)["score"]) == SIGNED
    formulas = ["-1+1", "+A1", "=1", "-1e5+cmd|x", "@1"]
    assert as_csv(formulas).decode().split()[1:] == [f"'{text}" for text in formulas]


def test_an_export_that_guarded_its_numbers_imports_as_numbers():
    table = tables.read_table(b"score\n'-0.925\n", ["score"], language="it")
    assert list(table.rows) == [(2, ["-0.925"])]


def test_columns_of_numbers_are_numbers_in_xlsx_and_ids_stay_as_typed():
    ids = ["1.1", "1.10", "2", "3", "4", "5"]
    ratings = ["17", "4.5", "NA", "", "1", "2"]
    rows = zip(SIGNED, ids, ratings, strict=True)
    writing.write_xlsx(out := io.BytesIO(), {"A": (["score", "id", "rating"], rows)})
    columns = openpyxl.load_workbook(out).active.iter_cols(min_row=2, values_only=True)
    assert list(map(list, columns)) == [
        [-0.925, -0.925, 1.5, -1e-05, -0.5, 2],
        ids,
        [17, 4.5, "NA", None, 1, 2],
    ]


@pytest.mark.parametrize("mark", ".,' \xa0")
def test_counts_may_be_typed_with_their_thousands_marked(mark):
    typed = {"high": f"20{mark}000", "low": f"5{mark}000", "very_low": "4"}
    form, serializer = CutoffForm(typed), CutoffSerializer(data=typed)
    assert form.is_valid() and serializer.is_valid()
    meant = {"high": 20_000, "low": 5_000, "very_low": 4}
    assert form.cleaned_data == serializer.validated_data == meant
    assert ListForm().fields["corpus_size"].clean(f"1{mark}910{mark}000") == 1_910_000
    assert 'type="number"' not in str(form)


def test_a_count_with_decimals_is_refused():
    assert "high" in CutoffForm({"high": "20.5", "low": "5", "very_low": "4"}).errors
    assert not CutoffSerializer(data={"high": 20.000, "low": 5.000, "very_low": 4}).is_valid()


@pytest.mark.parametrize("separator", "\t ;,")
def test_a_quotation_mark_is_a_token_of_a_frequency_list(separator):
    counts = {'"': 90, "casa": 8, 'via"': 7, "uva": 6}
    text = "".join(f"{form}{separator}{count}\n" for form, count in counts.items())
    assert read_counts(text.encode()) == counts


@pytest.mark.parametrize(
    "text",
    [
        "decisione;79,401\ncasa;512,003\n",
        "form,count\ndecisione,79.401\ndi,31022\n",
        "decisione\t79.4\ncasa\t0.52\n",
        "parola;freq per milione\ndecisione;79\n",
    ],
)
def test_a_list_per_million_is_refused_with_that_cause(text):
    with pytest.raises(Refusal, match="not frequencies per million"):
        read_counts(text.encode())


def test_a_list_s_other_rows_show_that_a_mark_is_for_thousands():
    assert read_counts(b"di;1.079.401\ncasa;79.401\n") == {"di": 1_079_401, "casa": 79_401}


def test_a_count_that_the_separator_cuts_in_two_is_refused():
    with pytest.raises(Refusal, match="Row 2 has 3 cells"):
        read_counts(b"form,count\ndecisione,79,401\n")


def test_a_list_s_forms_are_spelt_as_sentences_are():
    assert read_counts("form,count\nﬁglia,5\nform,count\n".encode()) == {"figlia": 5}


def test_a_compound_is_not_as_common_as_its_parts():
    assert bands.share_in_wordfreq("gatto-tavolo", "it") == 0
    assert bands.share_in_wordfreq("e-mail", "it") == bands.share_in_wordfreq("email", "it") > 0


def test_the_stated_limit_of_rare_words_is_the_one_in_use(study):
    assert "very low (**) from 19, and rare" in frequency.describe(study)
    use_list(study, "gatto,5\n")
    assert "wordfreq has no count under 19" in frequency.describe(study)
    assert "very low (**) from 4, and rare" in frequency.describe(study)
    use_list(study, "gatto,5\n", is_complete=True)
    assert "wordfreq" not in frequency.describe(study)


def test_typed_accents_are_part_of_their_words_and_quotation_marks_are_not(study):
    lines = [
        "E' tardi perche' la citta' dorme.",
        "Scrive sull'«Espresso» dell’“amore” per l'\"Unità\".",
        "Disse:«Vieni» alla 'casa' nuova.",
    ]
    found = targets(imported(preview(study, "\n".join(lines).encode(), "a.txt")))
    by_word = {target.word: target for target in found}
    assert {"citta'", "Espresso", "amore", "Unità", "Disse", "Vieni", "casa"} <= by_word.keys()
    assert all(target.sentence.text[target.start : target.end] == target.word for target in found)
    city = by_word["citta'"]
    assert (city.lemma, city.category) == ("città", "NOUN")
    assert city.count == round(bands.share_in_wordfreq("città", "it") * bands.ITWAC_TOKENS)


def test_an_admin_types_cutoffs_with_points_and_uploads_a_list_per_million(page_of, admin, study):
    page = page_of(admin, locale="it-IT")
    page.goto(f"/studies/{study.pk}/bands/")
    page.get_by_label("High from").fill("20.000")
    page.get_by_label(re.compile("^Low from")).fill("5.000")
    page.get_by_role("button", name="Apply the cut-offs").click()
    expect(page.locator(".lead")).to_contain_text("from 20,000, low (*) from 5,000")
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": b"decisione;79,401\n"}
    page.get_by_label("Files").set_input_files(file)
    page.get_by_label("Tokens in its corpus").fill("1.910.000.000")
    page.get_by_label("Partial").check()
    page.get_by_role("button", name="Upload the list").click()
    expect(page.get_by_text("Reading the list")).to_be_visible()
    jobs.drain()
    expect(page.get_by_text("not frequencies per million")).to_be_visible()


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "NA", "", "−2"], [1.5, None, None, -2]),
        (["1,234.5", "1e-3", "43%"], [1234.5, 0.001, 43]),
        (["1.234,5", "0,125"], [1234.5, 0.125]),
        (["1,234", "987"], None),
        (["1,5", "1.5"], None),
        (["007", "12"], None),
        (["NA", ""], None),
    ],
)
def test_numbers_are_read_by_their_whole_column(cells, numbers):
    mark = numeric.decimal_mark(cells)
    assert (mark and [numeric.value(cell, mark) for cell in cells]) == numbers
