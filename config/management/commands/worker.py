import os
import signal
import warnings
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import setup_logging
from django.core.management import BaseCommand

from config import startup
from config.celery import app
from studies import tasks
from studies.child_processes import end_with_parent
from studies.jobs import Queue, pulse


class Command(BaseCommand):
    help = "Runs one Celery worker. Start more, here or on other machines, to share the work."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queue",
            choices=[queue.value for queue in Queue],
            help="All by default. Only `predictions` works without the site's data folder.",
        )
        parser.add_argument("--attached", action="store_true", help=SUPPRESS)

    def handle(self, *, queue: str | None, attached: bool, **options: Any) -> None:
        if attached:
            # Every job is safe to kill, and Ctrl-C should not wait for a download.
            end_with_parent(signal.SIGKILL)
            # The web server shares this machine, and people are waiting for it.
            os.nice(5)
            # In a container, Celery's advice about root would bury the owner's link.
            warnings.simplefilter("ignore", SecurityWarning)
        else:
            startup.check_ready()
        queues = [queue] if queue else [queue.value for queue in Queue]
        tasks.served_queues[:] = queues
        # The supervisor counts the hours for its workers, which may be asleep.
        pulse.start(queues, None if attached else pulse.HourlyClock())
        setup_logging.connect(lambda **_: None, weak=False)
        app.Worker(
            pool_cls="solo",
            concurrency=1,
            queues=queues,
            # With it, a broker that restarts during a task leaves the worker deaf for good.
            use_eventloop=False,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()
