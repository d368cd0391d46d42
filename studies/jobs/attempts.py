from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from studies.models import Job, Study


class LeaseLost(Exception):
    """The job was cancelled, or given to another worker."""


class Attempt:
    """One worker's go at a job."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def leased_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self.job.lease, state=Job.State.RUNNING)

    def progress(
        self, done: int | None = None, total: int | None = None, note: str | None = None
    ) -> None:
        """Shows how far the job is, and ends the handler if the job is no longer ours."""
        given = {"done": done, "total": total, "note": note}
        self._update(**{name: value for name, value in given.items() if value is not None})

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that only the lease's holder can enter, with the job's study locked."""
        with transaction.atomic():
            # The study before the job, the order in which requests lock them.
            list(Study.objects.select_for_update(no_key=True).filter(pk=self.job.study_id or 0))
            self._update()
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """As `writing`, and the job is done with the same commit, so this happens exactly once."""
        with self.writing():
            yield
            self.finish()

    def finish(self) -> None:
        self.leased_row().update(state=Job.State.DONE, done=F("total"), note="", error="")

    def _update(self, **fields: Any) -> None:
        if not self.leased_row().update(lease=self.job.lease, **fields):
            raise LeaseLost
