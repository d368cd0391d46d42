"""What a site holds once it is idle after real work, and how long it then takes to wake."""

import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.bench_import import PAPER, Admin, pairs_file, seconds
from benchmarks.installation import Installation, wait_for, workers_of
from studies.jobs.queueing import queues_with_work

MODEL = "FacebookAI/xlm-roberta-base"
SENTENCE = "Il gatto nero dorme."
SECONDS_OF_CPU_SAMPLE = 30
MEGABYTE = 10**6


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--wait", type=int, default=300, help="Seconds from the last job until it is measured."
    )


def measure(options: Namespace) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as home, Installation(Path(home)) as installation:
        server = installation.serve()
        site = psutil.Process(server.pid)
        figures: dict[str, Any] = {"after the start": memory(site)}
        researcher = Researcher(installation)
        researcher.do_a_study()
        wait_for(lambda: installation.call(has_no_work), 600, step=1)
        last_job_at = time.monotonic()
        figures["after a run and a report"] = memory(site)

        time.sleep(max(0, last_job_at + options.wait - time.monotonic()))
        figures[f"{options.wait} s later"] = memory(site) | {
            "workers": len(workers_of(server)),
            "percent_of_a_core": percent_of_a_core(site),
        }
        tasks: dict[str, Callable[[], Any]] = {
            "trying a sentence": researcher.try_a_sentence,
            "importing ten pairs": researcher.import_ten_pairs,
            "a report": researcher.read_new_report,
        }
        for name, task in tasks.items():
            figures[name] = {
                "asleep_s": round(seconds(task), 1),
                "awake_s": round(seconds(task), 1),
            }
    return figures


def has_no_work() -> bool:
    return not queues_with_work()


def memory(site: psutil.Process) -> dict[str, int]:
    """RSS counts a shared page in every process that has it, and PSS counts it once."""
    sizes = []
    for process in [site, *site.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_full_info())
    return {
        "processes": len(sizes),
        "rss_mb": sum(size.rss for size in sizes) // MEGABYTE,
        "pss_mb": sum(size.pss for size in sizes) // MEGABYTE,
    }


def percent_of_a_core(site: psutil.Process) -> float:
    processes = [site, *site.children(recursive=True)]

    def cpu_seconds() -> float:
        return sum(each.cpu_times().user + each.cpu_times().system for each in processes)

    before = cpu_seconds()
    time.sleep(SECONDS_OF_CPU_SAMPLE)
    return round(100 * (cpu_seconds() - before) / SECONDS_OF_CPU_SAMPLE, 2)


class Researcher(Admin):
    def __init__(self, installation: Installation) -> None:
        super().__init__(installation)
        self.spare_studies = [Admin(installation), Admin(installation)]
        self.ten_pairs = pairs_file(PAPER, 10)

    def do_a_study(self) -> None:
        self.import_pairs(PAPER.read_bytes())
        self.time_pages()
        run = self.api("POST", "runs/", json={"set": self.set["id"], "model": MODEL})
        self.follow(run["work"])
        self.try_a_sentence()
        wait_for(partial(self.installation.call, has_no_work), 600, step=1)
        self.read_report("report/files/report.zip")
        for page in ("", "runs/", f"runs/{run['id']}/", "report/", "report/words/"):
            self.call("GET", f"{self.study}/{page}?source=suggestions")

    def try_a_sentence(self) -> None:
        self.follow(self.api("POST", "trials/", json={"text": SENTENCE, "model": MODEL})["work"])

    def import_ten_pairs(self) -> None:
        self.spare_studies.pop().import_pairs(self.ten_pairs)

    def read_new_report(self) -> None:
        """Each call changes the study first, or the last report would be served."""
        self.api("PATCH", "", json={"name": f"Benchmark {time.time()}"})
        self.read_report("report/")

    def read_report(self, path: str) -> None:
        answer = self.call("GET", f"api/{self.study}/{path}?source=suggestions")
        while answer.status_code == 202:
            answer = self.http.get(answer.headers["Location"])
        answer.raise_for_status()
