"""Predictions, surprisal and reports on this machine. Each runs the command of the same kind."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Unpack

from lacuna import frames, helper
from lacuna.reading import Context, Level, Mode, Reading, Sentences, as_file, check_names, path_of

if TYPE_CHECKING:
    import pandas as pd


def predict(
    sentences: Sentences,
    model: str | os.PathLike[str] | None = None,
    language: str = "it",
    *,
    mode: Mode = "single_mask",
    context: Context = "sentence",
    context_sentences: int | None = None,
    surprisal: bool = False,
    context_cosine: bool = False,
    pipeline: str | None = None,
    **reading: Unpack[Reading],
) -> "pd.DataFrame":
    """A model's five likeliest words for each target, a row a candidate.

    `sentences` is a list of strings, a data frame or a file's name. `model` is a name on the
    Hugging Face hub or a folder, and by default the language's.
    """
    options = {
        "model": model,
        "language": language,
        "mode": mode,
        "context": context,
        "context_sentences": context_sentences,
        "surprisal": surprisal,
        "context_cosine": context_cosine,
        "pipeline": pipeline,
    }
    return _table("predict", sentences, reading, options)


def surprisal(
    sentences: Sentences,
    model: str | os.PathLike[str],
    language: str = "it",
    *,
    by: Level = "word",
    plain: bool = False,
    context: Context = "sentence",
    context_sentences: int | None = None,
    pipeline: str | None = None,
    **reading: Unpack[Reading],
) -> "pd.DataFrame":
    """Surprisal in bits, a row a word, or with `by`, a row a region or a sentence.

    `sentences` is a list of strings, a data frame or a file's name. For a table of `context` and
    `word`, only those words are scored. `plain` leaves out a left-to-right model's start token
    and word-boundary correction, as most older papers do.
    """
    options = {
        "model": model,
        "language": language,
        "by": by,
        "plain": plain,
        "context": context,
        "context_sentences": context_sentences,
        "pipeline": pipeline,
    }
    return _table("surprisal", sentences, reading, options)


def report(
    sentences: Sentences,
    model: str | os.PathLike[str] | None = None,
    language: str = "it",
    *,
    folder: str | os.PathLike[str] | None = None,
    candidates: bool = True,
    mode: Mode = "single_mask",
    context: Context = "sentence",
    context_sentences: int | None = None,
    pipeline: str | None = None,
    **reading: Unpack[Reading],
) -> "dict[str, pd.DataFrame]":
    """The tables of a report, by name. Its scores are suggestions, so it is provisional.

    With `folder`, the whole report is also written there, with its page and figures.
    With `candidates=False`, the model guesses no words, and the report is of surprisal alone.
    """
    options: dict[str, object] = {
        "model": model,
        "language": language,
        "surprisal_only": not candidates,
        "mode": mode,
        "context": context,
        "context_sentences": context_sentences,
        "pipeline": pipeline,
    }
    with _scratch_folder() as scratch:
        written = Path(folder).expanduser().absolute() if folder else scratch / "report"
        options["report" if folder else "tables"] = written
        _run("predict", _on_disk(sentences, scratch), reading, options)
        return _tables_of_report(written)


def _tables_of_report(folder: Path) -> "dict[str, pd.DataFrame]":
    """Those that its dictionary lists, since other tables may lie in the same folder."""

    def read(name: str) -> "pd.DataFrame":
        return frames.read_csv((folder / f"{name}.csv").read_bytes())

    names = {*read("dictionary")["table"], "dictionary"}
    return {name: read(name) for name in sorted(names)}


def _table(
    command: str, sentences: Sentences, reading: Reading, options: Mapping[str, object]
) -> "pd.DataFrame":
    with _scratch_folder() as scratch:
        out = scratch / "out.csv"
        _run(command, _on_disk(sentences, scratch), reading, {**options, "out": out})
        return frames.read_csv(out.read_bytes())


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="lacuna-") as folder:
        yield Path(folder)


def _on_disk(sentences: Sentences, scratch: Path) -> Path:
    if isinstance(sentences, str | os.PathLike):
        return path_of(sentences).absolute()
    name, data = as_file(sentences)
    (scratch / name).write_bytes(data)
    return scratch / name


def _run(command: str, file: Path, reading: Reading, options: Mapping[str, object]) -> None:
    check_names(reading)
    arguments = [command, str(file)]
    for role, headers in reading.get("columns", {}).items():
        for header in [headers] if isinstance(headers, str) else headers:
            arguments += ["--column", role, header]
    for name, value in {**options, **reading}.items():
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            arguments.append(flag)
        elif value is not None and value is not False and name != "columns":
            arguments.append(f"{flag}={value}")
    helper.run(arguments)
