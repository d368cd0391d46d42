"""Writes the surprisal of every word of a sentence file, in bits, with no server."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpora import command_options
from corpora.command_options import GivenFile
from corpora.files.layouts import BLANKS, CONTEXTS
from corpora.files.layouts.gaps import TARGET
from corpora.files.sentences import FileReading
from lacuna.progress import Progress
from predictions.surprisal import tables
from predictions.surprisal.tables import Level, OwnColumns
from studies.errors import Refusal
from workflows.commands import output
from workflows.file_scoring import Entry, FileScoring, entries_of
from workflows.word_finding import finding_words

LEVELS = {
    "word": Level.WORDS,
    "region": Level.REGIONS,
    "sentence": Level.SENTENCES,
    "supplied": Level.SUPPLIED,
}


def add_arguments(parser: ArgumentParser) -> None:
    command_options.add_arguments(parser)
    add = parser.add_argument
    add("--model", required=True, help="A hub name or a folder, masked or left-to-right.")
    add("--out", type=Path, required=True, help="The CSV to write.")
    add(
        "--by",
        choices=LEVELS,
        default="word",
        help="What a row is. “supplied” gives the words of a file of context,word with their "
        "probabilities and ranks. Default: word.",
    )
    add("--plain", action="store_true", help="No start token and no word-boundary correction.")
    command_options.add_context_arguments(parser)
    add("--pipeline", default="", help="A spaCy pipeline, if words are to be split as it does.")


def run(given: Namespace, progress: Progress) -> str:
    command_options.check_context(given)
    output.check(given.out, given.file)
    file = command_options.read(given, progress)
    reading, language, level = file.reading, file.options.language, LEVELS[given.by]
    _check_level(level, reading)
    entries = entries_of(reading, as_running_text=given.context != "sentence")
    own_columns = _own_columns(reading)

    if level == Level.SUPPLIED or (level == Level.WORDS and _names_its_words(reading)):
        scoring = _load_scoring(given, file, entries, progress)
        output.write(given.out, *tables.table(level, scoring.supplied_words(), own_columns))
    else:
        sentences = [entry.sentence for entry in entries]
        with finding_words(sentences, language, given.pipeline, progress) as words:
            scoring = _load_scoring(given, file, entries, progress)
            output.write(given.out, *tables.table(level, scoring.sentences(words), own_columns))
    for note in scoring.notes():
        progress.say(note)
    return f"Wrote {given.out}"


def _load_scoring(
    given: Namespace, file: GivenFile, entries: list[Entry], progress: Progress
) -> FileScoring:
    progress.show("Loading the model")
    from predictions.sources.loading import load

    model = load(given.model, tell=progress.show)
    scoring = FileScoring(model, entries, progress, plain=given.plain)
    if given.context != "sentence":
        scoring.read_as_running_text(file.reading, file.options.language, given.context_sentences)
    return scoring


def _names_its_words(reading: FileReading) -> bool:
    """As a file of `context,word` does, unless the user has asked for other words."""
    return reading.layout in (CONTEXTS.name, BLANKS.name) and reading.change.only_marks


def _check_level(level: Level, reading: FileReading) -> None:
    regions = {name for draft in reading.drafts for name in draft.region_names()}
    if level == Level.REGIONS and not regions:
        raise Refusal(
            "The file has no regions. Give it a region column, or mark them as in "
            "“The horse [verb = raced] past”, with --brackets also."
        )
    if level == Level.SUPPLIED and TARGET not in regions:
        raise Refusal("The file supplies no words. It needs the columns context and word.")


def _own_columns(reading: FileReading) -> OwnColumns:
    change = reading.change
    return OwnColumns.of(
        reading.extras,
        change.design.variants,
        change.mentions.region_columns,
        change.mentions.word_columns,
    )
