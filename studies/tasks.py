from celery import shared_task
from django.db import close_old_connections

from studies import jobs
from studies.jobs import pulse
from studies.jobs.queueing import WAKE_TASK

served_queues: list[str] = []


@shared_task(name=WAKE_TASK)
def work(queue: str) -> None:
    """Only a wake-up call: delivered twice it finds nothing to do, and lost it is sent again."""
    close_old_connections()
    pulse.busy.set()
    try:
        jobs.drain(served_queues or [queue])
    finally:
        pulse.busy.clear()
