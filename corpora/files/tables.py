"""A CSV, TSV, XLSX or ODS file, gzipped or not, as a table of text cells."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import charset_normalizer
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from corpora.files.writing import unguard
from corpora.text import compose, tidy
from studies.errors import Refusal

MB = 1_000_000
MOST_BYTES = 50 * MB
MOST_UNPACKED = 400 * MB
MOST_COLUMNS = 200
MOST_CELLS = 20_000_000
HEAD_ROWS = 40
LABEL = re.compile(r"([^\W\d][\w()/#-]*( [\w()/#-]+)?)?")
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
DAMAGED = (OSError, EOFError, zlib.error, zipfile.BadZipFile, CalamineError)

csv.field_size_limit(MOST_UNPACKED)

# Its number as a spreadsheet shows it, and its cells.
Row = tuple[int, list[str]]


@dataclass
class Table:
    """`rows` is read once. It has no empty row, and none shorter than `columns`."""

    columns: list[str]
    rows: Iterator[Row]
    # Rows above the header.
    skipped: Sequence[Row] = ()
    other_sheets: Sequence[str] = ()


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(f"The file is over the limit of {MOST_BYTES // MB} MB. Gzip it or split it.")


def unpacks_beyond(data: bytes, limit: int) -> bool:
    """Holds no more than a megabyte of what it unpacks."""
    try:
        if data.startswith(ZIP):
            return sum(p.file_size for p in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limit
        if data.startswith(GZIP):
            with gzip.open(io.BytesIO(data)) as packed:
                return packed.seek(limit + 1) > limit
    except DAMAGED as error:
        raise Refusal(f"The file is damaged or incomplete ({error}). Save it again.") from error
    return len(data) > limit


def unpack(data: bytes) -> bytes:
    check_size(len(data))
    if unpacks_beyond(data, MOST_UNPACKED):
        raise Refusal(f"The file unpacks to over {MOST_UNPACKED // MB} MB, the limit. Split it.")
    return gzip.decompress(data) if data.startswith(GZIP) else data


def decode(data: bytes) -> str:
    """The text, composed, with every line ending in a line feed."""
    # Tables are full of symbols, which the default threshold takes for a wrong decoding.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    )
    match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if match is None or "\0" in (text := str(match)):
        raise Refusal("This is not a text file, an XLSX or an ODS. Save it as one, text in UTF-8.")
    return compose(text.replace("\r\n", "\n").replace("\r", "\n"))


def lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def heading(cell: str) -> str:
    """A header as it is compared: `Non-Canonical ` and `non_canonical` are `noncanonical`."""
    return re.sub(r"[\W_]", "", cell.lower())


def read_table(data: bytes, headings: Collection[str], separators: str = "\t;,|") -> Table:
    """The header is the early row with most of `headings`, each as `heading` gives it.

    Failing that it is a first row of short labels, or else the columns are `Column 1` and so on.
    """
    content = unpack(data)
    if data.startswith(ZIP):
        return read_workbook(data, headings)
    return read_delimited(decode(content), headings, separators)


def read_workbook(data: bytes, headings: Collection[str]) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: _cells(book, sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except DAMAGED as error:
        raise Refusal(f"This is not an XLSX or ODS file that can be read ({error}).") from error

    def rows(name: str) -> Iterator[Row]:
        return _filled([_as_text(cell) for cell in row] for row in sheets[name])

    names = [name for name in sheets if any(rows(name))]
    if not names:
        raise Refusal("The file is empty.")
    best = max(names, key=lambda name: _header(list(islice(rows(name), HEAD_ROWS)), headings)[0])
    table = _table(rows(best), headings)
    table.other_sheets = [name for name in names if name != best]
    return table


def _cells(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    """A cell that is merged down several rows, such as their domain, counts in each."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MOST_CELLS:
        raise Refusal(f"The sheet “{sheet.name}” spans over {MOST_CELLS:,} cells, the limit.")
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def read_delimited(text: str, headings: Collection[str], separators: str = "\t;,|") -> Table:
    def parse(separator: str, **dialect: Any) -> Any:
        return csv.reader(lines(text), delimiter=separator, skipinitialspace=True, **dialect)

    def fit(separator: str) -> tuple[int, float]:
        head = list(islice(_filled(parse(separator)), HEAD_ROWS))
        known, at = _header(head, headings)
        widths = [len(cells) for _, cells in head[at:]]
        even = sum(width == widths[0] for width in widths) / max(len(widths), 1)
        # With no header to go by, a separator must divide the rows, and do it evenly.
        return known, even if known or (widths and widths[0] > 1 and even > 0.8) else 0

    separator = max(separators, key=fit)
    quoting: int = csv.QUOTE_MINIMAL
    whole_rows = 0
    try:
        for _ in parse(separator, strict=True):
            whole_rows += 1
    except csv.Error as error:
        if separator not in "\t ":
            raise Refusal(
                f"Row {whole_rows + 1} has a quotation mark that is not closed where its cell "
                'ends. Put the whole cell in quotation marks, and double those inside it ("").'
            ) from error
        # Most programs that write tabs never quote.
        quoting = csv.QUOTE_NONE
    return _table(_filled(parse(separator, quoting=quoting)), headings)


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return compose(str(cell)).replace("\r\n", "\n")


def _filled(rows: Iterable[list[str]]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        cells = [unguard(cell.strip()) for cell in row]
        if any(cells):
            yield number, cells


def _header(head: list[Row], headings: Collection[str]) -> tuple[int, int]:
    """How many headings the likeliest header has, and its index."""
    known = [sum(heading(cell) in headings for cell in cells) for _, cells in head]
    # One such word beside a number or in a sentence is data: `parola 5000`, or `No.`
    for index, (_, cells) in enumerate(head):
        if known[index] == 1 and any(c[:1].isdecimal() or c.endswith((*".!?…",)) for c in cells):
            known[index] = 0
    return (max(known), known.index(max(known))) if known else (0, 0)


def _table(rows: Iterator[Row], headings: Collection[str]) -> Table:
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise Refusal("The file is empty.")
    known, at = _header(head, headings)
    width = max(len(cells) for _, cells in head)
    if not known:
        # A header in other words fills its row, with no sentence and no number.
        at = next(index for index, (_, cells) in enumerate(head) if len(cells) == width)
        known = width > 1 and len(head) > at + 1 and all(map(LABEL.fullmatch, head[at][1]))
    names = head[at][1] if known else [""] * width
    body = chain(head[at + 1 :] if known else head, rows)
    padded = ((number, cells + [""] * (len(names) - len(cells))) for number, cells in body)
    return Table(column_names(names), padded, head[:at] if known else ())


def column_names(header: Sequence[str]) -> list[str]:
    """A name for each column, and no two the same."""
    if len(header) > MOST_COLUMNS:
        raise Refusal(f"The file has {len(header):,} columns, over the limit of {MOST_COLUMNS}.")
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = tidy(cell) or f"Column {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return names
