"""Finds the words of a file's sentences, on a second core while the first loads the model."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from corpora.nlp import pipelines, splitting
from corpora.sentence_drafts import SentenceDraft
from lacuna.progress import Progress
from studies.second_process import SecondProcess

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
    for batch in _batches(sentences):
        # The copies' words go when the batch does.
        copies = [replace(sentence) for sentence in batch]
        splitting.split(copies, language, nlp)
        for copy in copies:
            yield [(word.start, word.end) for word in copy.words]


@contextmanager
def _in_second_process(
    sentences: Sequence[SentenceDraft], language: str, progress: Progress
) -> Iterator[Iterator[WordSpans]]:
    def when_found() -> Iterator[WordSpans]:
        progress.show("Finding words")
        while answers:
            yield from answers.popleft().result()

    process = SecondProcess()
    try:
        answers = deque(
            process.submit(_by_rules_without_torch, batch, language)
            for batch in _batches(sentences)
        )
        yield when_found()
    finally:
        process.stop()


def _by_rules_without_torch(sentences: Sequence[SentenceDraft], language: str) -> list[WordSpans]:
    """For the second process. spaCy would import torch, which its rules do not use."""
    sys.modules["torch"] = None  # type: ignore[assignment]
    return list(_by_rules(sentences, language))


def _batches(sentences: Sequence[SentenceDraft]) -> Iterator[Sequence[SentenceDraft]]:
    for first in range(0, len(sentences), SENTENCES_A_BATCH):
        yield sentences[first : first + SENTENCES_A_BATCH]
