import logging
from collections import Counter
from functools import partial

from celery import current_app
from django.db import transaction

from studies.jobs.calls import call_worker
from studies.models import Job

log = logging.getLogger("lacuna.jobs")

WAKE_TASK = "lacuna.work"
MOST_WAKE_UPS = 4
OUTSTANDING = (Job.State.WAITING, Job.State.RUNNING)


def wake(queue: str, times: int = 1) -> None:
    call_worker(queue)
    try:
        with current_app.connection_for_write(connect_timeout=1) as broker:
            broker.ensure_connection(max_retries=0)
            for _ in range(times):
                current_app.send_task(WAKE_TASK, [queue], queue=queue, connection=broker)
    except Exception as error:
        # The job is stored, and idle workers ask again by themselves.
        log.warning("The broker cannot be reached, so work will start late: %s", error)


def _wake_on_commit(queues: list[str]) -> None:
    for queue, count in Counter(queues).items():
        transaction.on_commit(partial(wake, queue, min(count, MOST_WAKE_UPS)))


@transaction.atomic
def enqueue(*jobs: Job) -> None:
    """Stores jobs with the caller's transaction. An idle group's progress starts from zero."""
    for group in {job.group for job in jobs}:
        earlier = Job.objects.filter(group=group)
        if not earlier.filter(state__in=OUTSTANDING).exists():
            earlier.filter(state=Job.State.DONE).delete()
    Job.objects.bulk_create(jobs)
    _wake_on_commit([job.queue for job in jobs])


def queues_with_work() -> set[str]:
    outstanding = Job.objects.filter(state__in=OUTSTANDING)
    return set(outstanding.values_list("queue", flat=True).distinct())


def cancel(group: str) -> None:
    Job.objects.filter(group=group, state__in=OUTSTANDING).update(state=Job.State.CANCELLED)


@transaction.atomic
def retry(group: str) -> None:
    """Resumes a failed or cancelled group. What it had finished stays finished."""
    stopped = Job.objects.filter(group=group, state__in=(Job.State.FAILED, Job.State.CANCELLED))
    _wake_on_commit(list(stopped.values_list("queue", flat=True)))
    stopped.update(state=Job.State.WAITING, attempts=0, error="", note="", done=0)


def forget(group: str) -> None:
    """Drops a group's jobs, whatever their state. One that is running can write no more."""
    Job.objects.filter(group=group).delete()
