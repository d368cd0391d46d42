"""Durable background work.

    @jobs.handler("corpora.tag")
    def tag(attempt: jobs.Attempt, set_id: int) -> None: ...

    jobs.enqueue(tag.job(group=f"set-{set_id}", study_id=study_id, total=18, set_id=set_id))

A job may run more than once, so it writes inside `attempt.writing()` or `attempt.finishing()`.
Jobs of one group are shown, cancelled and retried together. Each app's `tasks` module is
imported at start, in the web process too, so handlers import heavy libraries inside their bodies.
"""

from studies.jobs.attempts import Attempt
from studies.jobs.handlers import Priority, Queue, handler
from studies.jobs.queueing import cancel, enqueue, forget, retry
from studies.jobs.running import drain
from studies.jobs.status import Status, status, statuses

__all__ = [
    "Attempt",
    "Priority",
    "Queue",
    "Status",
    "cancel",
    "drain",
    "enqueue",
    "forget",
    "handler",
    "retry",
    "status",
    "statuses",
]
