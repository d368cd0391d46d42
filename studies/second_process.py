"""Puts a second core to work on Python code, which one process can run on only one.

A worker has threads and perhaps torch, so it cannot safely fork itself. This starts a new Python,
with no Django. multiprocessing's pools would outlive a worker that is killed; this cannot.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from studies import child_processes

T = TypeVar("T")

OBJECTS_BETWEEN_COLLECTIONS = 10_000


def has_second_core() -> bool:
    # macOS cannot confine a process to some of its cores.
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0)) > 1
    return (os.cpu_count() or 1) > 1


class SecondProcess:
    """Runs module-level functions in the order given, and keeps what they load.

    It ends when it is stopped, with its parent, when a function raises an error, and after
    `idle_seconds` with nothing to do. From then on, each future fails.
    """

    def __init__(self, *, niceness: int = 0, idle_seconds: float | None = None) -> None:
        self._connection, its_end = Pipe()
        with its_end:
            descriptor = its_end.fileno()
            self._process = child_processes.start(
                __name__, [str(descriptor)], pass_fds=[descriptor]
            )
        self.pid = self._process.pid
        self._connection.send((niceness, idle_seconds))
        self._messenger = ThreadPoolExecutor(max_workers=1)
        # Or one that ends by itself would stay in the system's list of processes.
        threading.Thread(target=self._process.wait, daemon=True).start()

    @property
    def exit_status(self) -> int | None:
        """None while it runs, and 0 if it ended for lack of work."""
        return self._process.returncode

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Returns at once. The future can be cancelled until its turn comes."""
        return self._messenger.submit(self._call, function, arguments)

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        try:
            self._connection.send((function, arguments))
            return self._connection.recv()
        except (EOFError, OSError):
            status = self._process.wait()
            raise RuntimeError(
                f"The second process ended with the status {status}, in {function.__name__}"
            ) from None

    def stop(self) -> None:
        self._messenger.shutdown(wait=False, cancel_futures=True)
        self._process.kill()
        assert self._process.stdin
        self._process.stdin.close()


def _serve(connection: Connection) -> None:
    child_processes.end_with_parent(signal.SIGKILL)
    # Ctrl-C in a terminal reaches this process too, and is for the parent to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    niceness, idle_seconds = connection.recv()
    os.nice(niceness)
    while connection.poll(idle_seconds):
        function, arguments = connection.recv()
        connection.send(function(*arguments))


if __name__ == "__main__":
    # These errors of the connection mean that the parent has gone.
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        _serve(Connection(int(sys.argv[1])))
