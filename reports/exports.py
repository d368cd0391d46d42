"""Writes a report's files. Only workers and commands import this."""

import os
import pickle
import zipfile
from base64 import b64encode
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from annotation.resolution import ScoreSource
from corpora.files.writing import write_csv, write_xlsx
from predictions.models import Run
from reports import files, pages, second_core, snapshot, stamps
from reports.analysis import mixed_models, tidy
from reports.analysis.dictionary import TABLES, Part
from reports.analysis.report import Report
from reports.presentation import figure_files, latex, methods
from reports.presentation.document import Document, compose, tabs
from reports.selection import Selection
from reports.terms import Filters
from studies.errors import Conflict
from studies.snapshots import consistent_reads

Steps = list[Callable[[], object]]
# A smaller report is written before a second process would have started.
TARGETS_WORTH_A_PROCESS = 2_000


def write_folder(
    run: Run,
    source: ScoreSource,
    folder: Path,
    *,
    only_tables: bool = False,
    on_step: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """A run's whole report, as in the ZIP. For scripts, its CSVs have no byte order mark."""
    with consistent_reads():
        report = snapshot.read(Selection([run], source, Filters()), list(Part))
    folder.mkdir(parents=True, exist_ok=True)
    writer = Writer(report, folder, bom=False)
    if only_tables:
        steps: Steps = [partial(writer.csv, f"{name}.csv") for name in writer.sheet_names]
    else:
        steps = writer.everything()
    for done, step in enumerate(steps):
        on_step(done, len(steps))
        step()


def needs(product: str) -> tuple[Part, ...]:
    if product in files.CSVS:
        return TABLES[Path(product).stem].needs
    if product in files.DRAWN:
        return Part.RIVALS, Part.CHANCE, Part.GRADING
    return tuple(Part)


class Writer:
    """Writes into one folder. Work comes as a list of steps, so that progress can be shown."""

    def __init__(self, report: Report, folder: Path, *, bom: bool = True) -> None:
        self.report, self.folder, self.bom = report, folder, bom
        self._fitting: Future[Any] | None = None

    @cached_property
    def document(self) -> Document:
        return compose(self.report)

    @cached_property
    def figures(self) -> list[str]:
        """Those that the report has. Finding them waits for no mixed model."""
        quick = [tab for tab in tabs(self.report) if not tab.needs_models]
        return compose(self.report, quick).figures

    @property
    def sheet_names(self) -> list[str]:
        return [*tidy.names(self.report), Path(files.DICTIONARY).stem]

    def steps(self, product: str) -> Steps:
        if product == files.ZIP:
            return [*self.everything(), self.read_me, self.pack]
        if product == files.PAGES:
            return pages.findings_steps(self.report, self.folder)
        if product == files.EVIDENCE:
            return pages.evidence_steps(self.report, self.folder)
        if product == files.HTML:
            drawings = [partial(self.figure, name, "svg") for name in self.figures]
            return [*drawings, self.html]
        if product in files.DRAWN:
            name, kind = product.split(".")
            if name not in self.figures:
                raise Conflict("This figure has nothing to show: no counted target bears on it.")
            return [partial(self.figure, name, kind)]
        whole = {
            files.WORKBOOK: self.workbook,
            files.LATEX: self.latex,
            files.METHODS: self.methods,
            files.R_SCRIPT: self.r_script,
        }
        return [whole.get(product) or partial(self.csv, product)]

    def everything(self) -> Steps:
        """Models are fitted, and a large report's figures drawn, while the tables are written."""
        is_large = len(self.report.sample.targets) >= TARGETS_WORTH_A_PROCESS
        # Before the fitting begins, since that adds to the report.
        pickled = pickle.dumps(self.report) if is_large else None
        self._fitting = second_core.fit_models(self.report)
        tables = [f"{name}.csv" for name in self.sheet_names]
        return [
            *(partial(self.csv, name) for name in tables if name != files.MIXED_MODELS),
            # Its large sheets come before those that wait for the models.
            self.workbook,
            self._wait_for_models,
            partial(self.csv, files.MIXED_MODELS),
            *(self.r_script, self.latex, self.methods),
            *self._drawing_steps(pickled),
            self.html,
        ]

    def _wait_for_models(self) -> None:
        if self._fitting:
            self._fitting.result()

    def _after_models(self, rows: Iterator[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
        self._wait_for_models()
        yield from rows

    def _drawing_steps(self, pickled_report: bytes | None) -> Steps:
        if pickled_report is None:
            return [partial(self.figure, name, *files.FORMATS) for name in self.figures]
        paths = {name: self._paths(name, files.FORMATS) for name in self.figures}
        return [second_core.draw(pickled_report, paths).result]

    def sheet(self, name: str) -> tidy.Sheet:
        """A table or the dictionary, with the columns that say what it is of."""
        if name == Path(files.DICTIONARY).stem:
            return stamps.on_dictionary(self.report, tidy.dictionary(self.report))
        return stamps.on_table(self.report, tidy.sheet(self.report, name))

    def csv(self, name: str) -> None:
        with (self.folder / name).open("wb") as out:
            write_csv(out, *self.sheet(Path(name).stem), bom=self.bom)

    def workbook(self) -> None:
        sheets = {name: self.sheet(name) for name in self.sheet_names}
        sheets["methods"] = ["Methods"], self._methods_rows()
        for name in (Path(files.MIXED_MODELS).stem, "methods"):
            header, rows = sheets[name]
            sheets[name] = header, self._after_models(rows)
        with (self.folder / files.WORKBOOK).open("wb") as out:
            write_xlsx(out, sheets)

    def _methods_rows(self) -> Iterator[tuple[str]]:
        for line in methods.as_text(self.report).splitlines():
            yield (line,)

    def figure(self, name: str, *formats: str) -> None:
        figure_files.save(self.report, name, self._paths(name, formats))

    def _paths(self, figure: str, formats: tuple[str, ...]) -> list[Path]:
        return [self.folder / f"{figure}.{kind}" for kind in formats]

    def latex(self) -> None:
        self._write(files.LATEX, latex.tables(self.document, methods.dated_scope(self.report)))

    def methods(self) -> None:
        self._write(files.METHODS, methods.as_text(self.report))

    def r_script(self) -> None:
        about = methods.dated_scope(self.report)
        self._write(files.R_SCRIPT, mixed_models.script(self.report, about))

    def html(self) -> None:
        sheets = ("lacuna.css", "reports/report.css")
        style = "".join((settings.ASSETS / "static" / name).read_text("utf-8") for name in sheets)
        images = {
            name: b64encode((self.folder / f"{name}.svg").read_bytes()).decode()
            for name in self.document.figures
        }
        context = {
            "document": self.document,
            "dated_scope": methods.dated_scope(self.report),
            "style": style,
            "images": images.items(),
        }
        self._write(files.HTML, render_to_string("reports/printed.html", context))

    def read_me(self) -> None:
        document, names = self.document, {path.name for path in self.folder.iterdir()}
        lines = [f"{document.study}: {methods.dated_scope(self.report)}.", document.provenance, ""]
        lines += [f"{name}: {text}" for name, text in files.FILES.items() if name in names]
        self._write(files.READ_ME, "\n".join([*lines, ""]))

    def pack(self) -> None:
        written, taken_at = sorted(self.folder.iterdir()), self.report.facts.taken_at.timestamp()
        with zipfile.ZipFile(self.folder / files.ZIP, "w", compresslevel=1) as archive:
            for path in written:
                is_compressed = path.suffix in (".pdf", ".png", ".xlsx")
                method = zipfile.ZIP_STORED if is_compressed else zipfile.ZIP_DEFLATED
                os.utime(path, (taken_at, taken_at))
                archive.write(path, path.name, method)
                path.unlink()

    def _write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, "utf-8")
