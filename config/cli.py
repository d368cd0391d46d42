"""The `lacuna` command: Django's management commands, with `serve` as the default."""

import os
import sys

from django.core.management import execute_from_command_line

from studies.errors import explain


def manage(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        execute_from_command_line(arguments)
    except Exception as error:
        if refusal := explain(error):
            sys.exit(f"lacuna: {refusal}")
        raise


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(("--port", "--no-starter")):
        arguments = ["serve", *arguments]
    manage(["lacuna", *arguments])
