"""The `lacuna` command: Django's management commands, with `serve` as the default."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from tempfile import TemporaryDirectory

import django
from django.core.management import execute_from_command_line
from django.db import connection

from config import environment
from studies.errors import explain

USE_THE_SITE = {"addcorpus", "addmethod", "addwordnet", "exportstudy", "resetowner", "synonyms"}


def prepare_database() -> None:
    """These commands may be the first that a new site runs."""
    django.setup()
    from config import startup

    startup.check_database()
    if not connection.introspection.table_names():
        startup.migrate()
    startup.check_migrated()


@contextmanager
def scratch_site() -> Iterator[None]:
    """Keeps a command away from the real site, with which it shares only downloads."""
    downloads = environment.downloads(environment.home())
    with TemporaryDirectory(prefix="lacuna-") as folder:
        os.environ.update(
            LACUNA_HOME=folder, LACUNA_DOWNLOADS=str(downloads), DATABASE_URL="", BROKER_URL=""
        )
        yield


def manage(arguments: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        with scratch_site() if arguments[1:2] == ["predict"] else nullcontext():
            if set(arguments[1:2]) & USE_THE_SITE:
                prepare_database()
            execute_from_command_line(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            sys.exit(f"lacuna: {error.filename}: {error.strerror}.")
        if refusal := explain(error):
            sys.exit(f"lacuna: {refusal}")
        raise


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(("--port", "--no-starter")):
        arguments = ["serve", *arguments]
    manage(["lacuna", *arguments])
