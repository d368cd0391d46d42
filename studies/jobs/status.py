from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Max, Min, Sum
from django.utils import timezone

from studies.jobs.pulse import live_workers, queues_of
from studies.jobs.queueing import OUTSTANDING
from studies.models import Job

State = Job.State


@dataclass(frozen=True)
class Status:
    group: str
    state: str = State.DONE
    done: int = 0
    total: int = 0
    note: str = ""
    error: str = ""
    seconds_left: int | None = None
    no_worker: bool = False

    @property
    def is_active(self) -> bool:
        return self.state in OUTSTANDING

    @property
    def is_done(self) -> bool:
        return self.state == State.DONE


def status(group: str) -> Status:
    """A group with no jobs is done."""
    return statuses([group])[group]


def statuses(groups: Iterable[str]) -> dict[str, Status]:
    """As `status`, in two queries for any number of groups."""
    groups = list(groups)
    parts = defaultdict(list)
    for part in (
        Job.objects.filter(group__in=groups)
        .values("group", "state", "queue")
        .annotate(
            units_done=Sum("done"),
            units=Sum("total"),
            last_note=Max("note"),
            cause=Max("error"),
            began=Min("started_at"),
        )
    ):
        parts[part["group"]].append(dict(part))
    served = queues_of(live_workers())
    return {group: _summarise(group, parts[group], served) for group in groups}


def _summarise(group: str, parts: list[dict[str, Any]], served: set[str]) -> Status:
    states = {part["state"] for part in parts}
    precedence = (State.RUNNING, State.WAITING, State.FAILED, State.CANCELLED)
    state = next((state for state in precedence if state in states), State.DONE)
    done = sum(part["units_done"] for part in parts)
    total = sum(part["units"] for part in parts)
    began = [part["began"] for part in parts if part["began"] and part["units_done"]]
    seconds_left = None
    if state in OUTSTANDING and began:
        state = State.RUNNING
        seconds_left = round((timezone.now() - min(began)).total_seconds() * (total - done) / done)
    return Status(
        group=group,
        state=state.value,
        done=done,
        total=total,
        note=max((p["last_note"] for p in parts if p["state"] == State.RUNNING), default=""),
        error=max((p["cause"] for p in parts if p["state"] == State.FAILED), default=""),
        seconds_left=seconds_left,
        no_worker=any(p["state"] in OUTSTANDING and p["queue"] not in served for p in parts),
    )
