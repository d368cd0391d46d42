"""Pages, the API, and the builds behind them."""

import html
import re
import subprocess
import sys
import threading
from unittest.mock import Mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation import resolution
from reports import builds, word_store
from reports.models import Build, cache_folder
from reports.presentation import figure_files
from studies import jobs
from studies.errors import Refusal
from studies.jobs import running
from studies.models import Job, Study
from tests import factories
from tests.accessibility import violations
from tests.annotation.factories import one_target, pairs
from tests.corpora.factories import ready_set
from tests.predictions.factories import run
from tests.reports.factories import fetch, judge, rows, synthetic_run


def url(name, member, *parts):
    return reverse(f"reports:{name}", args=[member.study_id, *parts])


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of a small report's time."""
    monkeypatch.setattr(figure_files, "save", lambda *_: None)


@pytest.mark.slow
def test_a_researcher_reads_filters_drills_down_and_downloads(page_of, transactional_db):
    _, member = synthetic_run(graded=0)
    page = page_of(member)
    page.goto(url("report", member))
    jobs.drain()
    page.get_by_text("These scores come from automatic suggestions").wait_for()
    page.wait_for_function("document.images[0].naturalWidth > 0")
    assert not violations(page)

    page.get_by_role("link", name="By domain").click()
    page.get_by_label("Domain", exact=True).select_option("poetry")
    page.get_by_role("button", name="Show").click()
    page.get_by_text("Working it out").wait_for()
    jobs.drain()
    # A number ends where its heading does, with its interval beneath it.
    table = page.locator("table").first
    number, heading = table.locator("td a").first, table.locator("th.number").first
    ends = [box["x"] + box["width"] for box in (number.bounding_box(), heading.bounding_box())]
    assert 0 < ends[1] - ends[0] < 12
    total = page.locator("tfoot a").last
    score = total.inner_text()
    assert not violations(page)
    total.click()
    assert "20 targets in 4 sentences, with" in page.locator(".lead").inner_text()
    assert f"a sum of {score}" in page.locator(".lead").inner_text()
    assert not violations(page)

    page.get_by_role("link", name="Back to the report").click()
    page.get_by_role("link", name="Downloads").click()
    assert not violations(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="sentences.csv").click()
        page.get_by_text("starts by itself").wait_for()
        jobs.drain()
    assert download.value.suggested_filename.endswith("provisional-sentences.csv")
    assert [row["domain"] for row in rows(download.value.path().read_bytes())] == ["poetry"] * 8


def test_a_page_never_shows_old_numbers_as_current(client_of, researcher, annotator, no_figures):
    made = one_target(researcher.study)
    judge(made, annotator, 3)
    client, address = client_of(researcher), url("report", researcher)
    pinned = client.get(address)["Location"]
    jobs.drain([jobs.Queue.REPORTS])
    assert "Outdated" not in client.get(address).text

    judge(made, factories.member(researcher.study, "annotator"), 7)
    assert "Outdated" in client.get(pinned).text
    updating = client.get(address, follow=True)
    assert "Outdated" in updating.text and "Updating" in updating.text
    words = html.unescape(re.search(r'href="([^"]*/words/[^"]*)"', updating.text)[1])
    assert "Score 0.30" in client.get(words).text

    # Grading goes on, yet requests share one build, and the page that waited for it shows it.
    for _ in range(3):
        Study.touch(researcher.study_id)
        assert client.get(address)["Location"] == updating.redirect_chain[0][0]
    jobs.drain([jobs.Queue.REPORTS])
    assert "Score 0.50" in client.get(url("words", researcher)).text
    Study.touch(researcher.study_id)
    shown = client.get(updating.redirect_chain[0][0])
    assert "Update the report" in shown.text and Build.objects.filter(product="pages").count() == 2


def test_a_download_is_one_snapshot_and_does_not_hold_up_grading(
    client_of, transactional_db, monkeypatch
):
    study = factories.study()
    made, member = run(ready_set(study, pairs(2))), factories.member(study, "researcher")
    people = [factories.member(study, "annotator") for _ in range(2)]
    judge(made, people[0], 3)
    read = resolution.candidates

    def grade():
        judge(made, people[1], 7)
        connection.close()

    def grade_then_read(*arguments):
        grader = threading.Thread(target=grade)
        grader.start()
        grader.join(20)
        assert not grader.is_alive()
        return read(*arguments)

    monkeypatch.setattr(resolution, "candidates", grade_then_read)
    for expected in ("0.3", "0.5"):
        content = fetch(client_of(member), url("api_file", member, "targets.csv")).getvalue()
        assert {row["score"] for row in rows(content)} == {expected}


def test_runs_and_sets_are_chosen_within_the_study(client_of, researcher):
    def hits(target):
        return [target.word]

    first, second = (ready_set(researcher.study, pairs(n), f"Set {n}") for n in (1, 2))
    default, other = run(first, hits), run(first, hits, model="other")
    run(second, hits)
    foreign = one_target(factories.study())
    client, address = client_of(researcher), url("api_file", researcher, "pairs.csv")

    def sets(**query):
        return [row["set"][-1] for row in rows(fetch(client, address, **query).getvalue())]

    assert sets() == sets(run=other.pk, set="all") == ["1"]
    assert sets(set=second.pk) == sets(run=default.pk, set=second.pk) == ["2", "2"]
    assert sets(set="all") == ["1", "2", "2"]
    for wrong in [
        {"run": foreign.pk},
        {"set": foreign.sentence_set_id},
        {"run": other.pk, "set": second.pk},
        {"band": "loud"},
        {"domain": "\0"},
        {"run": "9" * 30},
    ]:
        assert client.get(address, wrong).status_code == 400
        assert client.get(url("report", researcher), wrong).status_code == 400
    assert client.get(url("api_file", researcher, "secret-key")).status_code == 404


def test_another_studys_snapshot_is_out_of_reach(client_of, researcher, no_figures):
    _, owner = synthetic_run(10)
    snapshot = fetch(client_of(owner), url("api_report", owner)).json()["snapshot"]
    (Build.objects.get(pk=snapshot).folder / "figure_1.svg").touch()
    one_target(researcher.study, ["gatto"])
    for member, status in [(owner, 200), (researcher, 404)]:
        figure = client_of(member).get(url("figure", member, "figure_1"), {"snapshot": snapshot})
        assert figure.status_code == status
    words = fetch(client_of(researcher), url("api_words", researcher), snapshot=snapshot).json()
    assert [word["word"] for word in words["results"]] == ["gatto"]


def test_a_study_with_no_run_says_what_comes_first(client_of, researcher):
    client = client_of(researcher)
    assert "until a run has made predictions" in client.get(url("report", researcher)).text
    assert client.get(url("api_report", researcher)).status_code == 409


def test_a_failed_build_gives_its_cause_and_is_tried_afresh(client_of, researcher, annotator):
    made = one_target(researcher.study)
    client, address = client_of(researcher), url("api_file", researcher, "bands.png")
    failed = fetch(client, address)
    assert (failed.status_code, "nothing to show" in failed.json()["detail"]) == (409, True)
    judge(made, annotator)
    assert fetch(client, address).getvalue().startswith(b"\x89PNG")


def test_the_cache_is_bounded_and_goes_with_its_study(
    client_of, researcher, monkeypatch, django_capture_on_commit_callbacks
):
    one_target(researcher.study, ["gatto"])
    client, address = client_of(researcher), url("api_file", researcher, "coverage.csv")
    for limit, value, kept in [("MOST_BUILDS", 2, 2), ("MOST_BYTES", 1, 1)]:
        monkeypatch.setattr(builds, limit, value)
        for _ in range(3):
            Study.touch(researcher.study_id)
            assert fetch(client, address).status_code == 200
        left = Job.objects.filter(kind="reports.build").count(), len(list(cache_folder().iterdir()))
        assert left == (kept, kept)
    with django_capture_on_commit_callbacks(execute=True):
        researcher.study.delete()
    assert not list(cache_folder().iterdir())


def test_queries_do_not_grow_with_the_data(client_of, db, no_figures):
    counts = []
    for size in (10, 200):
        _, member = synthetic_run(size)
        client = client_of(member)
        with CaptureQueriesContext(connection) as queries:
            fetch(client, url("api_report", member))
            assert client.get(url("report", member)).status_code == 200
            assert client.get(url("words", member)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_web_process_loads_no_heavy_library():
    code = (
        "import sys, config.wsgi, reports.urls\n"
        "print(sorted({'pandas', 'matplotlib', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_findings_come_before_the_other_pages(client_of, db, no_figures):
    _, member = synthetic_run(40)
    client, address = client_of(member), url("report", member)
    pinned = client.get(address)["Location"]
    running.run(running.claim([jobs.Queue.REPORTS]))
    assert "The run hit" in client.get(pinned).text
    for waits in (f"{address}?section=frequency", url("words", member)):
        assert "<progress" in client.get(waits, follow=True).text
    assert client.get(url("api_report", member)).status_code == 202

    jobs.drain([jobs.Queue.REPORTS])
    assert "What frequency does" in client.get(f"{pinned}&section=frequency").text
    assert client.get(url("words", member), {"quantity": 'score" FROM words --'}).status_code == 400


def test_a_section_that_fails_says_why_and_is_not_tried_for_ever(
    client_of, researcher, monkeypatch, no_figures
):
    one_target(researcher.study, ["gatto"])
    client, address = client_of(researcher), url("report", researcher)
    pinned = client.get(address)["Location"] + "&section=runs"
    with monkeypatch.context() as patch:
        patch.setattr(word_store, "write", Mock(side_effect=Refusal("The disk is full.")))
        jobs.drain([jobs.Queue.REPORTS])
    assert "The disk is full." in client.get(pinned).text
    client.get(address, {"section": "runs"})
    jobs.drain([jobs.Queue.REPORTS])
    assert "There is no other run" in client.get(pinned).text


def test_a_choice_that_has_no_report_keeps_the_filters(client_of, researcher):
    first, second = (ready_set(researcher.study, pairs(1), name) for name in ("One", "Two"))
    made, _ = run(first), run(second, model="other")
    for wrong in ({"run": made.pk, "set": second.pk}, {"run": made.pk + 100}):
        page = client_of(researcher).get(url("report", researcher), wrong | {"domain": "poetry"})
        assert "Choose another" in page.text and f'<option value="{made.pk}"' in page.text
        assert '<option value="poetry" selected>' in page.text
