"""Runs the whole site: keeps the web server up, and wakes each worker when it has work."""

import logging
import os
import signal
import socket
import time

from django.db import connection

from config import children
from studies.jobs import Queue, pulse
from studies.jobs.queueing import queues_with_work

log = logging.getLogger("lacuna")

SECONDS_BETWEEN_ROUNDS = 0.1


class Supervisor:
    def __init__(self, listener: socket.socket) -> None:
        web = children.Child(["web", "--fd", str(listener.fileno())], (listener.fileno(),))
        self.workers = [children.Worker(queue) for queue in Queue]
        self.children = [web, *self.workers]
        self.clock = pulse.HourlyClock()
        self.is_stopping = False

    def run(self) -> None:
        """Until Ctrl-C or SIGTERM."""
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(ending, self._begin_to_stop)
        next_review = time.monotonic()
        while not self.is_stopping:
            if time.monotonic() >= next_review:
                self._try_to_review()
                next_review = time.monotonic() + pulse.seconds_between_beats()
            for child in self.children:
                child.tend()
            time.sleep(SECONDS_BETWEEN_ROUNDS)
        self.stop()

    def _begin_to_stop(self, *_: object) -> None:
        self.is_stopping = True

    def _try_to_review(self) -> None:
        try:
            self.review_workers()
            self.clock.announce_a_new_hour()
        except Exception as error:
            # As while the database's server restarts. The workers stay as they are.
            log.warning("Cannot look for work in the database: %s", error)
            connection.close()

    def review_workers(self) -> None:
        # This finds the jobs that came with no call: from a crash, a backup or another machine.
        busy_queues = queues_with_work()
        for worker in self.workers:
            if worker.queue in busy_queues:
                worker.keep_awake()
            else:
                worker.sleep_if_idle()
        awake_queues = pulse.queues_of(pulse.awake_workers())
        pulse.stand_by(
            [
                worker.queue
                for worker in self.workers
                if worker.can_be_counted_on(is_heard_from=worker.queue in awake_queues)
            ]
        )

    def stop(self) -> None:
        for child in self.children:
            child.ask_to_end()
        for child in self.children:
            child.stop()
        children.release(os.getpid())
