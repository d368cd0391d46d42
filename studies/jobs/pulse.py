"""Keeps workers' leases alive, and takes back the jobs of those that died."""

import logging
import threading
import time
from collections.abc import Iterable, Sequence

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from studies.jobs import running
from studies.jobs.queueing import wake
from studies.models import Job, Worker
from studies.signals import hour_passed

log = logging.getLogger("lacuna.jobs")

DIED = "The worker stopped in the middle of this job, perhaps for lack of memory."
# Ends the name of the row that stands for a machine's sleeping workers.
STANDING_BY = "standing-by"
SECONDS_AN_HOUR = 3600
busy = threading.Event()


def live_workers() -> QuerySet[Worker]:
    """Those that would take a job, whether awake or asleep."""
    # The database's clock, since workers' machines may disagree.
    return Worker.objects.filter(seen_at__gt=Now() - settings.JOB_LEASE)


def awake_workers() -> QuerySet[Worker]:
    return live_workers().exclude(name__endswith=STANDING_BY)


def queues_of(workers: Iterable[Worker]) -> set[str]:
    return {queue for worker in workers for queue in worker.queues}


def sleeping_queues() -> list[str]:
    return sorted(queues_of(live_workers()) - queues_of(awake_workers()))


def stand_by(queues: Sequence[str]) -> None:
    """Says, for the length of a lease, that this process starts these queues' workers at need."""
    _mark_alive(running.worker_name() + STANDING_BY, queues)


def _mark_alive(name: str, queues: Sequence[str]) -> None:
    Worker.objects.update_or_create(name=name, defaults={"queues": list(queues), "seen_at": Now()})


@transaction.atomic
def sweep() -> None:
    alive = live_workers().values("name")
    running.try_again(Job.objects.filter(state=Job.State.RUNNING).exclude(worker__in=alive), DIED)
    Worker.objects.exclude(name__in=alive).delete()


@transaction.atomic
def release(pid: int, *, crashed: bool) -> None:
    """Frees the jobs of a local worker that is known to have ended, ahead of their lease."""
    name = running.worker_name(pid)
    held = Job.objects.filter(state=Job.State.RUNNING, worker__startswith=name)
    if not crashed:
        held.update(attempts=F("attempts") - 1)
    running.try_again(held, DIED)
    Worker.objects.filter(name__startswith=name).delete()


def beat(queues: Sequence[str]) -> None:
    _mark_alive(running.NAME, queues)
    sweep()
    with transaction.atomic():
        # Left behind when the database went away before the outcome could be written.
        held = list(Job.objects.filter(state=Job.State.RUNNING, worker=running.NAME))
        if busy.is_set():
            return
        for job in held:
            running.try_again(
                Job.objects.filter(pk=job.pk, lease=job.lease, state=Job.State.RUNNING),
                "The database could not be reached.",
            )
    for queue in queues:
        if running.waiting([queue]).exists():
            wake(queue)


def seconds_between_beats() -> float:
    return min(3, settings.JOB_LEASE.total_seconds() / 4)


class HourlyClock:
    """Its first hour ends just after the start, since a laptop's site may never run for an hour."""

    def __init__(self) -> None:
        self.hour_ends_at = time.monotonic() + seconds_between_beats()

    def announce_a_new_hour(self) -> None:
        if time.monotonic() >= self.hour_ends_at:
            hour_passed.send(Worker)
            self.hour_ends_at = time.monotonic() + SECONDS_AN_HOUR


def try_to_beat(queues: Sequence[str], clock: HourlyClock | None = None) -> bool:
    try:
        beat(queues)
        if clock:
            clock.announce_a_new_hour()
    except Exception as error:
        log.warning("The worker cannot write to the database: %s", error)
        connection.close()
        return False
    return True


def start(queues: Sequence[str], clock: HourlyClock | None) -> None:
    """Returns once this worker is known to be alive: until then it would lose what it claimed."""
    while not try_to_beat(queues):
        time.sleep(seconds_between_beats())
    threading.Thread(target=_keep_beating, args=[queues, clock], daemon=True).start()


def _keep_beating(queues: Sequence[str], clock: HourlyClock | None) -> None:
    while True:
        time.sleep(seconds_between_beats())
        try_to_beat(queues, clock)
