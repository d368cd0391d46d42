"""Times a graded study's report and downloads over HTTP."""

import re
import statistics
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import requests
from django.test import Client

from benchmarks import synthetic
from benchmarks.installation import Installation, wait_for, workers_of
from studies.models import Study, User

CSVS = ("candidates.csv", "judgements.csv", "targets.csv", "sentences.csv", "correlations.csv")
SECTIONS = ("findings", "domains", "correlations", "word-order", "models", "downloads")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--targets", type=int, nargs="+", default=[10_000])
    parser.add_argument("--zip", action="store_true", help="Also time the ZIP of everything.")


def measure(options: Namespace) -> dict[str, Any]:
    return {f"{targets} targets": _measure(targets, options.zip) for targets in options.targets}


def session_of(user_id: int) -> str:
    client = Client()
    client.force_login(User.objects.get(pk=user_id))
    return client.cookies["sessionid"].value


def outdate(study_id: int) -> None:
    """So that no page has worked anything out for the next download."""
    Study.touch(study_id)


def _seconds(action: Callable[..., object], *arguments: str) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


class Researcher:
    def __init__(self, address: str, study_id: int, session: str) -> None:
        self.http = requests.Session()
        self.http.cookies["sessionid"] = session
        self.pages = f"{address}/studies/{study_id}/report/"
        self.api = f"{address}/api/studies/{study_id}/report/"

    def get(self, url: str) -> requests.Response:
        response = self.http.get(url, timeout=600)
        response.raise_for_status()
        return response

    def download(self, name: str) -> None:
        self._until_built(f"{self.api}files/{name}")

    def _until_built(self, url: str) -> None:
        response = self.get(url)
        while response.status_code == 202:
            response = self.get(response.headers["Location"])

    def wait_for_every_page(self) -> None:
        self._until_built(self.api)

    def open_report(self) -> None:
        """Until the findings and their figure have come."""
        pinned = self.get(self.pages).url
        image = wait_for(lambda: re.search(r'<img src="([^"]+)', self.get(pinned).text), 600, 0.25)
        self.get(urljoin(pinned, image[1]))


def _measure(targets: int, with_zip: bool) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        site.command("migrate")
        ids = site.call(synthetic.build, targets, 2, True, 1.0)
        site.call(synthetic.score_every_word, ids["run"])
        session = site.call(session_of, ids["lead"])
        server = site.serve()
        researcher = Researcher(site.url, ids["study"], session)
        # The page that leads to the report wakes the worker.
        researcher.get(f"{site.url}/studies/{ids['study']}/runs/{ids['run']}/")
        worker = wait_for(lambda: workers_of(server).get("reports"))
        # Until the site has finished starting.
        wait_for(lambda: worker.cpu_percent(interval=1) < 5)

        names = [*CSVS, *["report.zip"] * with_zip]
        figures: dict[str, Any] = {"page_first_s": round(_seconds(researcher.open_report), 2)}
        figures["other_pages_after_s"] = round(_seconds(researcher.wait_for_every_page), 2)
        figures |= {f"{name}_s": round(_seconds(researcher.download, name), 2) for name in names}
        later = {name: f"?section={name}" for name in SECTIONS}
        later["words"] = "words/?only_structure=fronting&only_hit=0&page=40"
        figures["pages_later_ms"] = {
            name: round(
                1000
                * statistics.median(
                    _seconds(researcher.get, researcher.pages + query) for _ in range(5)
                )
            )
            for name, query in later.items()
        }
        if with_zip:
            site.call(outdate, ids["study"])
            figures["report.zip_afresh_s"] = round(_seconds(researcher.download, "report.zip"), 2)
        status = Path(f"/proc/{worker.pid}/status")
        if status.exists() and (peak := re.search(r"VmHWM:\s+(\d+)", status.read_text())):
            figures["worker_peak_mb"] = int(peak[1]) // 1024
        return figures
