"""Claims jobs and runs them."""

import logging
import os
import socket
from collections.abc import Iterable
from uuid import uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from studies.errors import explain
from studies.jobs.attempts import Attempt, LeaseLost
from studies.jobs.handlers import HANDLERS, Queue
from studies.jobs.turns import StudyTurn
from studies.models import Job

log = logging.getLogger("lacuna.jobs")

MOST_ATTEMPTS = 3


def worker_name(pid: int | None = None) -> str:
    # A restarted container has the same host name and pid, so those alone would hide a crash.
    return f"{socket.gethostname()}:{pid or os.getpid()}:"


NAME = worker_name() + uuid4().hex[:8]


def waiting(queues: Iterable[str]) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.WAITING, queue__in=list(queues))


def claim(queues: Iterable[str], turn: StudyTurn | None = None) -> Attempt | None:
    queues, turn = list(queues), turn or StudyTurn()
    while job := turn.next_job(waiting(queues), queues):
        job.lease = uuid4().hex
        claimed = Job.objects.filter(pk=job.pk, state=Job.State.WAITING).update(
            state=Job.State.RUNNING,
            lease=job.lease,
            worker=NAME,
            attempts=F("attempts") + 1,
            started_at=Now(),
        )
        # Zero rows means that another worker was quicker.
        if claimed:
            return Attempt(job)
    return None


@transaction.atomic
def _fail(running: QuerySet[Job], cause: str) -> None:
    # The group's other jobs would most likely fail the same way, one slow attempt after another.
    for group in set(running.values_list("group", flat=True)):
        Job.objects.filter(group=group, state=Job.State.WAITING).update(state=Job.State.FAILED)
    running.update(state=Job.State.FAILED, error=cause)


@transaction.atomic
def try_again(running: QuerySet[Job], cause: str) -> None:
    running.filter(attempts__lt=MOST_ATTEMPTS).update(state=Job.State.WAITING, done=0)
    _fail(running, f"{cause} It was tried {MOST_ATTEMPTS} times.")


def run(attempt: Attempt) -> None:
    job = attempt.job
    try:
        HANDLERS[job.kind].function(attempt, **job.arguments)
    except LeaseLost:
        return
    except Exception as error:
        if refusal := explain(error):
            log.warning("%s of %s failed: %s", job.kind, job.group, refusal)
            _fail(attempt.leased_row(), str(refusal))
        else:
            log.exception("%s of %s raised an error", job.kind, job.group)
            try_again(attempt.leased_row(), f"{type(error).__name__}: {error}.")
    else:
        attempt.finish()


def drain(queues: Iterable[str] = tuple(Queue)) -> None:
    """Runs waiting jobs in this process, until none is left."""
    turn = StudyTurn()
    while attempt := claim(queues, turn):
        run(attempt)
