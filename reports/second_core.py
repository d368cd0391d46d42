"""Work that goes on while a report's other files are written.

Each function returns at once. Call `result()` on a future to wait, and to learn of a failure.
"""

import gc
import pickle
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from reports.analysis import mixed_models
from reports.analysis.report import Report
from reports.presentation import figure_files
from studies.second_process import SecondProcess

# What a drawing process needs. matplotlib would load the others only when it saves a figure.
PRELOADED = [
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_svg",
    "fontTools.subset",
]


def drawing_process() -> SecondProcess:
    """It lasts as long as the worker, so that it loads our libraries once."""
    if _started_process().exit_status is not None:
        _started_process().stop()
        _started_process.cache_clear()
    return _started_process()


@cache
def _started_process() -> SecondProcess:
    process = SecondProcess()
    process.submit(_load_libraries)
    return process


def fit_models(report: Report) -> Future[Any]:
    """A thread will do, since gpboost lets go of Python's lock while it fits."""
    executor = ThreadPoolExecutor(max_workers=1)
    future = executor.submit(report.once, mixed_models.answers)
    executor.shutdown(wait=False)
    return future


def draw(pickled_report: bytes, paths_by_figure: dict[str, list[Path]]) -> Future[Any]:
    """matplotlib holds that lock, so it needs a process."""
    return drawing_process().submit(_save_figures, pickled_report, paths_by_figure)


def _load_libraries() -> None:
    for name in PRELOADED:
        import_module(name)
    # Or each garbage collection would walk through them.
    gc.freeze()


def _save_figures(pickled_report: bytes, paths_by_figure: dict[str, list[Path]]) -> None:
    report = pickle.loads(pickled_report)
    for name, paths in paths_by_figure.items():
        figure_files.save(report, name, paths)
