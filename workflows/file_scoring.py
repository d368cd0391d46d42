"""Has a model score a file's sentences with no database, a batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from corpora.drafts import Draft
from corpora.files.sentences import FileReading
from corpora.sentence_drafts import SentenceDraft
from lacuna.progress import Progress
from predictions.engine.values import ModelKind, Unit
from predictions.surprisal import scoring
from predictions.surprisal.passages import ItemTexts, RunningText
from predictions.surprisal.scores import Score, SuppliedWord, gap_key, places_in_lists
from predictions.surprisal.scoring import Stimulus
from predictions.surprisal.tables import Scored
from studies import languages
from workflows.word_finding import WordSpans

if TYPE_CHECKING:
    from predictions.sources.interface import LanguageModel

# A few seconds' work for a small model. A masked one reads a sentence once for each of its words.
CHARACTERS_A_BATCH = {ModelKind.LEFT_TO_RIGHT: 12_000, ModelKind.MASKED: 2_000}
SUPPLIED_WORDS_A_BATCH = {ModelKind.LEFT_TO_RIGHT: 2_000, ModelKind.MASKED: 400}
# Each of these gaps holds a copy of its whole passage.
SUPPLIED_WORDS_A_BATCH_OF_RUNNING_TEXT = 100


class Entry(NamedTuple):
    """One sentence of the file."""

    # Of its item, from 0.
    place: int
    item: Draft
    variant: str

    @property
    def sentence(self) -> SentenceDraft:
        return self.item.sentences[self.variant]


def entries_of(reading: FileReading, *, as_running_text: bool) -> list[Entry]:
    """In the order in which they are scored and written.

    As running text, each variant is one text, and comes whole before the next.
    """
    variants = reading.change.design.variants
    entries = [
        Entry(place, item, variant)
        for place, item in enumerate(reading.drafts)
        for variant in variants
        if variant in item.sentences
    ]
    if as_running_text:
        entries.sort(key=lambda entry: variants.index(entry.variant))
    return entries


class FileScoring:
    def __init__(
        self, model: "LanguageModel", entries: list[Entry], progress: Progress, *, plain: bool
    ) -> None:
        self.model, self.entries, self.progress, self.plain = model, entries, progress, plain
        self.running_text: RunningText | None = None
        # Counts of sentences, for `notes`.
        self.unspellable = self.windowed = 0

    def read_as_running_text(
        self, reading: FileReading, language: str, first_items: int | None
    ) -> None:
        design = reading.change.design
        items = [ItemTexts.of(item.texts(), design) for item in reading.drafts[:first_items]]
        self.running_text = RunningText(items, languages.profile(language).sentence_gap)

    def sentences(self, words: Iterator[WordSpans]) -> Iterator[Scored]:
        """Every word of every sentence, scored as it is asked for. `words` are each entry's."""
        done = 0
        for batch in self._batches(self.entries):
            stimuli = [replace(self._stimulus(entry), words=next(words)) for entry in batch]
            self.progress.show("Scoring sentences", done, len(self.entries))
            scores = scoring.score(self.model, stimuli, plain=self.plain)
            for entry, score in zip(batch, scores, strict=True):
                self.unspellable += score.total is None
                self.windowed += score.is_windowed
                yield Scored(entry.item, entry.variant, score)
            done += len(batch)

    def supplied_words(self) -> Iterator[Scored]:
        """Only the word in each sentence's gap."""
        words = self._score_gaps()
        listed = {}
        for index, word in words.items():
            text = self.entries[index].sentence.text
            spelling = text[word.start : word.end]
            listed[index] = gap_key(text, word.start, word.end), spelling, word.surprisal
        places = places_in_lists(listed)
        for index, entry in enumerate(self.entries):
            if supplied := words.get(index):
                has_no_context = self.plain and supplied.start == 0
                self.unspellable += supplied.surprisal is None and not has_no_context
                unit = Unit(supplied.start, supplied.end, True, supplied.surprisal)
                score = Score([unit], total=None, is_windowed=False, supplied=supplied)
                yield Scored(entry.item, entry.variant, score, places.get(index))

    def _score_gaps(self) -> dict[int, SuppliedWord]:
        """By the index of each one's entry."""
        entries = self.entries
        order = list(range(len(entries)))
        if self.running_text:
            size = SUPPLIED_WORDS_A_BATCH_OF_RUNNING_TEXT
        else:
            size = SUPPLIED_WORDS_A_BATCH[self.model.kind]
            # So that the words after one context share its pass, wherever the file has them.
            order.sort(key=lambda index: Stimulus.of(entries[index].sentence).context)
        found = {}
        for done in range(0, len(order), size):
            self.progress.show("Scoring words", done, len(order))
            batch = order[done : done + size]
            stimuli = [self._stimulus(entries[index]) for index in batch]
            words = scoring.score_gaps(self.model, stimuli, plain=self.plain)
            found.update({index: word for index, word in zip(batch, words, strict=True) if word})
        return found

    def _batches(self, entries: Iterable[Entry]) -> Iterator[list[Entry]]:
        batch: list[Entry] = []
        characters = 0
        for entry in entries:
            batch.append(entry)
            characters += len(entry.sentence.text)
            if characters >= CHARACTERS_A_BATCH[self.model.kind]:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch

    def _stimulus(self, entry: Entry) -> Stimulus:
        sentence = entry.sentence
        if not self.running_text:
            return Stimulus.of(sentence)
        passage = self.running_text.passage(self.model, entry.place, entry.variant, sentence.text)
        return Stimulus.of(sentence, *passage)

    def notes(self) -> Iterator[str]:
        """What a reader of the table should know, once it is written."""
        if self.model.kind == ModelKind.MASKED:
            yield "This is a masked model, so its surprisal sees both sides of each word."
        if self.unspellable:
            yield (
                "Sentences with a word that the model cannot spell, whose surprisal is left "
                f"empty: {self.unspellable:,}."
            )
        if self.windowed:
            yield f"Sentences whose text was cut to fit the model's window: {self.windowed:,}."
