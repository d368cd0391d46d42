"""Times the writing desk over HTTP, and the next item's arrival in Chromium."""

import gzip
import io
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import requests

from benchmarks.annotators import sign_in
from benchmarks.browser import chromium
from benchmarks.installation import Installation, wait_for
from corpora.designs import NON_CANONICAL
from corpora.files import conllu
from corpora.imports import commit
from studies import jobs, members
from studies.models import Role, User
from studies.tokens import issue_api_token

REPEATS = 9
# From a key until the frame that shows the next item has been drawn.
TIME_A_KEY = """async () => {
    const began = performance.now();
    const key = new KeyboardEvent("keydown", {key: "Enter", ctrlKey: true, bubbles: true});
    document.getElementById("text").dispatchEvent(key);
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - began;
}"""
# Longer than the desk takes for a double press.
READING_MS = 400


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("treebank", type=Path, help="Italian CoNLL-U, gzipped or not.")
    parser.add_argument("--items", type=int, nargs="+", default=[341, 10_000])


def prepare(treebank: str, size: int) -> dict[str, Any]:
    """A set of the treebank's sentences, over and over, none with a canonical variant."""
    data = Path(treebank).read_bytes()
    text = (gzip.decompress(data) if treebank.endswith(".gz") else data).decode()
    file = io.StringIO()
    for block in islice(cycle(conllu.read_sentences([text])), size):
        print(f"# text = {block.comments['text']}", *block.tokens.values(), "", sep="\n", file=file)
    study = members.create_study(None, f"{size} items", "it")
    admin = User.objects.create(username=f"admin{size}")
    members.join(study, admin, [Role.ADMIN])
    made = commit.import_file(
        study, "Set", "set.conllu", file.getvalue().encode(), order=NON_CANONICAL
    )
    jobs.drain()
    return {
        "study": f"studies/{study.pk}",
        "set": f"studies/{study.pk}/sets/{made.pk}",
        "session": sign_in([admin.pk])[0],
        "token": issue_api_token(admin, "Benchmark")[1],
    }


def median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - began))
    return round(median(times), 1)


def time_requests(url: str, made: dict[str, Any]) -> dict[str, float]:
    http = requests.Session()
    http.cookies["sessionid"] = made["session"]
    http.headers["Authorization"] = f"Bearer {made['token']}"
    http.hooks["response"].append(lambda answer, **_: answer.raise_for_status())
    state, listing = (f"{url}/api/{made['set']}/{name}/" for name in ("desk", "missing"))
    items = iter(http.get(listing).json()["results"])

    def accept() -> None:
        item = next(items)
        body = {"variant": item["variant"], "text": f"Dunque {item['original']['text']}"}
        http.post(f"{url}/api/{made['study']}/pairs/{item['id']}/accept/", json=body)

    def accept_until_stored() -> None:
        accept()
        wait_for(lambda: not http.get(state).json()["waiting"], step=0.05)

    # The first loads the tagger.
    accept_until_stored()
    return {
        "page_ms": median_ms(lambda: http.get(f"{url}/{made['set']}/desk/")),
        "thirty_drafts_ms": median_ms(lambda: http.get(listing, params={"page_size": 30})),
        "progress_ms": median_ms(lambda: http.get(state)),
        "until_stored_ms": median_ms(accept_until_stored),
        "accept_ms": median_ms(accept),
    }


def time_keys(url: str, made: dict[str, Any]) -> float:
    with chromium() as browser:
        page = browser.new_page()
        page.context.add_cookies([{"name": "sessionid", "value": made["session"], "url": url}])
        page.goto(f"{url}/{made['set']}/desk/")
        page.wait_for_selector("#writing")
        times = []
        for _ in range(REPEATS):
            page.wait_for_timeout(READING_MS)
            shown = page.inner_text("#item-link")
            times.append(page.evaluate(TIME_A_KEY))
            assert page.inner_text("#item-link") != shown
    return round(float(median(times)), 1)


def measure(options: Namespace) -> dict[str, Any]:
    figures = {}
    with TemporaryDirectory() as folder, Installation(Path(folder)) as site:
        site.command("migrate")
        sets = {size: site.call(prepare, str(options.treebank), size) for size in options.items}
        site.serve()
        for size, made in sets.items():
            times = time_requests(site.url, made)
            figures[f"{size} items"] = times | {"next_item_ms": time_keys(site.url, made)}
    return figures
