from importlib import import_module
from typing import Any

from celery.signals import worker_ready

from reports.builds import make
from studies.tasks import served_queues


@worker_ready.connect
def warm_up(**_: Any) -> None:
    """Importing pandas, SciPy and matplotlib takes longer than building a report."""
    if make.queue in served_queues:
        import_module("reports.exports")
