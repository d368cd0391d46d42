"""A report's tables as they are downloaded: a header and rows of plain values."""

from collections.abc import Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from reports.analysis import covariates, spans
from reports.analysis.dictionary import EXTRA, FACTOR, MEASURE, TABLES
from reports.analysis.meanings import MEANINGS
from reports.analysis.report import Report
from reports.terms import ALL, SENTENCE

Sheet = tuple[list[str], Iterator[tuple[Any, ...]]]
ROWS_AT_ONCE = 20_000
# The last column of every download, which `reports.stamps` adds.
STAMP = "report_filter"
FOR_EACH_VARIANT = "{variant}"
# The meaning of each kind of column that the researcher named.
BROUGHT = {
    FACTOR: "The variant's level of this factor.",
    MEASURE: "A measure of the uploaded file: the value of the word, its region or its sentence.",
    EXTRA: "A column of the uploaded file, as it was written.",
}


@dataclass(frozen=True)
class BroughtColumn:
    kind: str
    name: str


def names(report: Report) -> list[str]:
    """The tables that suit this report."""
    return [name for name, tidy in TABLES.items() if tidy.suits(report)]


def frame(report: Report, name: str) -> pd.DataFrame:
    """A table with the rows and headings of its download."""
    tidy = TABLES[name]
    if not tidy.suits(report):
        return pd.DataFrame(columns=_header(report, name))
    if tidy.rows:
        full = report.once(resolve_name(f"reports.analysis.{tidy.rows}"))
    else:
        full = getattr(report, name)
    # Under a filter, a row for "all" would pass off one domain's numbers as those of them all.
    for filtered in ("domain", "variant"):
        if getattr(report.filters, filtered) and filtered in full:
            full = full[full[filtered] != ALL]
    table = full.assign(source=str(report.source)).reindex(columns=list(_own_columns(report, name)))
    for heading, column in brought_columns(report, name).items():
        table[heading] = _brought_values(report, name, full, column)
    return table


def sheet(report: Report, name: str) -> Sheet:
    """The table is worked out only when its first row is asked for."""

    def rows() -> Iterator[tuple[Any, ...]]:
        yield from plain_rows(frame(report, name))

    return _header(report, name), rows()


def _header(report: Report, name: str) -> list[str]:
    return [*_own_columns(report, name), *brought_columns(report, name)]


def dictionary(report: Report) -> Sheet:
    rows = []
    for name in names(report):
        brought = brought_columns(report, name)
        meanings = {"": TABLES[name].description} | _own_columns(report, name)
        meanings |= {heading: BROUGHT[column.kind] for heading, column in brought.items()}
        rows += [(name, column, meaning) for column, meaning in meanings.items()]
    return ["table", "column", "meaning"], iter(rows)


def _own_columns(report: Report, name: str) -> dict[str, str]:
    """Each column's meaning, apart from those that came with the sentences."""
    tidy, columns = TABLES[name], {}
    for column in tidy.columns.split():
        meaning = (MEANINGS | tidy.meanings)[column]
        if FOR_EACH_VARIANT in column:
            for variant in report.design.variants:
                columns[column.format(variant=variant)] = meaning.format(variant=variant)
        else:
            columns[column] = meaning
    if name in ("targets", "candidates"):
        whose = "For the first candidate. " if name == "targets" else ""
        columns |= {each.name: whose + each.description for each in report.sample.similarities}
    return columns if name == "judgements" else columns | {"source": MEANINGS["source"]}


def brought_columns(report: Report, name: str) -> dict[str, BroughtColumn]:
    """The factors, measures and other columns of the uploaded files, by their headings here."""
    if not (kinds := TABLES[name].brings):
        return {}
    names_by_kind = {
        EXTRA: report.stimuli.extra_columns,
        FACTOR: report.design.factors,
        MEASURE: _measure_names(report, name),
    }
    columns = [BroughtColumn(kind, each) for kind in kinds for each in names_by_kind[kind]]
    own, headings = {*_own_columns(report, name), STAMP}, {}
    for column in columns:
        heading = column.name
        while heading in own or heading in headings:
            heading += f" ({column.kind})"
        headings[heading] = column
    return headings


def heading(report: Report, table: str, kind: str, name: str) -> str:
    """That of one of the researcher's columns."""
    headings = {column: heading for heading, column in brought_columns(report, table).items()}
    return headings[BroughtColumn(kind, name)]


def _measure_names(report: Report, table: str) -> list[str]:
    measures = report.once(spans.measures)
    if table == "measures":
        return [each.label for each in measures]
    if table == "sentences":
        measures = [each for each in measures if each.level == SENTENCE]
    return list(dict.fromkeys(each.name for each in measures))


def _brought_values(report: Report, name: str, rows: pd.DataFrame, column: BroughtColumn) -> Any:
    if column.kind == FACTOR:
        return covariates.factors(report.whole_sample, rows)[column.name]
    if column.kind == EXTRA:
        return [extra.get(column.name) for extra in report.stimuli.items.extra.loc[rows.item]]
    if name == "measures":
        return rows[next(m.column for m in report.once(spans.measures) if m.label == column.name)]
    if name == "targets":
        return report.measures[column.name]
    return covariates.measures_of_sentences(report.stimuli, rows.index)[column.name]


def plain_rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(table), ROWS_AT_ONCE):
        part = table.iloc[start : start + ROWS_AT_ONCE]
        yield from zip(*(_plain(column) for _, column in part.items()), strict=True)


def _plain(column: pd.Series) -> list[Any]:
    """Flags and whole numbers as integers, and what is missing as None or NaN."""
    if not pd.api.types.is_numeric_dtype(column):
        return list(np.asarray(column, object).tolist())
    numbers = column.to_numpy(float, na_value=np.nan)
    # Beyond this a float is whole only for want of digits, and may not fit an integer.
    is_whole = (np.abs(numbers) < 2**53) & (numbers == numbers.round())
    if is_whole.all():
        return list(numbers.astype(np.int64).tolist())
    cells = numbers.astype(object)
    cells[is_whole] = numbers[is_whole].astype(np.int64)
    # No two NaNs are equal, so a workbook's writer would work each one out afresh.
    cells[np.isnan(numbers)] = None
    return list(cells.tolist())
