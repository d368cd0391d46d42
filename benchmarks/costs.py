"""What a piece of work costs in this process. A busy machine adds little to these figures."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

from django.db import connection


@dataclass
class Cost:
    """Seconds are the processor's, so they leave out waiting for the disk."""

    seconds: float = 0
    queries: int = 0
    # On SQLite, this is how long an annotator's save may have to wait.
    longest_transaction_seconds: float = 0


@contextmanager
def measuring() -> Iterator[Cost]:
    cost = Cost()
    began = transaction_began = time.process_time()
    commit = connection.commit

    def count_query(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        nonlocal transaction_began
        cost.queries += 1
        if sql.startswith("BEGIN"):
            transaction_began = time.process_time()
        return execute(sql, *arguments)

    def time_commit() -> None:
        commit()
        seconds = time.process_time() - transaction_began
        cost.longest_transaction_seconds = max(cost.longest_transaction_seconds, seconds)

    with connection.execute_wrapper(count_query), patch.object(connection, "commit", time_commit):
        yield cost
    cost.seconds = time.process_time() - began
