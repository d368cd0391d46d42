from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from semantics import library
from semantics.management.base import ShelfCommand


class Command(ShelfCommand):
    help = (
        "Adds a corpus that is too large to upload: CoNLL-U or raw text, gzipped or not, "
        f"of up to {library.COMMAND_LIMIT // library.GB} GB unpacked."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--name", default="", help="By default, the file's.")
        super().add_arguments(parser)

    def handle(self, *, file: Path, name: str, **options: Any) -> None:
        corpus = library.build_now(library.new_corpus(self.shelf(options), file.name, name), file)
        self.stdout.write(f"Added the corpus “{corpus.name}”, of {corpus.words:,} words.")
