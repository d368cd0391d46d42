"""Stores an archive's rows under new ids, in short transactions."""

import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import PurePosixPath
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, models
from django.utils import timezone

from corpora import bulk
from studies.errors import Refusal
from studies.models import Membership, Study
from workflows.archives import format_1, format_2, tables
from workflows.archives.writing import FORMAT, MANIFEST

LARGEST_GB = 2
LARGEST = LARGEST_GB * 10**9
MOST_MEMBERS = 10_000
LARGEST_UNPACKED = 20 * 10**9
LONGEST_LINE = 10 * 10**6
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError),
    *(DataError, IntegrityError),
)


@contextmanager
def _refusing_damage(part: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise Refusal(
            f"This is not a whole Lacuna study archive: {part} cannot be read ({error})."
        ) from error


def _has_unknown_parts(described: dict[str, Any]) -> bool:
    """Whether an archive has a table or a column that this release lacks."""
    known = {table.name: {*table.stored_columns, format_1.DROPPED} for table in tables.archived()}
    for name, table in described.items():
        if name not in known or not known[name].issuperset(table["columns"]):
            return True
    return False


class Reader:
    def __init__(self, file: IO[bytes]) -> None:
        """Refuses at once what can be told from the manifest."""
        with _refusing_damage(MANIFEST):
            self.archive = zipfile.ZipFile(file)
            if sum(entry.file_size for entry in self.archive.infolist()) > LARGEST_UNPACKED:
                raise Refusal(f"An archive may unpack to {LARGEST_UNPACKED // 10**9} GB at most.")
            manifest = json.loads(self.archive.open(MANIFEST).read(LONGEST_LINE))
            self.is_format_1 = manifest["lacuna_archive"] == 1
            self.stores_english = manifest["lacuna_archive"] <= 2
            # Each table's rows and columns, and the name of the file that holds it.
            self.described = {
                name: {**table, "file": name} for name, table in manifest["tables"].items()
            }
            if self.is_format_1:
                self.described = format_1.in_present_names(self.described)
            if manifest["lacuna_archive"] > FORMAT or _has_unknown_parts(self.described):
                raise Refusal("This archive comes from a newer release. Upgrade Lacuna to open it.")
            if self.described["studies.study"]["rows"] != 1:
                raise ValueError("it must hold one study")
            self.cancelled_runs = [int(pk) for pk in manifest.get("cancelled_runs", [])]
            self.total = sum(table["rows"] for table in self.described.values())
        self.done = 0
        self.ids: dict[type[models.Model], dict[int, int]] = defaultdict(dict)

    @property
    def study_id(self) -> int | None:
        return next(iter(self.ids[Study].values()), None)

    def members(self) -> list[dict[str, Any]]:
        """The number and name of each member, read without storing anything."""
        table = next(table for table in tables.archived() if table.model is Membership)
        with _refusing_damage(table.name):
            if self.described[table.name]["rows"] > MOST_MEMBERS:
                raise Refusal(f"An archive may have {MOST_MEMBERS:,} members at most.")
            rows = self._rows_as_written(table)
            return [{"number": int(row["number"]), "name": str(row["name"])} for row in rows]

    def store(self, writing: Callable[[], AbstractContextManager[None]]) -> None:
        """The study stays marked as deleted, so nobody sees a part of it."""
        for table in tables.archived():
            if table.name in self.described:
                with _refusing_damage(table.name):
                    self._store_table(table, writing)
        if self.is_format_1 and self.study_id:
            with _refusing_damage("its words"):
                format_1.align_twins(self.study_id, writing)

    def _store_table(
        self, table: tables.Table, writing: Callable[[], AbstractContextManager[None]]
    ) -> None:
        model, ids = table.model, self.ids[table.model]
        # A link within the table, as from a run to its replacement, may point to a later row.
        inner: dict[str, list[tuple[int, int]]] = {
            column: [] for column, field in table.fields.items() if field.related_model is model
        }
        defaults = {c: f.get_default() for c, f in table.fields.items() if not f.primary_key}
        is_pointed_to = bool(model._meta._relation_tree)  # type: ignore[attr-defined]
        for batch in bulk.batches(self._rows(table), 1000):
            old_ids = [row.pop("id") for row in batch]
            for column, links in inner.items():
                ends = [row.pop(column, None) for row in batch]
                links += [(end, pk) for end, pk in zip(ends, old_ids, strict=True) if end]
            if model is Study:
                batch[0]["deleted_at"] = timezone.now()
            with writing():
                if is_pointed_to:
                    made = model._base_manager.bulk_create(model(**row) for row in batch)
                    ids.update(zip(old_ids, (each.pk for each in made), strict=True))
                else:
                    # Nothing needs these rows' ids, and they are most of an archive.
                    whole_rows = (defaults | row for row in batch)
                    bulk.insert(model, list(defaults), (list(row.values()) for row in whole_rows))
                self.done += len(batch)
        for column, links in inner.items():
            for part in bulk.batches(links, 5000):
                with writing():
                    bulk.update(model, [column], ((ids[end], ids[pk]) for end, pk in part))

    def _rows(self, table: tables.Table) -> Iterator[dict[str, Any]]:
        """As they are to be stored: with this site's ids, files and times."""
        readers = {c: read for c, field in table.fields.items() if (read := self._reader(field))}
        for row in self._rows_as_written(table):
            for column, read in readers.items():
                if row.get(column) is not None:
                    row[column] = read(row[column])
            yield format_2.without_english(table.name, row) if self.stores_english else row

    def _rows_as_written(self, table: tables.Table) -> Iterator[dict[str, Any]]:
        described = self.described[table.name]
        columns = [table.stored_columns.get(name, name) for name in described["columns"]]
        count = 0
        with self.archive.open(f"tables/{described['file']}.jsonl") as lines:
            while line := lines.readline(LONGEST_LINE):
                row = dict(zip(columns, json.loads(line), strict=True))
                row.pop(format_1.DROPPED, None)
                count += 1
                if count > described["rows"]:
                    break
                yield row
        if count != described["rows"]:
            raise ValueError("its rows are not as many as the manifest says")

    def _reader(self, field: Any) -> Callable[[Any], Any] | None:
        if field.is_relation and field.related_model is not field.model:
            # Only to rows of this archive, never to what the site already has.
            return self.ids[field.related_model].__getitem__
        if isinstance(field, models.DateTimeField):
            return datetime.fromisoformat
        if isinstance(field, models.FileField):
            return lambda name: name and self._store_file(field, name)
        return None

    def _store_file(self, field: Any, name: str) -> str:
        with self.archive.open(f"files/{name}") as content:
            place = field.generate_filename(None, PurePosixPath(name).name)
            return default_storage.save(place, File(content), field.max_length)
