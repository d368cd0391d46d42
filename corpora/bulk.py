"""Many rows in one prepared statement.

The ORM's bulk methods spend most of their time building SQL, which on SQLite they do while every
other writer waits.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")
Rows = Iterable[Sequence[Any]]


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert(model: type[models.Model], names: Sequence[str], rows: Rows) -> None:
    stored_as = {field.attname: str(field.column) for field in model._meta.fields}
    columns = ", ".join(connection.ops.quote_name(stored_as[name]) for name in names)
    places = ", ".join(["%s"] * len(names))
    _execute(
        f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places})", model, names, rows
    )


def update(model: type[models.Model], names: Sequence[str], rows: Rows) -> None:
    """Each row has the new values, and then its id."""
    changes = ", ".join(f"{connection.ops.quote_name(name)} = %s" for name in names)
    _execute(f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", model, names, rows)


def _execute(sql: str, model: type[models.Model], names: Sequence[str], rows: Rows) -> None:
    prepared = [list(row) for row in rows]
    for index, field in enumerate(map(model._meta.get_field, names)):
        if isinstance(field, models.JSONField | models.DateTimeField):
            _adapt_column(prepared, index, field)
    if prepared:
        with connection.cursor() as cursor:
            cursor.executemany(sql, prepared)


def _adapt_column(rows: list[list[Any]], index: int, field: "models.Field[Any, Any]") -> None:
    """Rows often share one value, such as the time of saving, which is then adapted once."""
    previous = adapted = None
    for row in rows:
        if (value := row[index]) is None:
            continue
        if value is not previous:
            previous, adapted = value, field.get_db_prep_save(value, connection)
        row[index] = adapted
