"""A masked model, such as BERT, as a source."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from torch import Tensor

from corpora.text import is_unspaced
from predictions.engine.checkpoints import token_limit
from predictions.engine.distributions import Choice, bits, entropy, likeliest, rank
from predictions.engine.masked import beam
from predictions.engine.masked.frames import Frame, MaskedVocabulary, Query, TokenisedText
from predictions.engine.masked.network import MaskedNetwork
from predictions.engine.units import filled, units_of
from predictions.engine.values import (
    MOST_MASKS,
    Gap,
    Guess,
    ModelKind,
    Outcome,
    ScoredSentence,
    SentenceToScore,
    Unit,
    WordsForGap,
)
from predictions.engine.vocabulary import Pieces
from predictions.sources.interface import CANDIDATES, LanguageModel, WordInGap, WordsInGap


class AtMask(NamedTuple):
    """What is kept of the row at a single mask."""

    choices: list[Choice]
    entropy: float
    target_rank: int | None
    # Of the hidden word, if it is one piece.
    log_probability: float | None


class MaskedModel(LanguageModel):
    kind = ModelKind.MASKED
    vocabulary: MaskedVocabulary

    def __init__(self, name: str, revision: str, stock: Any, vocabulary: MaskedVocabulary) -> None:
        super().__init__(name, revision, stock.get_input_embeddings(), token_limit(stock))
        self.vocabulary = vocabulary
        self.network = MaskedNetwork(stock)
        limit = self.limit
        # A text is asked for once for each of its words.
        self._tokenised = lru_cache(maxsize=16)(lambda text: TokenisedText(text, vocabulary, limit))

    def frame(self, gap: Gap) -> Frame:
        return self._tokenised(gap.text).around(gap.start, gap.end)

    def _predict(self, gaps: Sequence[Gap], whole_words: bool, surprisal: bool) -> list[Outcome]:
        frames = [self.frame(gap) for gap in gaps]
        unordered = {
            index: self._at_mask(row, frames[index], whole_words)
            for index, row in self.network.read([frame.query() for frame in frames])
        }
        at_masks = [unordered[index] for index in range(len(frames))]
        choices = [at_mask.choices for at_mask in at_masks]
        if whole_words:
            choices = beam.whole_words(self.network, self.vocabulary, frames, choices, CANDIDATES)
        own = self._own_log_probabilities(frames, at_masks) if surprisal else [None] * len(gaps)
        with_unknown_tokens = self._with_unknown_tokens(gaps)
        outcomes = []
        for index, (gap, frame) in enumerate(zip(gaps, frames, strict=True)):
            most_masks = MOST_MASKS if whole_words else 1
            log_probability = own[index]
            if log_probability is not None:
                most_masks = max(most_masks, len(frame.hidden))
            outcome = Outcome(
                guesses=self._guesses(frame, choices[index]),
                pieces=len(frame.hidden),
                entropy=at_masks[index].entropy,
                surprisal=None if log_probability is None else bits(log_probability),
                target_rank=at_masks[index].target_rank,
                is_windowed=frame.is_cut(most_masks),
                spelling=self.vocabulary.spelling(gap.word),
                is_unknown_word=not self.vocabulary.is_known(frame.hidden),
                has_unknown_token=gap in with_unknown_tokens,
            )
            outcomes.append(outcome)
        return outcomes

    def _at_mask(self, row: Tensor, frame: Frame, whole_words: bool) -> AtMask:
        if whole_words:
            words = beam.allowed(row, self.vocabulary, frame, known=0, width=1)
            # Twice as many, since `▁acqua` and `acqua` may both fit and count as one.
            choices = likeliest(words, 2 * CANDIDATES)
        else:
            choices = likeliest(row, CANDIDATES)
        if len(frame.hidden) > 1 or not self._can_score(frame):
            return AtMask(choices, entropy(row), None, None)
        own = row[frame.hidden[0]].item()
        return AtMask(choices, entropy(row), rank(row, own), own)

    def _own_log_probabilities(
        self, frames: list[Frame], at_masks: list[AtMask]
    ) -> Sequence[float | None]:
        """Only a word of several pieces needs more passes than its single mask."""
        found = [at_mask.log_probability for at_mask in at_masks]
        longer = [index for index, frame in enumerate(frames) if len(frame.hidden) > 1]
        values = self._log_probabilities([frames[index] for index in longer])
        for index, value in zip(longer, values, strict=True):
            found[index] = value
        return found

    def _guesses(self, frame: Frame, choices: list[Choice]) -> list[Guess]:
        vocabulary = self.vocabulary
        cosines = self._raw_cosines(frame.hidden, [choice.pieces for choice in choices])
        return [
            Guess(
                text=vocabulary.text(pieces),
                probability=math.exp(log_probability),
                cosine=cosine,
                is_fragment=frame.expects_word_start and not vocabulary.starts_word(pieces[0]),
                is_word=vocabulary.is_word(pieces),
            )
            for (log_probability, pieces), cosine in zip(choices, cosines, strict=True)
        ]

    def _can_score(self, frame: Frame) -> bool:
        return self.vocabulary.is_known(frame.hidden) and len(frame.hidden) <= frame.room

    def _log_probabilities(self, frames: Sequence[Frame]) -> list[float | None]:
        """Of each hidden word: a pass for each piece, with those before it shown."""
        # Words of one length in one gap share their first pass.
        wanted: dict[Query, list[tuple[int, int]]] = defaultdict(list)
        for index, frame in enumerate(frames):
            if self._can_score(frame):
                for known, piece in enumerate(frame.hidden):
                    query = frame.query(frame.hidden[:known], len(frame.hidden))
                    wanted[query].append((index, piece))
        queries = list(wanted)
        of_pieces: list[list[float]] = [[] for _ in frames]
        for number, row in self.network.read(queries):
            for index, piece in wanted[queries[number]]:
                of_pieces[index].append(row[piece].item())
        return [math.fsum(values) if values else None for values in of_pieces]

    def _score_sentences(
        self, sentences: Sequence[SentenceToScore], plain: bool
    ) -> list[ScoredSentence]:
        framed = [list(self._unit_frames(sentence)) for sentence in sentences]
        values = iter(self._log_probabilities([frame for units in framed for _, frame in units]))
        scored = []
        for units_and_frames in framed:
            units, is_whole, is_windowed = [], True, False
            for unit, frame in units_and_frames:
                value = next(values)
                units.append(replace(unit, surprisal=None if value is None else bits(value)))
                if frame.hidden and value is None:
                    is_whole = False
                if frame.is_cut(len(frame.hidden)):
                    is_windowed = True
            total = math.fsum(unit.surprisal or 0.0 for unit in units)
            scored.append(ScoredSentence(units, total if is_whole else None, is_windowed))
        return scored

    def _unit_frames(self, sentence: SentenceToScore) -> Iterator[tuple[Unit, Frame]]:
        """A piece that two units share counts in the first, unless `around` cuts it for each."""
        tokenised = self._tokenised(sentence.text)
        taken = 0
        for unit in units_of(sentence):
            places = tokenised.places(unit.start, unit.end)
            if is_unspaced(sentence.text[unit.start : unit.end]):
                yield unit, tokenised.around(unit.start, unit.end)
            else:
                yield unit, tokenised.frame(range(max(taken, places.start), places.stop))
            taken = places.stop

    def _score_words(self, lists: Sequence[WordsForGap], plain: bool) -> list[WordsInGap]:
        own_frames = [self.frame(each.gap) for each in lists]
        frames = [[self.frame(filled(each.gap, word)) for word in each.words] for each in lists]
        flat = iter(self._log_probabilities([frame for some in frames for frame in some]))
        values = [[next(flat) for _ in some] for some in frames]
        found = {}
        for index, row in self.network.read([frame.query() for frame in own_frames]):
            pieces = [frame.hidden for frame in frames[index]]
            words = [
                word.ranked(row) if len(word.pieces) == 1 else word
                for word in map(WordInGap, pieces, values[index])
            ]
            found[index] = WordsInGap(own_frames[index].hidden, words)
        return [found[index] for index in range(len(lists))]

    def _pieces_in_gap(self, gap: Gap, words: Sequence[str]) -> list[Pieces]:
        return [self.frame(filled(gap, word)).hidden for word in words]

    def _context_vectors(self, words: Sequence[tuple[Gap, str]]) -> list[Tensor | None]:
        frames = [self.frame(filled(gap, word)) for gap, word in words]
        readable = [frame for frame in frames if self._can_score(frame)]
        queries = [frame.unmasked() for frame in readable]
        means = iter(self.network.mean_states(queries, [len(frame.hidden) for frame in readable]))
        return [next(means) if self._can_score(frame) else None for frame in frames]
