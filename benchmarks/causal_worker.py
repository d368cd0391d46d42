"""Runs of surprisal only, through a real worker of a scratch installation."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import predict_site
from benchmarks.installation import Installation

WARM_UP = "Warm-up"


class Worker:
    def __init__(self, site: Installation, model: str) -> None:
        self.site, self.model = site, model
        self.process = psutil.Process(site.start("worker", "--queue", "predictions").pid)
        self.add_set(WARM_UP, ["sentence"], [["Zebras never juggle."]])

    def add_set(self, name: str, header: list[str], rows: Iterable[Sequence[str]]) -> None:
        path = self.site.home / f"{name}.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        self.site.call(predict_site.import_english, str(path), name)

    def seconds(self, set_name: str, *, plain: bool = False) -> float:
        # The first run loads the model, and has it forget what it read in the last go.
        sets = [WARM_UP, set_name]
        seconds = self.site.call(predict_site.time_surprisal, self.model, sets, plain)
        return float(seconds[-1])

    def megabytes(self, set_name: str, sentences: int) -> list[int]:
        """Resident, at each tenth of a run."""
        work = self.site.call(predict_site.start, self.model, predict_site.SURPRISAL_ONLY, set_name)
        sizes = []
        for tenth in range(1, 11):
            self.site.call(predict_site.wait_until_scored, work, sentences * tenth // 10)
            sizes.append(self.process.memory_info().rss // 2**20)
        return sizes


@contextmanager
def worker_with(model: str) -> Iterator[Worker]:
    with TemporaryDirectory() as home, Installation(Path(home)) as site:
        site.command("migrate").check_returncode()
        yield Worker(site, model)
