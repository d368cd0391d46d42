import gc
from importlib import import_module
from typing import Any

from celery.signals import worker_ready

from reports.builds import make_report
from reports.data_files.making import make_data_file
from studies.tasks import served_queues

__all__ = ["make_data_file", "make_report"]


@worker_ready.connect
def warm_up(**_: Any) -> None:
    """Importing pandas, SciPy, matplotlib and gpboost takes longer than building a report."""
    if make_report.queue in served_queues:
        import_module("reports.exports")
        import_module("reports.statistics.mixed.fitting")
        import_module("xlsxwriter")
        import_module("reports.second_core").drawing_process()
        # Or the garbage collector would walk through those libraries many times in each report.
        gc.freeze()
