from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any

from studies.models import Job


class Queue(StrEnum):
    GENERAL = "general"
    # Needs only the database and the broker, so its workers can be on other machines.
    PREDICTIONS = "predictions"
    # A researcher is waiting for these, so they do not queue behind an import.
    REPORTS = "reports"
    # Jobs that cannot be cut short, and would hold up the rest for minutes or hours.
    LONG = "long"


class Priority(IntEnum):
    SOMEONE_WAITS = 0
    NORMAL = 5
    BACKGROUND = 9


@dataclass(frozen=True)
class Handler:
    kind: str
    queue: Queue
    function: Callable[..., None]

    def job(
        self,
        *,
        group: str,
        study_id: int | None,
        total: int = 0,
        priority: Priority = Priority.NORMAL,
        **arguments: Any,
    ) -> Job:
        """A job for `enqueue`. `total` is its size in the units of the group's progress bar."""
        return Job(
            kind=self.kind,
            queue=self.queue,
            group=group,
            study_id=study_id,
            total=total,
            priority=priority,
            arguments=arguments,
        )


HANDLERS: dict[str, Handler] = {}


def handler(kind: str, queue: Queue = Queue.GENERAL) -> Callable[[Callable[..., None]], Handler]:
    """Registers a function of an `Attempt` and JSON arguments. `kind` is stored: keep it stable."""

    def register(function: Callable[..., None]) -> Handler:
        HANDLERS[kind] = Handler(kind, queue, function)
        return HANDLERS[kind]

    return register
