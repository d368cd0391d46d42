from itertools import cycle

import pytest
from django.urls import reverse
from playwright.sync_api import expect
from scipy.stats import pearsonr

from studies import jobs
from tests import factories
from tests.accessibility import violations
from tests.corpora.factories import ready_set
from tests.predictions.factories import run
from tests.reports.factories import judge, rows
from tests.semantics.factories import PETS, method
from tests.semantics.test_library import QUESTIONS


def upload(page, label, name, data):
    page.get_by_label(label).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )
    page.get_by_role("button", name="Upload").click()


def work(page):
    """Lets the jobs run, and waits for the page to notice."""
    expect(page.get_by_role("progressbar")).to_be_visible()
    jobs.drain()
    expect(page.get_by_role("progressbar")).to_have_count(0, timeout=15_000)


def test_neighbours_and_a_synonym_test(researcher, page_of):
    method(researcher.study, label="Pets <b>")
    page = page_of(researcher)
    page.goto(reverse("semantics:neighbours", args=[researcher.study_id]))
    page.get_by_label("Word", exact=True).fill("Gatto")
    page.keyboard.press("Enter")
    expect(page.locator(".neighbours h3")).to_have_text("Pets <b>")
    expect(page.locator(".neighbours li")).to_have_text(["micio 0.80", "cane 0.60"])
    assert not violations(page)

    page.get_by_role("link", name="Synonym tests").click()
    upload(page, "Questions", "bad.csv", b"word,a,b,answer\ngatto,cane,micio,topo")
    expect(page.get_by_role("alert")).to_contain_text("Row 2")
    upload(page, "Questions", "questions.csv", QUESTIONS)
    work(page)
    expect(page.locator("tbody td").nth(1)).to_have_text("1 · 33% 6–79")
    assert not violations(page)
    page.get_by_role("link", name="Pets <b>").click()
    expect(page.locator("tbody .tag")).to_have_text(["right", "wrong", "unknown"])
    assert not violations(page)


@pytest.mark.slow
def test_a_space_is_built_selected_and_found_in_the_downloaded_report(researcher, page_of):
    study = researcher.study
    nouns = {"micio": 6, "cane": 3, "governo": 1, "latte": 2}
    sentences = ready_set(study, [("poetry", f"Il gatto n. {n} è qui.", None) for n in range(8)])
    proposed = cycle(nouns)
    made = run(sentences, lambda target: [next(proposed)])
    judge(made, factories.member(study, "annotator"), nouns)

    page = page_of(researcher)
    page.goto(reverse("semantics:methods", args=[study.pk]))
    assert not violations(page)
    page.get_by_role("link", name="Upload a corpus").click()
    upload(page, "Raw text or CoNLL-U", "pets.conllu", PETS)
    work(page)
    assert not violations(page)
    page.get_by_role("link", name="build a method from it").click()
    assert not violations(page)
    page.get_by_role("link", name="Dependencies, SVD").click()
    assert not violations(page)
    page.get_by_role("button", name="Build").click()
    work(page)
    page.get_by_role("button", name="to the report").click()
    work(page)
    expect(page.get_by_text("In the report")).to_be_visible()
    assert not violations(page)

    page.goto(reverse("reports:download", args=[study.pk, "correlations.csv"]))
    with page.expect_download() as download:
        jobs.drain()
    wanted = ("all", "all", "target", "similarity_dependency_svd", "pearson")
    [found] = [r for r in rows(download.value.path().read_bytes()) if (*r.values(),)[:5] == wanted]
    # Micio shares both of gatto's verbs, cane one and governo none. Latte is never a subject.
    expected = pearsonr([0.6, 0.3, 0.1] * 2, [1, 0.5, 0] * 2).statistic
    assert (float(found["r"]), found["n"]) == (pytest.approx(expected, abs=1e-4), "6")
