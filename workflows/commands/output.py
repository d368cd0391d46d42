"""The table, or the folder of a report, that a command writes."""

import os
import shutil
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from corpora.files.writing import Rows, write_csv
from reports import files
from studies.errors import Refusal

# How the data dictionary of every report begins.
DICTIONARY_HEADER = b"table,column,meaning"


def check(out: Path, sentence_file: Path) -> None:
    """Finds out now, not after an hour's work."""
    is_writable = os.access(out if out.exists() else out.parent, os.W_OK)
    is_the_input = out.resolve() == sentence_file.resolve()
    if out.is_dir() or not out.parent.is_dir() or not is_writable or is_the_input:
        raise Refusal(
            f"Cannot write {out}: --out must name a new file, in a folder that you can write to."
        )


def make_report_folder(folder: Path, sentence_file: Path) -> None:
    """A report may replace an earlier one, but no file of the person's own, such as pairs.csv."""
    folder.mkdir(parents=True, exist_ok=True)
    has_earlier_report = _is_a_reports_dictionary(folder / files.DICTIONARY)
    in_the_way = [folder / name for name in files.FILES if (folder / name).exists()]
    for path in in_the_way:
        if not has_earlier_report or path.resolve() == sentence_file.resolve():
            raise Refusal(
                f"A report could replace {path} with its own file of that name. "
                "Write the report to another folder."
            )


def _is_a_reports_dictionary(path: Path) -> bool:
    return path.is_file() and path.read_bytes().removeprefix(BOM_UTF8).startswith(DICTIONARY_HEADER)


def write(out: Path, header: Sequence[str], rows: Rows) -> None:
    """The rows may be slow to come. If they stop half way, an earlier file stays as it was."""
    with TemporaryFile() as draft:
        write_csv(draft, header, rows, bom=False)
        draft.seek(0)
        with out.open("wb") as file:
            shutil.copyfileobj(draft, file)
