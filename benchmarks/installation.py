"""A scratch copy of the running product, for benchmarks and end-to-end tests."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
import requests
from django.conf import settings

T = TypeVar("T")


def wait_for(condition: Callable[[], T | None], seconds: float = 120, step: float = 0.1) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still not true after {seconds} s: {condition}")
        time.sleep(step)
    return result


def workers_of(server: subprocess.Popen[bytes]) -> dict[str, psutil.Process]:
    """The workers that are awake, by their queues."""
    workers = {}
    for child in psutil.Process(server.pid).children():
        with suppress(psutil.NoSuchProcess):
            match child.cmdline():
                case [*_, "worker", "--queue", queue, "--attached"]:
                    workers[queue] = child
    return workers


class Installation:
    """Has its own data folder, and ends the processes that it started on leaving `with`."""

    def __init__(self, home: Path, **environment: str) -> None:
        home.mkdir(parents=True, exist_ok=True)
        self.home = home
        self.log = home / "output.log"
        self.program = [sys.executable, "-P", "-m", "config"]
        self.environment = {
            **os.environ,
            "PYTHONPATH": str(settings.PACKAGE.parent),
            "LACUNA_HOME": str(home),
            "LACUNA_DOWNLOADS": str(settings.DOWNLOADS),
            # Never the caller's real database.
            "DATABASE_URL": "",
            "BROKER_URL": "",
            "LACUNA_URL": "",
            "DJANGO_ALLOW_ASYNC_UNSAFE": "",
            "LACUNA_DOWNLOAD_WORDNETS": "0",
            **environment,
        }
        self.processes: list[subprocess.Popen[bytes]] = []
        self.url = ""
        self.owner_link = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def command(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self.program, *arguments], env=self.environment, capture_output=True, text=True
        )

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Runs a module-level function against this installation's database. JSON in and out."""
        code = (
            f"import json, {function.__module__} as module\n"
            f"print(json.dumps(module.{function.__name__}(*json.loads({json.dumps(arguments)!r}))))"
        )
        finished = self.command("shell", "--no-imports", "--command", code)
        if finished.returncode:
            raise RuntimeError(finished.stderr)
        return json.loads(finished.stdout.splitlines()[-1])

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                [*self.program, *arguments],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def serve(self, *, starter: bool = False, port: int = 0) -> subprocess.Popen[bytes]:
        """Starts the default set-up, and returns when it answers at `self.url`."""
        self.log.write_text("")
        process = self.start("--port", str(port), *([] if starter else ["--no-starter"]))

        def address() -> re.Match[str] | None:
            if process.poll() is not None:
                raise RuntimeError(self.log.read_text())
            return re.search(r"Lacuna is at (\S+)/ ", self.log.read_text())

        self.url = wait_for(address, step=0.02)[1]
        requests.get(f"{self.url}/healthz", timeout=60).raise_for_status()
        link = re.search(r"\S+/link/\S+", self.log.read_text())
        self.owner_link = link[0] if link else ""
        return process

    def stop(self) -> None:
        for process in self.processes:
            process.send_signal(signal.SIGTERM)
        while self.processes:
            process = self.processes.pop()
            try:
                process.wait(15)
            except subprocess.TimeoutExpired:
                process.kill()
