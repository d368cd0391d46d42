"""Finds the words of a file's sentences, on a second core while the first loads the model."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from corpora.nlp import pipelines, splitting
from corpora.sentence_drafts import SentenceDraft
from lacuna.progress import Progress

if TYPE_CHECKING:
    from spacy.language import Language

# The start and end of each word of one sentence.
WordSpans = list[tuple[int, int]]

SENTENCES_A_BATCH = 200


@contextmanager
def finding_words(
    sentences: Sequence[SentenceDraft], language: str, pipeline: str, progress: Progress
) -> Iterator[Iterator[WordSpans]]:
    """Gives each sentence's words in turn. Enter it before loading the model, and read it after."""
    if name := pipeline or splitting.pipeline_needed(language):
        yield _by_pipeline(sentences, language, name, progress)
    elif _has_started_up():
        yield _by_rules(sentences, language)
    else:
        with _in_second_process(sentences, language, progress) as words:
            yield words


def _has_started_up() -> bool:
    """As in a notebook's later calls, where a second process would only be waited for."""
    return "torch" in sys.modules


def _by_pipeline(
    sentences: Sequence[SentenceDraft], language: str, name: str, progress: Progress
) -> Iterator[WordSpans]:
    from django.conf import settings

    progress.show("Loading the pipeline")
    yield from _split(sentences, language, pipelines.load(name, settings.DOWNLOADS))


def _by_rules(sentences: Sequence[SentenceDraft], language: str) -> Iterator[WordSpans]:
    yield from _split(sentences, language, splitting.tokenizer(language))


def _split(
    sentences: Sequence[SentenceDraft], language: str, nlp: "Language | None"
) -> Iterator[WordSpans]:
    for first in range(0, len(sentences), SENTENCES_A_BATCH):
        # The copies' words go when the batch does.
        copies = [replace(sentence) for sentence in sentences[first : first + SENTENCES_A_BATCH]]
        splitting.split(copies, language, nlp)
        for copy in copies:
            yield [(word.start, word.end) for word in copy.words]


@contextmanager
def _in_second_process(
    sentences: Sequence[SentenceDraft], language: str, progress: Progress
) -> Iterator[Iterator[WordSpans]]:
    def when_found() -> Iterator[WordSpans]:
        progress.show("Finding words")
        if status := process.wait():
            raise RuntimeError(f"Finding the words ended with the status {status}.")
        answers.seek(0)
        for _ in sentences:
            yield pickle.load(answers)

    with TemporaryFile() as question, TemporaryFile() as answers:
        pickle.dump((sentences, language), question)
        question.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)},
            stdin=question,
            stdout=answers,
            # Ctrl-C reaches only the command, which ends this process itself.
            process_group=0,
        ) as process:
            try:
                yield when_found()
            finally:
                process.kill()


def _answer_as_second_process() -> None:
    # spaCy would import torch, which its rules for splitting do not use.
    sys.modules["torch"] = None  # type: ignore[assignment]
    sentences, language = pickle.load(sys.stdin.buffer)
    for words in _by_rules(sentences, language):
        pickle.dump(words, sys.stdout.buffer)


if __name__ == "__main__":
    _answer_as_second_process()
