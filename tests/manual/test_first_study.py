"""docs/first-study.md as its people do it, in Chromium, with real workers and a real model."""

import csv
import sys
from collections import defaultdict

import numpy as np
import pytest
from django.conf import settings
from playwright.sync_api import expect

from benchmarks import first_study as steps
from benchmarks.first_study import PATIENT_MILLISECONDS, press
from tests.manual import pages

# Table 1 of the paper.
STEP_VALUES = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
HIT_VALUES = [1, 0.99, 0.97, 0.95, 0.95]
IDENTICAL = 9
# The labels are the same in both orders, which would hide a grade that went to the wrong twin.
REGRADED_SENTENCE = "Lei sola forse il freddo sognatore educherebbe al tenero prodigio."


def changed_labels():
    """In one sentence, arbitrary steps that the test can work out again."""
    label = steps.model_labels()

    def judge(sentence, word, candidate):
        if sentence == REGRADED_SENTENCE:
            return (len(word) + sum(map(ord, candidate.lower()))) % len(STEP_VALUES)
        return label(sentence, word, candidate)

    return judge


def regrade(annotator, judge):
    press(annotator, "My work")
    annotator.get_by_role("search").locator("input").first.fill("sola forse")
    annotator.get_by_role("button", name="Search").click()
    annotator.wait_for_url(lambda address: "sola" in address)
    links = annotator.locator(".entries .sentence a").all()
    assert links
    for address in [link.evaluate("link => link.href") for link in links]:
        annotator.goto(address)
        assert steps.has_target(annotator)
        steps.grade_target(annotator, judge)
        steps.wait_until_saved(annotator)


def download(page, name):
    link = page.get_by_role("link", name=name).first
    link.wait_for()
    with_the_link = page.url
    with page.expect_download(timeout=PATIENT_MILLISECONDS) as started:
        link.click()
    # A file that is slow to make is sent from a page that shows its progress.
    if page.url != with_the_link:
        page.goto(with_the_link)
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def value_of(row, judge):
    hit_value = HIT_VALUES[int(row["rank"]) - 1]
    if row["kind"] == "identical":
        assert row["candidate"].lower() == row["word"].lower()
        return hit_value
    if row["kind"] != "word":
        return 0
    step = judge(row["text"], row["word"], row["candidate"])
    return hit_value if step == IDENTICAL else STEP_VALUES[step]


def expected_sums(predictions, judge):
    """For each sentence: its targets, and the sums of their scores and first candidates' values."""
    targets = defaultdict(list)
    for row in predictions:
        targets[row["id"], row["variant"], row["start"]].append(row)
    sums = defaultdict(lambda: np.zeros(4))
    for (pair, variant, _), candidates in targets.items():
        assert len(candidates) == 5
        # Nobody grades the other candidates of a hit.
        hits = [row for row in candidates if row["kind"] == "identical"]
        score = max(value_of(row, judge) for row in hits or candidates)
        first = candidates[0]
        sums[pair, variant] += [1, score, float(first["probability"]), float(first["cosine"])]
    return sums


def check_sentences(sentences, sums):
    assert len(sentences) == len(sums) == 16
    for row in sentences:
        reported = [float(row[name]) for name in ("masked", "score", "probability", "cosine")]
        assert reported == pytest.approx(sums[row["id"], row["variant"]].tolist(), abs=1e-5)


def check_correlations(correlations, sums):
    masked, score, probability, cosine = np.array(list(sums.values())).T
    overall = {
        (row["unit"], row["measure"]): row["r"]
        for row in correlations
        if (row["domain"], row["variant"], row["method"]) == ("all", "all", "pearson")
    }
    for unit, divisor in (("absolute", 1), ("weighted", masked)):
        for measure, values in (("probability", probability), ("cosine", cosine)):
            r = np.corrcoef(score / divisor, values / divisor)[0, 1]
            assert float(overall[unit, measure]) == pytest.approx(r, abs=1e-5)


def expect_on_screen(page, quotation):
    for passage in quotation.split(" […] "):
        expect(page.locator("main")).to_contain_text(passage, timeout=PATIENT_MILLISECONDS)


def test_from_the_owners_link_to_a_sentence_for_a_paper_and_its_tables(installation, new_page):
    targets, hits, finding, no_answer, for_the_paper, methods = pages.quotations(steps.PAGE)
    (start,) = pages.code_blocks(steps.PAGE)
    installation.program = [sys.executable, settings.PACKAGE.parent / start.text.strip()]
    installation.serve()

    owner = steps.create_account(new_page(), installation.owner_link, "owner")
    steps.create_study(owner)
    steps.preview_spreadsheet(owner)
    press(owner, "Import")
    expect_on_screen(owner, targets)
    steps.open_pair(owner, "12.A")
    steps.unmask(owner, "hanno")
    steps.run_model(owner)
    expect_on_screen(owner, hits)
    predictions = download(owner, "Download")

    # The owner is an annotator too, but never begins, so nothing waits for them.
    annotator = steps.create_account(new_page(), steps.invite(owner, "Annotator"), "annotator1")
    press(annotator, "Start grading")
    steps.grade_everything(annotator, steps.model_labels())

    steps.open_report(owner)
    expect_on_screen(owner, finding)
    expect_on_screen(owner, no_answer)
    assert pages.unsupported_numbers(for_the_paper, finding) == []
    for name in ("Evidence", "Download it all"):
        expect(owner.get_by_role("link", name=steps.documented(name)).first).to_be_visible()
    steps.open_report_tab(owner, "Methods")
    expect_on_screen(owner, methods)

    judge = changed_labels()
    regrade(annotator, judge)
    researcher = steps.create_account(new_page(), steps.invite(owner, "Researcher"), "researcher1")
    researcher.get_by_role("link", name="Read the report").click()
    # The owner's report stands in until the one with the changed grades is ready.
    researcher.locator(".told").first.wait_for(timeout=PATIENT_MILLISECONDS)
    expect(researcher.locator("[data-outdated]")).to_have_count(0, timeout=PATIENT_MILLISECONDS)
    steps.open_report_tab(researcher, "Downloads")
    sums = expected_sums(predictions, judge)
    check_sentences(download(researcher, "sentences.csv"), sums)
    check_correlations(download(researcher, "correlations.csv"), sums)
