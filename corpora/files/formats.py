"""Every format of sentence file, as one kind of table."""

import json
import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from corpora.drafts import ORDERS
from corpora.files import conllu, tables
from corpora.files.columns import HEADERS, HEADINGS
from corpora.files.tables import Table
from studies.errors import Refusal

JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"')
# Bare numbers stay as they are typed: the id 1.10 is not 1.1.
JSON = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
SENTENCE_KEYS = {name for role in ("text", *ORDERS) for name in HEADERS[role]}
GAP = re.compile(r"\s*")


def read_any(name: str, data: bytes) -> tuple[str, Table]:
    """The format's name, and the table. The content decides where the file's name does not."""
    content = tables.unpack(data)
    if data.startswith(tables.ZIP):
        return "Spreadsheet", tables.read_workbook(data, HEADINGS)
    text = tables.decode(content)
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    if suffix in (".conllu", ".conll") or conllu.FIRST_TOKEN.match(text):
        return "CoNLL-U", _from_records(conllu.read_records(text))
    if suffix in (".json", ".jsonl", ".ndjson") or JSON_START.match(text):
        return "JSON", _from_records(_json_records(text))
    if suffix in (".csv", ".tsv", ".tab") or _is_table(text):
        return "Table", tables.read_delimited(text, HEADINGS)
    rows = [(n, [line]) for n, line in enumerate(tables.lines(text), 1) if line.strip()]
    if rows and rows[0][1][0].strip().lower() in HEADERS["text"]:
        del rows[0]
    return "Plain text", Table(["text"], iter(rows))


def _is_table(text: str) -> bool:
    """Sentences have commas too, so only a header of ours, or tabs throughout, make a table."""
    head = [line.strip() for line in text[:10_000].split("\n")[: tables.HEAD_ROWS] if line.strip()]
    headers = (sum(tables.heading(c) in HEADINGS for c in re.split("[\t;,|]", x)) for x in head)
    return max(headers, default=0) > 1 or sum("\t" in line for line in head) > len(head) / 2


def _json_records(text: str) -> list[tuple[int, dict[str, str]]]:
    values = []
    at = 0
    try:
        while (at := GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = JSON.raw_decode(text, at)
            values.append(value)
    except json.JSONDecodeError as error:
        raise Refusal(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
    except RecursionError as error:
        raise Refusal("The JSON is nested too deeply to be a list of sentences.") from error
    if len(values) == 1:
        values = _listed(values[0])
    records = (value if isinstance(value, dict) else {"text": value} for value in values)
    return [(n, {k: _cell(v) for k, v in record.items()}) for n, record in enumerate(records, 1)]


def _listed(value: Any) -> list[Any]:
    """The list that a JSON file is, or holds as in `{"pairs": [...]}`."""
    if isinstance(value, dict) and not any(
        isinstance(item, str) and tables.heading(key) in SENTENCE_KEYS
        for key, item in value.items()
    ):
        value = max((v for v in value.values() if isinstance(v, list)), key=len, default=value)
    return value if isinstance(value, list) else [value]


def _cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "|".join(value)
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
    return value.strip()


def _from_records(records: Iterable[tuple[int, dict[str, str]]]) -> Table:
    filled = [(number, record) for number, record in records if any(record.values())]
    # `Text` in one record and `text` in the next are one column.
    spellings = {key: None for _, record in filled for key in record}
    keys = {key: tables.heading(key) or key for key in spellings}
    names: dict[str, str] = {}
    for key, column in keys.items():
        names.setdefault(column, key)

    def cells(record: dict[str, str]) -> list[str]:
        by_column = {keys[key]: value for key, value in record.items()}
        return [by_column.get(column, "") for column in names]

    rows = ((number, cells(record)) for number, record in filled)
    return Table(tables.column_names(list(names.values())), rows)
