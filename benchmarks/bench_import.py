"""Previews and imports sentence files, loads a frequency list and times pages, over HTTP."""

import hashlib
import io
import itertools
import os
import random
import re
import sqlite3
import statistics
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import requests
import wordfreq
from django.conf import settings

from benchmarks.annotators import sign_in
from benchmarks.installation import Installation
from corpora.files import sentences, writing
from corpora.models import Analysis, Target
from studies import members
from studies.errors import Refusal
from studies.models import Role, User
from studies.tokens import issue_api_token

PAPER = settings.PACKAGE.parent / "workflows/starter/pairs.csv"
LONG_WORD = re.compile(r"\w{5,}")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pairs", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument(
        "--compare", type=int, default=10_000, help="Pairs to import on one core and on two, or 0."
    )
    parser.add_argument("--list-rows", type=int, default=1_700_000)
    parser.add_argument("--sentences", type=Path, default=PAPER, help="Italian ones to vary.")


def measure(options: Namespace) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as home, Installation(Path(home)) as installation:
        installation.serve()
        # The first import downloads and loads the tagger.
        Admin(installation).import_pairs(pairs_file(options.sentences, 10))
        for size in options.pairs:
            admin = Admin(installation)
            data = pairs_file(options.sentences, size)
            figures[f"{size} pairs"] = admin.import_pairs(data) | {"pages_ms": admin.time_pages()}
            corrected = data.replace(b".", b"!", size // 50)
            figures[f"{size} pairs, a hundredth corrected"] = admin.import_pairs(corrected)
            if size == options.pairs[0] and options.list_rows:
                loaded = admin.load_list(list_file(options.list_rows))
                figures[f"list of {options.list_rows} rows, on {size} pairs"] = loaded
    if options.compare:
        figures[f"{options.compare} pairs, by cores"] = compare_cores(options)
    return figures


def compare_cores(options: Namespace) -> dict[str, Any]:
    data = pairs_file(options.sentences, options.compare)
    seconds_taken, digests = [], []
    for cores in (1, 2):
        with tempfile.TemporaryDirectory() as home, Installation(Path(home)) as installation:
            with confined_to(cores):
                installation.serve()
            Admin(installation).import_pairs(pairs_file(options.sentences, 10))
            seconds_taken.append(Admin(installation).import_pairs(data)["ready_s"])
            digests.append(installation.call(digest_of_stored_words))
    on_one, on_two = seconds_taken
    return {
        "one_core_s": on_one,
        "two_cores_s": on_two,
        "times_as_fast": round(on_one / on_two, 2),
        "same_results": digests[0] == digests[1],
    }


@contextmanager
def confined_to(cores: int) -> Iterator[None]:
    """A process that is started meanwhile stays confined, and so do its children."""
    allowed = os.sched_getaffinity(0)
    if len(allowed) < cores:
        raise Refusal("The comparison needs two cores. Pass --compare 0.")
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def digest_of_stored_words() -> str:
    analyses = Analysis.objects.order_by("pk").values_list()
    targets = Target.objects.order_by("pk").values_list()
    return hashlib.sha256(repr([*analyses, *targets]).encode()).hexdigest()


def pairs_file(source: Path, size: int) -> bytes:
    """The source's pairs over and over, with half of their long words swapped for others."""
    chance = random.Random(size)
    vocabulary = [word for word in wordfreq.top_n_list("it", 100_000) if LONG_WORD.fullmatch(word)]
    zipf = list(itertools.accumulate(1 / rank for rank in range(100, len(vocabulary) + 100)))
    drafts = sentences.read(source.name, source.read_bytes(), sentences.Options()).drafts

    def rows() -> Iterator[list[str]]:
        for number, draft in zip(range(size), itertools.cycle(drafts)):
            first, *rest = draft.texts().values()
            words = first.split()
            middle = len(words) // 2
            texts = f"{first}\n{rest[0] if rest else ' '.join(words[middle:] + words[:middle])}"
            for word in LONG_WORD.findall(first)[::2]:
                texts = texts.replace(word, chance.choices(vocabulary, cum_weights=zipf)[0])
            yield [str(number), draft.domain, *texts.split("\n"), "|".join(draft.structures)]

    header = ["id", "domain", "non_canonical", "canonical", "structures"]
    writing.write_csv(file := io.BytesIO(), header, rows())
    return file.getvalue()


def list_file(rows: int) -> bytes:
    real = wordfreq.top_n_list("it", rows)
    forms = (word + "x" * copy for copy in itertools.count() for word in real)
    ranked = enumerate(itertools.islice(forms, rows), 1)
    return "".join(f"{10**8 // rank}\t{form}\n" for rank, form in ranked).encode()


def new_study() -> tuple[int, str, str]:
    """A study's id, and its admin's token and session."""
    user = User.objects.create(username=f"admin{User.objects.count()}")
    study = members.create_study(None, "Benchmark", "it")
    members.join(study, user, [Role.ADMIN, Role.RESEARCHER])
    return study.pk, issue_api_token(user, "Benchmark")[1], sign_in([user.pk])[0]


class Admin:
    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        study_id, token, session = installation.call(new_study)
        self.study = f"studies/{study_id}"
        self.http = requests.Session()
        self.http.headers["Authorization"] = f"Bearer {token}"
        self.http.cookies["sessionid"] = session
        self.set: dict[str, Any] = {}

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.http.request(method, f"{self.installation.url}/{path}", **options)
        response.raise_for_status()
        return response

    def api(self, method: str, path: str, **options: Any) -> Any:
        return self.call(method, f"api/{self.study}/{path}", **options).json()

    def follow(self, work: str) -> float:
        """Waits for the work to end. Returns the longest that another writer waited meanwhile."""
        waits = [0.0]
        path = self.installation.home / "lacuna.sqlite3"
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            while (status := self.call("GET", f"api/work/{work}/").json())["state"] != "done":
                if status["error"]:
                    raise RuntimeError(status["error"])
                waits.append(seconds(lambda: database.executescript("BEGIN IMMEDIATE; COMMIT")))
                time.sleep(0.2)
        return round(max(waits), 2)

    def import_pairs(self, data: bytes) -> dict[str, Any]:
        into = {"sentence_set": self.set["id"]} if self.set else {}
        began = time.perf_counter()
        upload = self.api("POST", "uploads/", files={"file": ("pairs.csv", data)}, data=into)
        if upload["state"] == "reading":
            self.follow(upload["work"])
        self.call("GET", f"{self.study}/uploads/{upload['id']}/")
        previewed = time.perf_counter()
        started = self.api("POST", f"uploads/{upload['id']}/import/")
        longest_wait = self.follow(started["work"])
        self.set = self.api("GET", f"sets/{started['id']}/")
        return {
            "megabytes": round(len(data) / 1e6, 1),
            "targets": self.set["target_count"],
            "preview_s": round(previewed - began, 2),
            "ready_s": round(time.perf_counter() - previewed, 1),
            "longest_wait_to_write_s": longest_wait,
        }

    def load_list(self, data: bytes) -> dict[str, Any]:
        began = time.perf_counter()
        details = {"corpus_size": 1_910_000_000, "is_complete": True}
        banding = self.api("POST", "bands/list/", data=details, files={"files": ("l.tsv", data)})
        self.follow(banding["reading_work"])
        loaded = time.perf_counter()
        self.follow(banding["work"])
        return {
            "forms": self.api("GET", "bands/")["forms"],
            "load_s": round(loaded - began, 1),
            "new_bands_s": round(time.perf_counter() - loaded, 1),
        }

    def time_pages(self) -> dict[str, int]:
        """Medians of five requests."""
        here = f"sets/{self.set['id']}/"
        [pair] = self.api("GET", f"{here}pairs/?page_size=1&page=last")["results"]
        paths = {
            "sets": "sets/",
            "first page": here,
            "last page": f"{here}?page={self.set['pair_count']}",
            "search": f"{here}?q=governo",
            "search with no match": f"{here}?q=zzzz",
            "domain and band": f"{here}?domain={pair['domain']}&band=rare",
            "pair": f"pairs/{pair['id']}/",
            "bands": "bands/",
        }
        actions: dict[str, Callable[[], Any]] = {
            name: partial(self.call, "GET", f"{self.study}/{path}") for name, path in paths.items()
        }
        variant = pair["variants"][0]
        word = {"order": variant["order"], **variant["words"][0]}
        flips = (word | {"masked": masked} for masked in itertools.cycle([True, False]))
        path = f"pairs/{pair['id']}/words/"
        actions["mask a word"] = lambda: self.api("POST", path, json=next(flips))
        return {
            name: round(1000 * statistics.median(seconds(request) for _ in range(5)))
            for name, request in actions.items()
        }


def seconds(action: Callable[[], Any]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began
