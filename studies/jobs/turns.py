"""Which waiting job is next. Studies take turns, and a study's most urgent job goes first."""

import math
import time
from dataclasses import dataclass

from django.db.models import Max, Min, QuerySet

from studies.jobs.handlers import Priority, Queue
from studies.models import Job

# A turn is one job, except where going to another study may mean loading another model.
TURN_SECONDS = {Queue.PREDICTIONS.value: 20}


@dataclass
class StudyTurn:
    """The study that a worker is serving. The site's own jobs count as one more study."""

    study_id: int | None = None
    ends_at: float = -math.inf

    def next_job(self, waiting: QuerySet[Job], queues: list[str]) -> Job | None:
        in_order = waiting.order_by("priority", "pk")
        if self._goes_on(waiting) and (job := in_order.filter(study=self.study_id).first()):
            return job
        for study_id in _longest_unserved_first(waiting, queues):
            if job := in_order.filter(study=study_id).first():
                if study_id != self.study_id:
                    self.study_id = study_id
                    self.ends_at = time.monotonic() + TURN_SECONDS.get(job.queue, 0)
                return job
        return None

    def _goes_on(self, waiting: QuerySet[Job]) -> bool:
        if time.monotonic() >= self.ends_at:
            return False
        return not waiting.filter(priority=Priority.SOMEONE_WAITS).exists()


def _longest_unserved_first(waiting: QuerySet[Job], queues: list[str]) -> list[int | None]:
    by_study = waiting.values_list("study").annotate(urgency=Min("priority"), oldest=Min("pk"))
    in_line = [study_id for study_id, *_ in by_study.order_by("urgency", "oldest")]
    if len(in_line) < 2:
        return in_line

    def last_served(study_id: int | None) -> float:
        own_jobs = Job.objects.filter(study=study_id, queue__in=queues)
        started_at = own_jobs.aggregate(last=Max("started_at"))["last"]
        return started_at.timestamp() if started_at else -math.inf

    return sorted(in_line, key=last_served)
