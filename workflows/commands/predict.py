"""Takes a sentence file to predictions and a provisional report, with no server."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpora import command_options
from lacuna.progress import Progress
from predictions import export
from predictions.models import Run
from studies.errors import Refusal
from workflows import offline
from workflows.commands import output

NO_CANDIDATES_TO_WRITE = (
    "--out is for candidates, and --surprisal-only makes none. "
    "Give --report DIR, or use “lacuna surprisal” for a single table."
)


def add_arguments(parser: ArgumentParser) -> None:
    command_options.add_arguments(parser)
    add = parser.add_argument
    add("--model", default="", help="A hub name or a folder. By default, the language's.")
    add("--out", type=Path, help="The CSV to write, a row a candidate.")
    add("--report", type=Path, metavar="DIR", help="Write a report, scored by suggestions.")
    add("--tables", type=Path, metavar="DIR", help="Write only that report's tables, as CSV.")
    add("--pipeline", default="", help="A spaCy pipeline. By default, the language's.")
    add(
        "--mode",
        choices=Run.Mode.values,
        default=Run.Mode.SINGLE_MASK,
        help="What a masked model proposes. A left-to-right one always gives whole words.",
    )
    command_options.add_context_arguments(parser)
    add("--surprisal", action="store_true", help="Takes extra passes. Implied by --report.")
    add("--context-cosine", action="store_true", help="Takes extra passes. Implied by --report.")
    add("--surprisal-only", action="store_true", help="Report on surprisal, and guess no words.")


def run(given: Namespace, progress: Progress) -> str:
    folders = [folder for folder in (given.report, given.tables) if folder]
    if not (given.out or folders):
        raise Refusal("Give --out FILE.csv, --report DIR, or both.")
    if given.surprisal_only and given.out:
        raise Refusal(NO_CANDIDATES_TO_WRITE)
    command_options.check_context(given)
    for folder in folders:
        output.make_report_folder(folder, given.file)
    if given.out:
        output.check(given.out, given.file)
    finished = offline.predict(
        command_options.read(given, progress),
        given.pipeline,
        given.model,
        progress,
        mode=given.mode,
        context=given.context,
        context_sentences=given.context_sentences,
        surprisal=given.surprisal or bool(folders),
        context_cosines=given.context_cosine or bool(folders),
        every_word=bool(folders),
        has_candidates=not given.surprisal_only,
    )
    written = []
    if given.out:
        progress.show("Writing")
        output.write(given.out, *export.table(finished))
        written.append(f"Wrote {finished.predictions.count():,} targets to {given.out}")
    if folders and finished.has_candidates:
        offline.suggest(finished, progress)
    report = "a provisional report" if finished.has_candidates else "a report"
    if given.tables:
        offline.write_report(finished, given.tables, progress, only_tables=True)
        written.append(f"Wrote the tables of {report} to {given.tables}")
    if given.report:
        offline.write_report(finished, given.report, progress)
        written.append(f"Wrote {report} to {given.report}")
    return "\n".join(written)
