import csv
import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from corpora.drafts import ORDERS
from corpora.files import sentences, tables
from corpora.files.columns import ROLES, check_roles
from studies.errors import Refusal


class Command(BaseCommand):
    help = "Prints what an upload of the file would store, as CSV: id,domain,variant,text."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--column",
            nargs=2,
            action="append",
            default=[],
            metavar=("ROLE", "HEADER"),
            help=f"The column for one of: {', '.join(ROLES)}.",
        )
        parser.add_argument("--brackets", choices=list(sentences.BRACKETS), default="text")
        parser.add_argument(
            "--domain", default=sentences.Options.domain, help="Where none is given."
        )
        parser.add_argument("--variant", choices=ORDERS, default="", help="Where none is given.")
        parser.add_argument("--close-up", action="store_true", help="Undo a tokeniser's spaces.")

    def handle(self, *, file: Path, column: list[tuple[str, str]], **given: Any) -> None:
        check_roles(dict(column))
        options = sentences.Options(
            dict(column), given["brackets"], given["domain"], given["variant"], given["close_up"]
        )
        try:
            with file.open("rb") as opened:
                data = opened.read(tables.MOST_BYTES + 1)
        except OSError as error:
            raise Refusal(f"Cannot read {file}: {error.strerror}.") from error
        reading = sentences.read(file.name, data, options)
        if reading.problems:
            raise Refusal("\n".join([f"{file.name} cannot be imported.", *reading.problems]))
        for note in reading.notes:
            self.stderr.write(note, style_func=str)
        # Ends quietly when piped into `head`.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        out = csv.writer(sys.stdout, lineterminator="\n")
        out.writerow(["id", "domain", "variant", "text"])
        out.writerows(
            (draft.code, draft.domain, *variant)
            for draft in reading.drafts
            for variant in draft.texts().items()
        )
