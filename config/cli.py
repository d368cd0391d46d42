"""The `lacuna` command: Django's management commands, with `serve` as the default."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from studies.errors import Refusal


def manage(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        execute_from_command_line(arguments)
    except (Refusal, ImproperlyConfigured) as error:
        sys.exit(f"lacuna: {error}")


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith(("--port", "--no-starter")):
        arguments = ["serve", *arguments]
    manage(["lacuna", *arguments])
