"""Tells `lacuna` that a queue's worker is needed, since one that is asleep hears no broker.

A call is an empty file in the data folder. One that is lost only costs a few seconds, since
`lacuna` also looks at the jobs themselves.
"""

from contextlib import suppress
from pathlib import Path

from django.conf import settings


def _file(queue: str) -> Path:
    return settings.HOME / f"{queue}.call"


def call_worker(queue: str) -> None:
    with suppress(OSError):
        _file(queue).touch()


def take_call(queue: str) -> bool:
    """Whether the queue's worker was called since this was last asked."""
    try:
        _file(queue).unlink()
    except OSError:
        return False
    return True
