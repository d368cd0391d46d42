"""Writes a report's files."""

from pathlib import Path

from annotation.resolution import Source
from corpora.files.writing import write_csv
from predictions.models import Run
from reports import snapshot
from reports.analysis import tidy
from reports.analysis.dictionary import TABLES, Part
from reports.selection import Selection


def write_folder(run: Run, source: Source, folder: Path) -> None:
    """A run's whole report, as in the ZIP."""
    with snapshot.consistent_reads():
        report = snapshot.read(Selection([run], source), list(Part))
    folder.mkdir(parents=True, exist_ok=True)
    for name in TABLES:
        with (folder / f"{name}.csv").open("wb") as out:
            write_csv(out, *tidy.sheet(report, name), bom=False)
