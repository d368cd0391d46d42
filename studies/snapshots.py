from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def consistent_reads() -> Iterator[None]:
    """Every query inside sees the database at one moment. Nothing may be written.

    Not `atomic`, which on SQLite would take the write lock and hold up grading.
    """
    if connection.in_atomic_block:
        yield
        return
    isolation = "ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
