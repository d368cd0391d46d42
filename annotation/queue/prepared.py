"""Runs a query that the ORM writes only once, since writing it takes longer than answering it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

# Makes a `values_list` of numbers, and does nothing with its arguments but put them in filters.
Query = Callable[..., QuerySet[Any, Any]]
# They hold the arguments' places. No query has such a number of its own.
# They must fit the smallest column: the ORM drops a comparison with a number that cannot be there.
STAND_INS = (32_001, 32_002)


def rows(query: Query, *arguments: int) -> Sequence[tuple[Any, ...]]:
    """The same as `list(query(*arguments))`."""
    sql, written_with = _written(query, len(arguments))
    argument_for = dict(zip(STAND_INS, arguments, strict=False))
    with connection.cursor() as cursor:
        cursor.execute(sql, [argument_for.get(value, value) for value in written_with])
        return cursor.fetchall()


def column(query: Query, *arguments: int) -> list[Any]:
    return [value for (value,) in rows(query, *arguments)]


@cache
def _written(query: Query, argument_count: int) -> tuple[str, Sequence[Any]]:
    stand_ins = STAND_INS[:argument_count]
    sql, written_with = query(*stand_ins).query.sql_with_params()
    # Such a query would give the same answer for every argument.
    if not all(stand_in in written_with for stand_in in stand_ins):
        raise ValueError(f"An argument of {query.__name__} does not reach its SQL unchanged.")
    return sql, written_with
