"""Installations that are quick to set up and to clear away.

Migrating takes seconds, so each kind of database is migrated once and then copied.
"""

import shutil
import uuid
from contextlib import contextmanager, suppress
from functools import cache

import psutil
from django.conf import settings

from benchmarks.installation import Installation
from tests import servers

# Of the installation that makes the migrated databases.
HOME = settings.HOME / "migrated"


@contextmanager
def throwaway(home, **environment):
    """Its processes are killed at the end, since ending them in order takes seconds."""
    with Installation(home, **environment) as installation:
        try:
            yield installation
        finally:
            for process in installation.processes:
                if process.poll() is None:
                    _kill_with_descendants(psutil.Process(process.pid))


def _kill_with_descendants(parent):
    for process in [parent, *parent.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def copy_migrated_sqlite(home):
    shutil.copy(_migrated_sqlite_file(), home)


def new_migrated_postgres():
    """The URL of an empty site's database."""
    server, name = servers.postgres(), f"lacuna_{uuid.uuid4().hex}"
    with server.connect() as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {_migrated_postgres_name()}")
    return f"{server.url}/{name}"


@cache
def _migrated_sqlite_file():
    Installation(HOME).command("migrate").check_returncode()
    return HOME / "lacuna.sqlite3"


@cache
def _migrated_postgres_name():
    url = servers.postgres().new_database()
    Installation(HOME, DATABASE_URL=url).command("migrate").check_returncode()
    return url.rpartition("/")[2]
