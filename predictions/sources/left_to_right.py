"""A left-to-right model, such as GPT-2, as a source."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from predictions.engine.checkpoints import token_limit
from predictions.engine.distributions import Choice, bits, entropy, rank
from predictions.engine.left_to_right import search, tree_decoder
from predictions.engine.left_to_right.network import AnyDecoder, LeftToRightNetwork, in_order
from predictions.engine.left_to_right.scoring import Scorer, rounds
from predictions.engine.left_to_right.stretches import Slot, Stretch, stretch
from predictions.engine.left_to_right.vocabulary import LeftToRightVocabulary
from predictions.engine.units import end_of_previous, units_of
from predictions.engine.values import (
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
from studies.errors import Refusal

# Some models take over 100,000 tokens, and memory and time for each would grow with the text.
LONGEST_WINDOW = 8192
# About how many pieces a gap's search has the model read.
PIECES_A_SEARCH = 12


def _network(name: str, stock: Any) -> LeftToRightNetwork:
    if tree_decoder.suits(stock.config):
        return tree_decoder.TreeDecoder(stock)
    network = AnyDecoder(stock)
    if network.looks_ahead():
        raise Refusal(
            f"“{name}” sees the words after the one that it predicts, yet has no mask, so its "
            "probabilities would be wrong. Choose another model."
        )
    return network


class LeftToRightModel(LanguageModel):
    kind = ModelKind.LEFT_TO_RIGHT
    vocabulary: LeftToRightVocabulary

    def __init__(
        self, name: str, revision: str, stock: Any, vocabulary: LeftToRightVocabulary
    ) -> None:
        limit = min(token_limit(stock), LONGEST_WINDOW)
        super().__init__(name, revision, stock.get_input_embeddings(), limit)
        self.vocabulary = vocabulary
        self.network = _network(name, stock)

    def _scorer(self, plain: bool = False) -> Scorer:
        return Scorer(self.network, self.vocabulary, self.limit, plain=plain)

    @cached_property
    def _piece_classes(self) -> search.PieceClasses:
        return search.PieceClasses(self.vocabulary)

    def _predict(self, gaps: Sequence[Gap], whole_words: bool, surprisal: bool) -> list[Outcome]:
        window = self._scorer().window
        slots = [Slot(gap, self.vocabulary, window) for gap in gaps]
        contexts = [slot.context() for slot in slots]
        with_unknown_tokens = self._with_unknown_tokens(gaps)
        found: dict[int, Outcome] = {}
        for indices in rounds(self.network, contexts, in_order(contexts), PIECES_A_SEARCH):
            outcomes = self._predict_round([slots[index] for index in indices], surprisal)
            for index, outcome in zip(indices, outcomes, strict=True):
                has_unknown_token = gaps[index] in with_unknown_tokens
                found[index] = replace(outcome, has_unknown_token=has_unknown_token)
        return [found[index] for index in range(len(gaps))]

    def _predict_round(self, slots: list[Slot], surprisal: bool) -> list[Outcome]:
        targets = [slot.holding(slot.gap.word) for slot in slots]
        searches = [search.Search(slot, self._piece_classes, CANDIDATES) for slot in slots]
        entropies, ranks = {}, {}
        for index, row in self.network.read([slot.context() for slot in slots]):
            row = search.first_row(slots[index], row)
            searches[index].start(row)
            entropies[index] = entropy(row)
            if self._is_one_piece(targets[index], slots[index]):
                ranks[index] = rank(row, row[targets[index].pieces()[0]].item())
        search.finish(self.network, searches)
        own = self._scorer().in_one_round(targets) if surprisal else []
        outcomes = []
        for index, (slot, target) in enumerate(zip(slots, targets, strict=True)):
            is_known = self.vocabulary.is_known(target.pieces())
            outcome = Outcome(
                guesses=self._guesses(target.pieces(), searches[index].words),
                pieces=len(target.pieces()),
                entropy=entropies[index],
                surprisal=bits(own[index][0]) if surprisal and is_known else None,
                target_rank=ranks.get(index),
                is_windowed=slot.is_windowed(target),
                spelling=self.vocabulary.spelling(slot.gap.word),
                is_unknown_word=not is_known,
            )
            outcomes.append(outcome)
        return outcomes

    def _is_one_piece(self, word: Stretch, slot: Slot) -> bool:
        """And one that comes straight after the slot's context, with no other unit in it."""
        start, end = word.boundaries
        is_alone = word.ids[: start.pieces_before] == slot.before.ids and not end.inside
        return is_alone and len(word.pieces()) == 1 and self.vocabulary.is_known(word.pieces())

    def _guesses(self, hidden: Pieces, words: list[Choice]) -> list[Guess]:
        cosines = self._raw_cosines(hidden, [word.pieces for word in words])
        return [
            Guess(self.vocabulary.text(word.pieces), math.exp(word.log_probability), cosine)
            for word, cosine in zip(words, cosines, strict=True)
        ]

    def _score_sentences(
        self, sentences: Sequence[SentenceToScore], plain: bool
    ) -> list[ScoredSentence]:
        scorer = self._scorer(plain)
        units = [units_of(sentence) for sentence in sentences]
        stretches = list(map(self._stretch_of, sentences, units))
        scored = []
        for index, values in enumerate(scorer.log_probabilities(stretches)):
            whole = stretches[index]
            surprisals = [
                bits(value) if scorer.can_score(whole, unit) else None
                for unit, value in enumerate(values)
            ]
            is_known = all(self.vocabulary.is_known(whole.pieces(n)) for n in range(len(values)))
            sentence = ScoredSentence(
                units=[
                    Unit(unit.start, unit.end, unit.is_word, surprisal)
                    for unit, surprisal in zip(units[index], surprisals, strict=True)
                ],
                surprisal=bits(math.fsum(values)) if is_known else None,
                is_windowed=scorer.window.start(whole.boundaries[-1].pieces_before) > 0,
            )
            scored.append(sentence)
        return scored

    def _stretch_of(self, sentence: SentenceToScore, units: list[Unit]) -> Stretch:
        offsets = [end_of_previous(sentence.text, sentence.start), *(unit.end for unit in units)]
        return stretch(self.vocabulary, self.vocabulary.tokenised(sentence.text), offsets)

    def _score_words(self, lists: Sequence[WordsForGap], plain: bool) -> list[WordsInGap]:
        scorer = self._scorer(plain)
        slots = [Slot(each.gap, self.vocabulary, scorer.window) for each in lists]
        contexts = [slot.context() for slot in slots]
        # About a piece and a half for each word.
        pieces_a_list = math.ceil(1.5 * sum(len(each.words) for each in lists) / len(lists))
        found: dict[int, WordsInGap] = {}
        for indices in rounds(self.network, contexts, in_order(contexts), pieces_a_list):
            some = [(slots[index], lists[index].words) for index in indices]
            found.update(zip(indices, self._score_round(scorer, some), strict=True))
        return [found[index] for index in range(len(lists))]

    def _score_round(
        self, scorer: Scorer, lists: list[tuple[Slot, Sequence[str]]]
    ) -> list[WordsInGap]:
        slots = [slot for slot, _ in lists]
        written = [[slot.ending_in(word) for word in words] for slot, words in lists]
        values = iter(scorer.in_one_round([word for words in written for word in words]))
        answers = []
        for slot, stretches in zip(slots, written, strict=True):
            answer = WordsInGap(slot.holding(slot.gap.word).pieces(), [])
            for word in stretches:
                [value] = next(values)
                log_probability = value if scorer.can_score(word) else None
                answer.words.append(WordInGap(word.pieces(), log_probability))
            answers.append(answer)
        # With no start token, a gap at the start of a text has nothing to be predicted from.
        predicted = [index for index, slot in enumerate(slots) if slot.context()]
        for number, row in self.network.read([slots[index].context() for index in predicted]):
            index = predicted[number]
            slot, words = slots[index], answers[index].words
            at_gap = row if scorer.plain else search.first_row(slot, row)
            for place, word in enumerate(written[index]):
                if self._is_one_piece(word, slot):
                    words[place] = words[place].ranked(at_gap)
        return answers

    def _pieces_in_gap(self, gap: Gap, words: Sequence[str]) -> list[Pieces]:
        slot = Slot(gap, self.vocabulary, self._scorer().window)
        return [slot.holding(word).pieces() for word in words]

    def _context_vectors(self, words: Sequence[tuple[Gap, str]]) -> list[Tensor | None]:
        window = self._scorer().window
        gaps = dict.fromkeys(gap for gap, _ in words)
        slots = {gap: Slot(gap, self.vocabulary, window) for gap in gaps}
        owners, queries = [], []
        for index, (gap, word) in enumerate(words):
            written = slots[gap].holding(word)
            if self.vocabulary.is_known(written.pieces()):
                start, end = written.boundaries
                # A piece's own state is the one from which the next piece is predicted.
                counts = range(start.pieces_before + 1, end.touched + 1)
                for query in window.queries(written.ids, counts):
                    owners.append(index)
                    queries.append(query)
        states: list[list[Tensor]] = [[] for _ in words]
        for index, rows in zip(owners, self.network.states(queries), strict=True):
            states[index].append(rows)
        return [torch.cat(rows).mean(0) if rows else None for rows in states]
