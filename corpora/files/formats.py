"""Every format of sentence file, as one kind of table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from corpora.designs import LONGEST_NAME
from corpora.files import conllu, export_headers, json_records, tables
from corpora.files.columns import FURTHER_HEADERS, HEADERS, HEADINGS, PAPER_LABELS
from corpora.files.decoding import Text
from corpora.files.options import Options
from corpora.files.tables import FileTable, Row
from studies.errors import Refusal

MOST_PAIRS = 100_000
MOST_ROWS = 500_000
MOST_CELLS = MOST_PAIRS * tables.MOST_COLUMNS
# With any of these columns, an item may take many rows.
PART_HEADINGS = {
    *HEADERS["variant"],
    *(name for role in ("variant", "word", "region") for name in FURTHER_HEADERS[role]),
}

# Its line or item number, and a cell for each key.
FileRecord = tuple[int, dict[str, str]]


@dataclass
class LoadedFile:
    """Parsed once, however many ways its rows are then read."""

    format: str
    table: FileTable
    rows: list[Row]


def load(name: str, data: bytes, options: Options) -> LoadedFile:
    """Of the options, only the language, the encoding and the header's row matter."""
    kind, table = read_any(
        name,
        data,
        language=options.language,
        encoding=options.encoding,
        header_row=options.header_row,
    )
    # A single column holds an item a row.
    most_rows = MOST_ROWS if len(table.columns) > 1 else MOST_PAIRS
    most_rows = min(most_rows, MOST_CELLS // len(table.columns or [""]))
    rows = list(islice(table.rows, most_rows + 1))
    if not rows:
        raise Refusal("The file has no sentences.")
    if len(rows) > most_rows:
        raise Refusal(too_many(most_rows))
    table.columns = export_headers.as_exported(table.columns, rows)
    return LoadedFile(kind, table, rows)


def too_many(limit: int) -> str:
    """The message for a file that is past this number of rows."""
    if limit == MOST_ROWS:
        return f"The file has over {MOST_ROWS:,} rows, the limit. Split it."
    if limit in (MOST_PAIRS, 2 * MOST_PAIRS):
        return f"The file has over {MOST_PAIRS:,} pairs or items, the limit. Split it."
    return f"The file has over {MOST_CELLS:,} cells, the limit. Split it."


def read_any(
    name: str, data: bytes, *, language: str, encoding: str = "", header_row: int | None = None
) -> tuple[str, FileTable]:
    """The format's name, and the table. The content decides where the file's name does not.

    An `encoding` of "" and a `header_row` of None are detected. A `header_row` of 0 is no header.
    """
    if tables.is_workbook(data):
        return "Spreadsheet", tables.read_workbook(data, HEADINGS, header_row)
    text = tables.read_text(data, language, encoding)
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    if suffix in (".conllu", ".conll") or conllu.is_conllu(text.head):
        kind, table = "CoNLL-U", _from_conllu(text)
    elif suffix in (".json", ".jsonl", ".ndjson") or json_records.START.match(text.head):
        kind, table = "JSON", _from_json(text)
    elif suffix in (".csv", ".tsv", ".tab") or _is_table(text.head):
        kind, table = "Table", tables.read_delimited(text, HEADINGS, header_row)
    else:
        kind, table = "Plain text", _from_lines(text, header_row)
    table.encoding = text.encoding
    return kind, table


def _is_table(text: str) -> bool:
    """Sentences have commas too, so only a header of ours, or tabs throughout, make a table."""
    head = [line.strip() for line in text[:10_000].split("\n")[: tables.HEAD_ROWS] if line.strip()]
    headers = (sum(tables.heading(c) in HEADINGS for c in re.split("[\t;,|]", x)) for x in head)
    return max(headers, default=0) > 1 or sum("\t" in line for line in head) > len(head) / 2


def _from_lines(text: Text, header_row: int | None) -> FileTable:
    first_lines = enumerate(text.head.split("\n", tables.HEAD_ROWS)[: tables.HEAD_ROWS], 1)
    head = [(number, [line.strip()]) for number, line in first_lines if line.strip()]
    if header_row is None:
        header_row = head[0][0] if head and head[0][1][0].lower() in HEADERS["text"] else 0
    lines = enumerate(text.lines(), 1)
    rows = ((number, [line]) for number, line in lines if line.strip() and number > header_row)
    above = [row for row in head if row[0] < header_row]
    return FileTable(["text"], rows, above, header_row=header_row)


def _from_json(text: Text) -> FileTable:
    items = json_records.read_items(text)

    def records() -> Iterator[FileRecord]:
        return enumerate(map(json_records.as_record, items), 1)

    return _from_records(_keys(records()), records())


def _from_conllu(text: Text) -> FileTable:
    ids = conllu.SentenceIds()
    keys = _keys(ids.noting(conllu.read_sentences(text.stretches_of_lines())))
    return _from_records(keys, map(ids.record, conllu.read_sentences(text.stretches_of_lines())))


def _keys(records: Iterable[FileRecord]) -> list[str]:
    """Every key in use. It stops at a limit, before the costlier work of making pairs begins."""
    keys: dict[str, str] = {}
    most_records = MOST_PAIRS
    for count, (_, record) in enumerate(records, 1):
        if any(record.values()):
            keys |= record
        if count <= tables.HEAD_ROWS:
            most_records = max(most_records, _most_records_like(record))
        if count > most_records:
            raise Refusal(too_many(most_records))
        # With room for several spellings of each.
        if len(keys) > 5 * tables.MOST_COLUMNS:
            raise Refusal(f"The file has over {tables.MOST_COLUMNS} columns, the limit.")
    return list(keys)


def _most_records_like(record: dict[str, str]) -> int:
    if any(tables.heading(cell[:LONGEST_NAME]) in PAPER_LABELS for cell in record.values()):
        return 2 * MOST_PAIRS
    return MOST_ROWS if PART_HEADINGS.intersection(map(tables.heading, record)) else MOST_PAIRS


def _from_records(keys: list[str], records: Iterable[FileRecord]) -> FileTable:
    # `Text` in one record and `text` in the next are one column.
    column_of = {key: tables.heading(key) or key for key in keys}
    names: dict[str, str] = {}
    for key, column in column_of.items():
        names.setdefault(column, key)

    def cells(record: dict[str, str]) -> list[str]:
        by_column = {column_of[key]: value for key, value in record.items()}
        return [by_column.get(column, "") for column in names]

    rows = ((number, cells(record)) for number, record in records if any(record.values()))
    return FileTable(tables.column_names(list(names.values())), rows)
