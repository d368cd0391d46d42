from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from semantics import wordnets
from studies.errors import Refusal


class Command(BaseCommand):
    help = "Adds wordnets to the site from WN-LMF files. Italian needs an English one as well."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")

    def handle(self, *, files: list[Path], **options: Any) -> None:
        for file in files:
            if not file.exists():
                raise Refusal(f"There is no file {file}.")
            added = [f"{each.label} ({each.name})" for each in wordnets.add_file(file)]
            self.stdout.write(
                f"Added {', '.join(added)}." if added else f"{file} adds nothing new."
            )
