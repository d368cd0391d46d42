"""A whole study as its people do it, in Chromium, with real workers and a real model."""

import csv
import sys
from collections import defaultdict

import numpy as np
import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.factories import PASSWORD
from workflows import starter

# Table 1 of the paper.
STEP_VALUES = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
HIT_VALUES = [1, 0.99, 0.97, 0.95, 0.95]
PATIENT = 300_000


def create_account(page, link, username):
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    return page


def go(page, name):
    page.get_by_role("navigation", name="Study").get_by_role("link", name=name).click()


def invite(page, role):
    go(page, "Settings")
    page.get_by_role("link", name="People").click()
    form = page.locator("form", has_text="For whom")
    for name in ("Annotator", "Researcher"):
        form.get_by_label(name).set_checked(name == role)
    form.get_by_role("button").click()
    return page.locator("#secret").input_value()


def download(page, name):
    link = page.get_by_role("link", name=name).first
    link.wait_for()
    with_the_link = page.url
    with page.expect_download(timeout=PATIENT) as started:
        link.click()
    # A file that is slow to make is sent from a page that shows its progress.
    if page.url != with_the_link:
        page.goto(with_the_link)
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def step_for(sentence, start, candidate):
    """An arbitrary judgement that the test can work out again."""
    return (len(sentence) + start + sum(map(ord, candidate.lower()))) % 9


def grade_everything(page):
    expect(page.locator("#card")).to_be_visible()
    while page.locator("#card:visible, #finished:visible").get_attribute("id") == "card":
        before, word, after = (page.text_content(f"#{id}") for id in ("before", "target", "after"))
        candidates = page.locator("[data-row] .candidate").all_text_contents()
        for _ in candidates:
            page.keyboard.press("ArrowUp")
        for candidate in candidates:
            page.keyboard.press(str(step_for(before + word + after, len(before), candidate)))
        page.keyboard.press("Enter")
    expect(page.locator("#unsaved")).to_have_text("All saved")


def expected_sums(predictions):
    """For each sentence: its targets, and the sums of their scores and first candidates' values."""
    targets = defaultdict(list)
    for row in predictions:
        value = 0
        if row["kind"] == "identical":
            assert row["candidate"].lower() == row["word"].lower()
            value = HIT_VALUES[int(row["rank"]) - 1]
        elif row["kind"] == "word":
            value = STEP_VALUES[step_for(row["text"], int(row["start"]), row["candidate"])]
        measures = (value, float(row["probability"]), float(row["cosine"]))
        targets[row["id"], row["variant"], row["start"]].append(measures)
    sums = defaultdict(lambda: np.zeros(4))
    for (pair, variant, _), candidates in targets.items():
        assert len(candidates) == 5
        sums[pair, variant] += [1, max(candidates)[0], *candidates[0][1:]]
    return sums


def test_from_the_owners_link_to_a_researchers_download(installation, new_page, tmp_path):
    installation.program = [sys.executable, settings.PACKAGE.parent / "run"]
    installation.serve()
    owner = create_account(new_page(), installation.owner_link, "owner")
    owner.get_by_label("Name").fill("Word order")
    owner.get_by_role("button", name="Create the study").click()

    header, *pairs = starter.PAIRS.read_text().splitlines()
    (tmp_path / "pairs.csv").write_text("\n".join([header, *sorted(pairs, key=len)[:6]]))
    owner.get_by_role("link", name="Upload sentences").click()
    owner.get_by_label("File").set_input_files(tmp_path / "pairs.csv")
    owner.get_by_role("button", name="Preview").click()
    owner.get_by_role("button", name="Import").click()
    expect(owner.get_by_text("contraddizione").first).to_be_visible(timeout=PATIENT)

    go(owner, "Predictions")
    owner.get_by_label("Model").select_option(label="XLM-R")
    owner.get_by_role("button", name="Start the run").click()
    expect(owner.locator("[data-work]")).to_have_count(0, timeout=PATIENT)
    predictions = download(owner, "Download")

    # The owner is an annotator too, but never begins, so nothing waits for them.
    annotator = create_account(new_page(), invite(owner, "Annotator"), "annotator1")
    annotator.get_by_role("link", name="Start grading").click()
    grade_everything(annotator)

    researcher = create_account(new_page(), invite(owner, "Researcher"), "researcher1")
    researcher.get_by_role("link", name="Read the report").click()
    researcher.get_by_role("link", name="Downloads").click(timeout=PATIENT)
    sentences = download(researcher, "sentences.csv")
    correlations = download(researcher, "correlations.csv")

    sums = expected_sums(predictions)
    assert len(sentences) == len(sums) == 12
    for row in sentences:
        reported = [float(row[name]) for name in ("masked", "score", "probability", "cosine")]
        assert reported == pytest.approx(sums[row["id"], row["variant"]], abs=1e-5)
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
