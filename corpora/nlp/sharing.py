"""Shares a large import's tagging with a second process, as far as a core is free for it.

The import comes in parts. The second process works forwards through this part and on into the
next, so it has work while this one is stored. The worker works backwards until they meet. It does
itself whatever the second process is slow to answer, so a busy machine loses no time.
"""

import sys
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpora.nlp import pipelines, tagging
from corpora.sentence_drafts import SentenceDraft
from corpora.words import Word, as_rows
from studies.second_process import SecondProcess, has_second_core

# Whole batches, so that spaCy's arithmetic is the same to the last bit, whoever does it.
SENTENCES_A_CHUNK = 2 * tagging.SENTENCES_A_BATCH
# Fewer are tagged before a second process has loaded spaCy.
SENTENCES_WORTH_A_PROCESS = 2_400
# People's requests, and every other job, get a core first.
NICENESS = 19
# It ends by itself when its import has failed or was discarded.
IDLE_SECONDS = 10
# Few, since another worker may be given the next part.
MOST_CHUNKS_AHEAD = 3
# About as long as a chunk takes.
PATIENCE_SECONDS = 0.1

# Each sentence's words, as rows, which pass between processes quicker than objects.
Analyses = list[list[tuple[Any, ...]]]


@dataclass(frozen=True)
class Chunk:
    pipeline: str
    downloads: Path
    texts: tuple[str, ...]

    def analyse(self) -> Analyses:
        nlp = pipelines.load(self.pipeline, self.downloads)
        return [as_rows(words) for words in tagging.analyse(nlp, self.texts)]


@dataclass(frozen=True)
class Outlook:
    """What is left of an import after the part in hand."""

    next_texts: Sequence[str] = ()
    parts_left: int = 0

    @property
    def is_worth_a_process(self) -> bool:
        return len(self.next_texts) * self.parts_left >= SENTENCES_WORTH_A_PROCESS


NOTHING_LEFT = Outlook()


class SharedTagger:
    """Keeps the second process, and what it has tagged ahead, from one part to the next."""

    def __init__(self) -> None:
        self.process: SecondProcess | None = None
        self.asked: dict[Chunk, Future[Analyses]] = {}

    def tag(
        self, sentences: Sequence[SentenceDraft], pipeline: str, downloads: Path, outlook: Outlook
    ) -> str:
        """As `tagging.tag`, with the same results."""
        own = _chunks(pipeline, downloads, [sentence.text for sentence in sentences])
        upcoming = _chunks(pipeline, downloads, outlook.next_texts)
        # One that crashed is kept until the import ends, since another would crash too.
        if self.process and self.process.exit_status == 0:
            self.stop()
        if not self.process and outlook.is_worth_a_process and has_second_core():
            self.process = SecondProcess(niceness=NICENESS, idle_seconds=IDLE_SECONDS)
            self.process.submit(_do_without_torch)
        self._ask_for([*own, *upcoming])
        try:
            backwards = [self._obtain(chunk, upcoming) for chunk in reversed(own)]
        except BaseException:
            self.stop()
            raise
        if not upcoming:
            self.stop()

        analyses = (rows for of_chunk in reversed(backwards) for rows in of_chunk)
        for sentence, rows in zip(sentences, analyses, strict=True):
            sentence.words = [Word(*row) for row in rows]
        return tagging.describe(pipelines.load(pipeline, downloads))

    def stop(self) -> None:
        if self.process:
            self.process.stop()
        self.process = None
        self.asked.clear()

    def _ask_for(self, chunks: list[Chunk]) -> None:
        """Any others are forgotten, so no more than two parts are ever held."""
        for unwanted in self.asked.keys() - chunks:
            self.asked.pop(unwanted).cancel()
        for chunk in chunks:
            if self.process and chunk not in self.asked:
                self.asked[chunk] = self.process.submit(Chunk.analyse, chunk)

    def _obtain(self, chunk: Chunk, upcoming: list[Chunk]) -> Analyses:
        answer = self.asked.pop(chunk, None)
        if answer is None or answer.cancel():
            return chunk.analyse()
        # Rather than wait for the answer, get ahead with the next part.
        for later_chunk in reversed(upcoming[-MOST_CHUNKS_AHEAD:]):
            if not answer.done():
                self._take_back(later_chunk)
        wait([answer], PATIENCE_SECONDS)
        is_answered = answer.done() and not answer.exception()
        return answer.result() if is_answered else chunk.analyse()

    def _take_back(self, chunk: Chunk) -> None:
        """Tags it here and keeps the answer, unless the second process has begun it."""
        if chunk in self.asked and self.asked[chunk].cancel():
            answer = self.asked[chunk] = Future()
            answer.set_result(chunk.analyse())


def _do_without_torch() -> None:
    """spaCy imports torch if it can, which is half of its start-up and of its memory.

    A pipeline that does need torch ends the second process, and uses every core in the worker.
    """
    sys.modules["torch"] = None  # type: ignore[assignment]


def _chunks(pipeline: str, downloads: Path, texts: Sequence[str]) -> list[Chunk]:
    return [
        Chunk(pipeline, downloads, tuple(texts[start : start + SENTENCES_A_CHUNK]))
        for start in range(0, len(texts), SENTENCES_A_CHUNK)
    ]


# A worker does one job at a time.
tagger = SharedTagger()
