"""The `lacuna` command: Django's management commands, with `serve` as the default."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from tempfile import TemporaryDirectory

import django
from django.conf import settings
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import connection

from config import environment
from studies.errors import explain

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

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


def usage() -> str:
    """Lacuna's own commands. Django's list would bury them among its own."""
    with scratch_site():
        django.setup()
        ours = {n: app for n, app in get_commands().items() if app in (*settings.APPS, "config")}
        lines = [f"  {n:12} {load_command_class(ours[n], n).help}\n" for n in sorted(ours)]
    return f"Usage: lacuna [COMMAND] [--help]\n\n{''.join(lines)}"


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in (["help"], ["--help"], ["-h"]):
        sys.stdout.write(usage())
        return
    if not arguments or arguments[0].startswith(("--port", "--no-starter")):
        arguments = ["serve", *arguments]
    manage(["lacuna", *arguments])
