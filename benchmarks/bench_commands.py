"""The `surprisal` command and a worker beside a minicons script, and the commands' own times."""

import csv
import json
import os
import random
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from functools import partial
from math import log
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.bench_causal import SEED, SURPRISAL_BATCHES, as_pairs, read_completions
from benchmarks.causal_inputs import read_sentences
from benchmarks.causal_worker import worker_with
from benchmarks.installation import Installation

PARTS = ["start", "published", "sentences", "words", "many", "memory"]
CLOSE_NATS = 0.002
# The peer's best batch size is found on this many rows, outside the timed run.
TRIAL_ROWS = 192
FEWEST_WORDS = 3
THREE_SENTENCES = ["The cat sat on the mat.", "She sat down with a cup of tea.", "It was late."]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default="openai-community/gpt2")
    add("--sentences", type=Path, help="English: CoNLL-U, a CSV with `sentence`, or one a line.")
    add("--norms", type=Path, help="Peelle et al.'s completions, for `words`.")
    add("--de-varda", type=Path, help="A CSV with `word` and `s_GPT2`, for `published`.")
    add("--count", type=int, default=2000, help="How many sentences are drawn.")
    add("--contexts", type=int, default=1500, help="For `words`.")
    add("--many", type=int, default=10_000, help="How many sentences `many` takes.")
    add("--batch-size", type=int, help="minicons'. By default the best of a short trial.")
    add("--part", action="append", choices=PARTS, help="Repeatable. By default all with a file.")


class Cost(NamedTuple):
    seconds: float
    peak_mb: int
    printed: str


def measure(options: Namespace) -> dict[str, Any]:
    parts = options.part or PARTS
    figures: dict[str, Any] = {"clock": "processor" if _is_one_core() else "wall"}
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.model, options.batch_size)
        if "start" in parts:
            figures["seconds_for_three_sentences"] = bench.start()
        if "published" in parts and options.de_varda:
            figures["published"] = bench.published(options.de_varda)
        texts = read_sentences(options.sentences) if options.sentences else []
        random.Random(SEED).shuffle(texts)
        if "sentences" in parts and texts:
            figures["sentences"] = bench.race(["text"], [[text] for text in texts[: options.count]])
        if "words" in parts and options.norms:
            pairs = as_pairs(read_completions(options.norms, options.contexts))
            figures["words"] = bench.race(["context", "word"], pairs)
        if "many" in parts and texts:
            figures["many"] = bench.many(texts, options.many)
        if "memory" in parts and texts:
            figures["peak_mb"] = {f"{n}_words": bench.peak(texts, n) for n in (10_000, 50_000)}
    return figures


def _is_one_core() -> bool:
    """Processor time is then a fair measure, and a busy machine does not add to it."""
    return os.environ.get("OMP_NUM_THREADS") == "1"


class Bench:
    def __init__(self, folder: Path, model: str, batch_size: int | None) -> None:
        self.folder, self.model, self.batch_size = folder, model, batch_size
        self.installation = Installation(folder / "home")
        # As for a user, Python keeps what it has compiled of our code.
        self.installation.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.out = folder / "out.csv"

    def _file(self, header: list[str], rows: Iterable[Sequence[str]]) -> Path:
        path = self.folder / "input.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return path

    def _cost(self, *program: str | Path) -> Cost:
        began = time.perf_counter()
        printed = self.folder / "printed.txt"
        with printed.open("w") as file:
            process = subprocess.Popen(program, env=self.installation.environment, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"This failed: {program}")
        seconds = usage.ru_utime + usage.ru_stime if _is_one_core() else time.perf_counter() - began
        units_a_mb = 2**20 if sys.platform == "darwin" else 2**10
        return Cost(round(seconds, 2), usage.ru_maxrss // units_a_mb, printed.read_text())

    def _command(self, name: str, file: Path, *options: str | Path) -> Cost:
        return self._cost(*self.installation.program, name, file, "--language", "en", *options)

    def _surprisal(self, file: Path, *options: str) -> Cost:
        return self._command("surprisal", file, "--model", self.model, "--out", self.out, *options)

    def _predict(self, file: Path) -> Cost:
        return self._command("predict", file, "--out", self.out)

    def _written(self) -> list[dict[str, str]]:
        with self.out.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def start(self) -> dict[str, float]:
        """Each one's second go, when its files have been read before."""
        file = self._file(["text"], [[text] for text in THREE_SENTENCES])
        goes = {
            "sentences": partial(self._command, "sentences", file),
            "surprisal": partial(self._surprisal, file),
            "predict": partial(self._predict, file),
            "import_lacuna": partial(self._cost, sys.executable, "-c", "import lacuna"),
        }
        for go in goes.values():
            go()
        return {name: go().seconds for name, go in goes.items()}

    def many(self, texts: list[str], count: int) -> dict[str, Any]:
        """The file's shortest sentences, since a masked model's cost grows as their square."""
        real_sentences = (text for text in texts if len(text.split()) >= FEWEST_WORDS)
        rows = [[text] for text in sorted(real_sentences, key=len)[:count]]
        file = self._file(["text"], rows)
        surprisal = self._surprisal(file)
        words = len(self._written())
        predict = self._predict(file)
        targets = sum(row["rank"] == "1" for row in self._written())
        return {
            "sentences": len(rows),
            "surprisal": {"words": words, "s": surprisal.seconds, "peak_mb": surprisal.peak_mb},
            "predict": {"targets": targets, "s": predict.seconds, "peak_mb": predict.peak_mb},
        }

    def published(self, file: Path) -> dict[str, int]:
        self._surprisal(file, "--plain")
        listed = [row for row in self._written() if row["s_GPT2"]]
        # The published value of a word takes in any punctuation up to the next space.
        bare = [row for row in listed if _between_spaces(row).isalnum()]
        differences = (float(row["surprisal"]) * log(2) - float(row["s_GPT2"]) for row in bare)
        close = sum(abs(difference) <= CLOSE_NATS for difference in differences)
        return {"words_without_punctuation": len(bare), f"within_{CLOSE_NATS}_nats": close}

    def race(self, header: list[str], rows: Sequence[Sequence[str]]) -> dict[str, Any]:
        """One run of minicons is set against the command whole, and a worker with both loaded."""
        trial = {self.batch_size: 0.0} if self.batch_size else self._trial(header, rows)
        size = min(trial, key=trial.__getitem__)
        # Neither tool's timed run is then the first to read its files.
        self._surprisal(self._file(header, rows[:1]))
        file = self._file(header, rows)
        theirs = self._peer(file, size)
        [theirs_loaded] = json.loads(theirs.printed).values()
        seconds = {"command_plain": self._surprisal(file, "--plain").seconds}
        seconds["command"] = self._surprisal(file).seconds
        times = {way: round(theirs.seconds / took, 2) for way, took in seconds.items()}
        with worker_with(self.model) as worker:
            worker.add_set("Race", header, rows)
            seconds["worker"] = round(worker.seconds("Race"), 2)
            seconds["worker_plain"] = round(worker.seconds("Race", plain=True), 2)
        for way in ("worker_plain", "worker"):
            times[way] = round(theirs_loaded / seconds[way], 2)
        return {
            "words": len(self._written()),
            "minicons_trial_s": trial,
            "minicons_batch_size": size,
            "minicons_s": {"whole": theirs.seconds, "loaded": round(theirs_loaded, 2)},
            "lacuna_s": seconds,
            "times_minicons": times,
        }

    def _peer(self, file: Path, *sizes: int) -> Cost:
        script = [sys.executable, "-m", "benchmarks.minicons_script"]
        return self._cost(*script, self.model, file, *map(str, sizes))

    def _trial(self, header: list[str], rows: Sequence[Sequence[str]]) -> dict[int, float]:
        """minicons' seconds by batch size, on rows of middling length, so little is padded."""
        by_length = sorted(rows, key=lambda row: len("".join(row)))
        first = max(0, (len(rows) - TRIAL_ROWS) // 2)
        file = self._file(header, by_length[first : first + TRIAL_ROWS])
        # The first go warms it up, and the same size's second takes its place.
        printed = self._peer(file, SURPRISAL_BATCHES[0], *SURPRISAL_BATCHES).printed
        return {int(size): round(seconds, 2) for size, seconds in json.loads(printed).items()}

    def peak(self, texts: list[str], words: int) -> int:
        rows = []
        for text in texts:
            if words > 0:
                rows.append([text])
                words -= len(text.split())
        return self._surprisal(self._file(["text"], rows)).peak_mb


def _between_spaces(row: dict[str, str]) -> str:
    text, start = row["text"], int(row["start"])
    return text[:start].rpartition(" ")[2] + text[start:].partition(" ")[0]
