"""Has a model score sentences, reading a context that several of them share only once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpora.files.layouts.gaps import TARGET
from corpora.sentence_drafts import SentenceDraft
from predictions.engine.values import (
    Gap,
    ModelKind,
    ScoredSentence,
    SentenceToScore,
    Unit,
    WordsForGap,
)
from predictions.surprisal.scores import Score, SuppliedWord

if TYPE_CHECKING:
    from predictions.sources.interface import LanguageModel

Span = tuple[int, int]

# About as much as a left-to-right model keeps in mind between its contexts and their words.
CHARACTERS_A_PART = 6_000


@dataclass(frozen=True)
class Stimulus:
    """A sentence to score. The offsets of its words and its gap are in `text`."""

    text: str
    words: Sequence[Span]
    # Where the file supplied a word, as one of `context,word` does.
    gap: Span | None = None
    # The running text that it is read in, if any, and where in that it starts.
    passage: str = ""
    shift: int = 0

    @classmethod
    def of(cls, draft: SentenceDraft, passage: str = "", shift: int = 0) -> "Stimulus":
        words = [(word.start, word.end) for word in draft.words]
        gaps = ((start, end) for name, start, end in draft.regions if name == TARGET)
        return cls(draft.text, words, next((g for g in gaps if g[0] < g[1]), None), passage, shift)

    @property
    def context(self) -> str:
        """What comes before its gap."""
        return self.text[: self.gap[0]] if self.gap else ""

    @property
    def ends_in_supplied_word(self) -> bool:
        """After a space, so that the context is cut into the same pieces with it and without."""
        if not self.gap or self.passage or not self.words:
            return False
        is_last_word = self.gap == self.words[-1] and self.gap[1] == len(self.text)
        return is_last_word and self.context.endswith(" ")

    def without_last_word(self) -> SentenceToScore:
        return SentenceToScore(self.context.rstrip(), tuple(self.words[:-1]))

    def as_sentence(self) -> SentenceToScore:
        if not self.passage:
            return SentenceToScore(self.text, tuple(self.words))
        words = tuple((start + self.shift, end + self.shift) for start, end in self.words)
        return SentenceToScore(self.passage, words, self.shift, self.shift + len(self.text))


def score(
    model: "LanguageModel", stimuli: Sequence[Stimulus], *, plain: bool = False
) -> list[Score]:
    """Every word and punctuation mark of each sentence, the whole, and any supplied word."""
    is_left_to_right = model.kind == ModelKind.LEFT_TO_RIGHT
    has_gaps = any(each.gap and not each.passage for each in stimuli)
    if not (is_left_to_right and has_gaps):
        return _score_part(model, stimuli, plain, shares_contexts=False)
    scores: dict[int, Score] = {}
    for part in _parts_by_context(stimuli):
        some = [stimuli[index] for index in part]
        scores.update(zip(part, _score_part(model, some, plain, shares_contexts=True), strict=True))
    return [scores[index] for index in range(len(stimuli))]


def score_gaps(
    model: "LanguageModel", stimuli: Sequence[Stimulus], *, plain: bool = False
) -> list[SuppliedWord | None]:
    """Only the supplied words. A sentence with no gap has None."""
    # By the text around a gap, the first sentence's gap and the place of each that has it.
    gaps: dict[tuple[str, str], Gap] = {}
    sharers: dict[tuple[str, str], list[tuple[int, Span]]] = defaultdict(list)
    for index, stimulus in enumerate(stimuli):
        if stimulus.gap:
            text = stimulus.passage or stimulus.text
            start, end = (offset + stimulus.shift for offset in stimulus.gap)
            around = text[:start], text[end:]
            gaps.setdefault(around, Gap(text, start, end))
            sharers[around].append((index, stimulus.gap))
    lists = [
        WordsForGap(gap, [stimuli[index].text[start:end] for index, (start, end) in sharers[key]])
        for key, gap in gaps.items()
    ]
    answers = model.score_words(lists, plain=plain) if lists else []
    found: list[SuppliedWord | None] = [None] * len(stimuli)
    for some, words in zip(sharers.values(), answers, strict=True):
        for (index, span), word in zip(some, words, strict=True):
            found[index] = SuppliedWord(*span, word.pieces, word.surprisal, word.piece_rank)
    return found


def _score_part(
    model: "LanguageModel", stimuli: Sequence[Stimulus], plain: bool, *, shares_contexts: bool
) -> list[Score]:
    """With `shares_contexts`, a sentence that ends in its gap is scored as context plus word.

    That holds only for a left-to-right model, to which what follows a word changes nothing.
    """
    is_continued = [shares_contexts and each.ends_in_supplied_word for each in stimuli]
    sentences = [
        stimulus.without_last_word() if continued else stimulus.as_sentence()
        for stimulus, continued in zip(stimuli, is_continued, strict=True)
    ]
    distinct = list(dict.fromkeys(sentences))
    scored = dict(zip(distinct, model.score_sentences(distinct, plain=plain), strict=True))
    scores = []
    for index, word in enumerate(score_gaps(model, stimuli, plain=plain)):
        sentence = scored[sentences[index]]
        if word and is_continued[index]:
            sentence = _followed_by(sentence, word)
        units = _in_own_text(sentence, stimuli[index])
        scores.append(Score(units, sentence.surprisal, sentence.is_windowed, word))
    return scores


def _followed_by(context: ScoredSentence, word: SuppliedWord) -> ScoredSentence:
    total = None
    if context.surprisal is not None and word.surprisal is not None:
        total = context.surprisal + word.surprisal
    units = [*context.units, Unit(word.start, word.end, True, word.surprisal)]
    return ScoredSentence(units, total, context.is_windowed)


def _in_own_text(sentence: ScoredSentence, stimulus: Stimulus) -> list[Unit]:
    if not (shift := stimulus.shift):
        return sentence.units
    return [
        Unit(unit.start - shift, unit.end - shift, unit.is_word, unit.surprisal)
        for unit in sentence.units
    ]


def _parts_by_context(stimuli: Sequence[Stimulus]) -> Iterator[list[int]]:
    part: list[int] = []
    size, previous = 0, None
    for index in sorted(range(len(stimuli)), key=lambda index: stimuli[index].context):
        stimulus = stimuli[index]
        if stimulus.context == previous:
            size += len(stimulus.text) - len(stimulus.context)
        else:
            if size > CHARACTERS_A_PART:
                yield part
                part, size = [], 0
            size += len(stimulus.text)
        part.append(index)
        previous = stimulus.context
    if part:
        yield part
