"""Times an admin's large changes, every page and endpoint, a notebook's calls and archives."""

import io
import os
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

import psutil
import requests
from django.core.files.base import ContentFile

import lacuna
from benchmarks import addresses, annotators, changes, synthetic
from benchmarks.installation import Installation, wait_for
from predictions.models import Run
from reports.presentation.document import SECTIONS
from studies import jobs, members, tokens
from studies.models import Job, Role, Study, User
from studies.submissions import returning
from workflows import starter
from workflows.archives import transfers, writing

REPEATS = 3
# An address that has taken this long is not asked for again.
ENOUGH_SECONDS = 1
# What is asked of an address besides its plain self.
QUERIES = {
    "annotation:decisions": ["search=e", "search=nowhere"],
    "cloze:group": ["q=e", "page=1000000"],
    "cloze:download": ["format=xlsx", "table=answers"],
    "reports:run_download": ["table=words", "table=sentences"],
    "reports:report": [f"section={tab.name}" for tab in SECTIONS],
    "reports:words": ["level=sentence", "quantity=surprisal"],
}
SENTENCES = ["Dorme il cane sul divano.", "La torta l'ha mangiata il nonno."]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--targets", type=int, help="Use a synthetic study of this size, not the starter study."
    )
    parser.add_argument("--slowest", type=int, default=12, help="How many pages to list.")


def prepare(targets: int | None) -> dict[str, Any]:
    if targets:
        built = synthetic.build(targets, graded=0.5)
        study = Study.objects.get(pk=built["study"])
        synthetic.score_every_word(built["run"])
        Run.objects.filter(pk=built["run"]).update(every_word=True)
    else:
        study = starter.create()
        jobs.drain()
    owner = User.objects.create(username="owner", is_owner=True)
    member = members.join(study, owner, Role.values)
    run = Run.objects.earliest("pk")
    # This comes first, since erasing a participant also erases stored reports and archives.
    filled = changes.fill_study(run)
    return {
        "things": addresses.furnish(member, member) | filled["things"],
        "changes": filled["figures"],
        "model": run.model,
        "session": annotators.sign_in([owner.pk])[0],
        "token": tokens.issue_api_token(owner, "Benchmark")[1],
    }


def is_idle() -> bool:
    return not Job.objects.filter(state__in=[Job.State.WAITING, Job.State.RUNNING]).exists()


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return round(time.perf_counter() - began, 2)


class Timing(NamedTuple):
    milliseconds: float
    is_download: bool


def time_address(browser: requests.Session, url: str) -> Timing:
    seconds: list[float] = []
    while len(seconds) < REPEATS and sum(seconds) < ENOUGH_SECONDS:
        began = time.perf_counter()
        answer = browser.get(url)
        seconds.append(time.perf_counter() - began)
        answer.raise_for_status()
    return Timing(round(1000 * median(seconds), 1), "Content-Disposition" in answer.headers)


def _can_be_read(answer: requests.Response) -> bool:
    """An endpoint that only takes writes answers 405, and such a page leads to the one above."""
    if answer.history:
        first = answer.history[0]
        return first.headers["Location"] != returning.page_above(first.request.path_url)
    return answer.status_code != 405


def _urls(site: Installation, things: dict[str, Any]) -> dict[str, str]:
    urls = {name: site.url + addresses.fill(path, things) for name, path in addresses.routes()}
    for name, queries in QUERIES.items():
        urls |= {f"{name}?{query}": f"{urls[name]}?{query}" for query in queries}
    return urls


def time_pages(site: Installation, prepared: dict[str, Any], slowest: int) -> dict[str, Any]:
    browser = requests.Session()
    browser.cookies["sessionid"] = prepared["session"]
    urls = _urls(site, prepared["things"])
    # This pass also has workers build what pages only show.
    answers = {name: browser.get(url) for name, url in urls.items()}
    wait_for(lambda: site.call(is_idle), 1800, step=1)
    readable = [name for name, answer in answers.items() if _can_be_read(answer)]
    timings = {name: time_address(browser, urls[name]) for name in readable}
    times = {name: timing.milliseconds for name, timing in timings.items()}
    files = {name for name, timing in timings.items() if timing.is_download}
    pages = sorted(times.keys() - files, key=times.__getitem__, reverse=True)
    first = {name: round(1000 * answers[name].elapsed.total_seconds()) for name in pages}
    return {
        "pages_and_endpoints": len(pages),
        "median_ms": median(times[name] for name in pages),
        "slowest_ms": {name: times[name] for name in pages[:slowest]},
        "slowest_first_visit_ms": dict(Counter(first).most_common(slowest)),
        "downloads_ms": {name: times[name] for name in sorted(files)},
    }


def time_notebook(site: Installation, prepared: dict[str, Any]) -> dict[str, float]:
    """Workers have made these files already."""
    things = prepared["things"]
    study = lacuna.Site(site.url, prepared["token"]).study(things["studies"])
    [run] = (each for each in study.runs() if each.id == things["runs"])
    return {
        "Run.predictions": seconds_of(run.predictions),
        "Run.surprisal": seconds_of(run.surprisal),
        "Run.table": seconds_of(partial(run.table, "correlations", source="annotators")),
    }


def time_model(site: Installation, prepared: dict[str, Any]) -> dict[str, dict[str, float]]:
    """The first call of each loads the model."""
    model, study_id = prepared["model"], prepared["things"]["studies"]
    api = lacuna.Site(site.url, prepared["token"]).study(study_id).api

    def try_a_sentence() -> None:
        asked = {"text": SENTENCES[0], "model": model}
        work = api.call("POST", f"studies/{study_id}/trials/", json=asked)["work"]
        # `api.wait` looks too seldom to time this.
        wait_for(lambda: api.call("GET", f"work/{work}/")["state"] == "done", step=0.02)

    calls: dict[str, Callable[[], object]] = {
        "Try a sentence": try_a_sentence,
        "lacuna.report": partial(lacuna.report, SENTENCES, model=model, language="it"),
    }
    # As on the scratch site, so that no figure includes fetching a wordnet.
    with patch.dict(os.environ, LACUNA_DOWNLOAD_WORDNETS="0"):
        return {
            name: {"first": seconds_of(call), "second": seconds_of(call)}
            for name, call in calls.items()
        }


def time_archive(study_id: int) -> dict[str, float]:
    archive = io.BytesIO()
    export_seconds = seconds_of(partial(writing.write, study_id, archive))
    transfers.request_import(User.objects.get(is_owner=True), ContentFile(archive.getvalue()))
    return {
        "archive_mb": round(archive.tell() / 10**6, 1),
        "export_s": export_seconds,
        "import_s": seconds_of(partial(jobs.drain, [jobs.Queue.LONG])),
    }


def time_backup(site: Installation) -> dict[str, float]:
    def run(command: str) -> None:
        site.command(command, site.home / "backup.zip").check_returncode()

    return {f"{command}_s": seconds_of(partial(run, command)) for command in ("backup", "restore")}


def measure(options: Namespace) -> dict[str, Any]:
    with TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        site.command("migrate")
        prepared = site.call(prepare, options.targets)
        things = prepared["things"]
        began = time.perf_counter()
        server = psutil.Process(site.serve().pid)
        figures: dict[str, Any] = {"start_s": round(time.perf_counter() - began, 1)}

        figures |= time_pages(site, prepared, options.slowest)
        (web,) = (child for child in server.children() if "web" in child.cmdline())
        largest = max(process.memory_info().rss for process in web.children())
        figures["largest_web_process_mb"] = largest // 10**6
        figures["notebook_s"] = time_notebook(site, prepared)
        if not options.targets:
            figures["with_a_model_s"] = time_model(site, prepared)
        site.stop()

        figures |= time_backup(site)
        figures["changes"] = prepared["changes"] | site.call(changes.empty_study, things)
        if options.targets:
            figures["changes"] |= site.call(changes.take_own_scale, options.targets)
        return figures | site.call(time_archive, things["studies"])
