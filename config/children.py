"""The web server and the workers, as children of `lacuna`. Each runs only while it is needed."""

import logging
import math
import os
import signal
import subprocess
import time
from contextlib import suppress

from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import connection

from studies import child_processes
from studies.jobs import Queue, calls, pulse

log = logging.getLogger("lacuna")

PAUSE_FOR_EACH_CRASH = 0.5
LONGEST_PAUSE = 10
SECONDS_TO_END = 10
SECONDS_TO_START = 60
# Nobody misses a second beside a long job, and hourly housekeeping should leave nothing running.
IDLE_SECONDS_AFTER_A_LONG_JOB = 10


class Child:
    """One of Lacuna's commands, in a process of its own."""

    def __init__(self, arguments: list[str], sockets: tuple[int, ...] = ()) -> None:
        self.arguments = arguments
        self.sockets = sockets
        self.process: subprocess.Popen[bytes] | None = None
        self.started_at = -math.inf
        self.crashes = 0
        self.paused_until = -math.inf

    def is_needed(self) -> bool:
        return True

    def tend(self) -> None:
        """Clears up after a crash, and starts the process if it is needed."""
        if self.process and (status := self.process.poll()) is not None:
            log.warning("“%s” ended with the status %s", " ".join(self.arguments), status)
            self.stop(crashed=True)
            self._pause_after_crash()
        if self.is_needed() and not self.process and time.monotonic() > self.paused_until:
            self._start()

    def _start(self) -> None:
        self.started_at = time.monotonic()
        try:
            self.process = child_processes.start(
                "config",
                [*self.arguments, "--attached"],
                pass_fds=self.sockets,
                # Ctrl-C reaches only the parent, which ends its children in order.
                process_group=0,
            )
        except OSError as error:
            log.warning("Cannot start “%s” yet: %s", " ".join(self.arguments), error)
            self._pause_after_crash()

    def _pause_after_crash(self) -> None:
        self.crashes += 1
        pause = min(self.crashes * PAUSE_FOR_EACH_CRASH, LONGEST_PAUSE)
        self.paused_until = time.monotonic() + pause

    def ask_to_end(self) -> None:
        if self.process and self.process.stdin:
            self.process.stdin.close()

    def stop(self, *, crashed: bool = False) -> None:
        """Ends the process with all that it started, and frees any job that it held."""
        if not (process := self.process):
            return
        self.ask_to_end()
        with suppress(subprocess.TimeoutExpired):
            process.wait(SECONDS_TO_END)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        self.process = None
        release(process.pid, crashed=crashed)


class Worker(Child):
    """Asleep, it has no process. Python seldom gives memory back, so an idle one has to end."""

    def __init__(self, queue: Queue) -> None:
        super().__init__(["worker", "--queue", queue])
        self.queue = queue
        self.needed_until = -math.inf
        self.idle_seconds = settings.IDLE_SECONDS
        if queue == Queue.LONG:
            self.idle_seconds = min(self.idle_seconds, IDLE_SECONDS_AFTER_A_LONG_JOB)
        # A call from before the start is stale. Any job that it was for is found in the database.
        calls.take_call(queue)

    def is_needed(self) -> bool:
        return time.monotonic() < self.needed_until

    def keep_awake(self) -> None:
        self.needed_until = time.monotonic() + self.idle_seconds

    def tend(self) -> None:
        if calls.take_call(self.queue):
            self.keep_awake()
        super().tend()

    def sleep_if_idle(self) -> None:
        """A job that it claims at the last moment goes back to waiting, and wakes it again."""
        if self.process and not self.is_needed():
            self.stop()
            self.crashes = 0

    def can_be_counted_on(self, *, is_heard_from: bool) -> bool:
        """Not if it keeps crashing, or hangs. Pages then say that no worker is running."""
        has_had_time = time.monotonic() > self.started_at + SECONDS_TO_START
        hangs = self.process is not None and has_had_time and not is_heard_from
        return self.crashes < 2 and not hangs


def release(pid: int, *, crashed: bool = False) -> None:
    try:
        pulse.release(pid, crashed=crashed)
    except DatabaseFault as error:
        log.warning("Cannot free a worker's jobs, so they wait for its lease to end: %s", error)
        connection.close()
