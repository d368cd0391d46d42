"""Predictions and surprisal in their sentences, as pages and the API show them."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from corpora.models import Item, Sentence, Target
from corpora.sentence_drafts import Region
from corpora.text import segments, straighten
from predictions import stored_surprisal
from predictions.engine.values import Guess, Outcome, Unit
from predictions.models import Candidate, Prediction, Run, SentenceScore, Trial
from predictions.storing import unsaved
from predictions.surprisal.scores import Place, Score

# Where each shade ends, from the most predictable. Words beyond the last have the palest.
BITS = (2, 5, 10, 15)
RANKS = (1, 5, 50, 500)


@dataclass(frozen=True)
class ShownWord:
    """A target, a scored unit, or both. A target has no prediction until a worker reaches it."""

    start: int
    end: int
    prediction: Prediction | None = None
    candidates: Sequence[Candidate] = ()
    unit: Unit | None = None

    @property
    def surprisal(self) -> float | None:
        if self.prediction and self.prediction.surprisal is not None:
            return self.prediction.surprisal
        return self.unit.surprisal if self.unit else None

    @property
    def shade(self) -> int:
        """By surprisal where there is one, or else by rank."""
        if self.surprisal is not None:
            return bisect_left(BITS, self.surprisal)
        rank = self.prediction and (self.prediction.hit_rank or self.prediction.target_rank)
        return bisect_left(RANKS, rank) if rank else len(RANKS)


@dataclass(frozen=True)
class Summary:
    """A scored sentence, with its regions' totals and its supplied word."""

    sentence: Sentence
    score: Score
    place: Place | None

    @property
    def regions(self) -> list[dict[str, Any]]:
        regions = (Region(*region) for region in self.sentence.regions)
        return [each._asdict() | {"surprisal": self.score.of_region(each)} for each in regions]

    @property
    def supplied(self) -> dict[str, Any] | None:
        if not (word := self.score.supplied):
            return None
        return word._asdict() | {
            "text": self.sentence.text[word.start : word.end],
            "probability": word.probability,
            "rank_in_list": self.place and self.place.rank,
        }


class ShownSentence(NamedTuple):
    sentence: Sentence
    parts: list[tuple[str, ShownWord | None]]
    summary: Summary | None


def legend(*, surprisal: bool) -> list[str]:
    ends = BITS if surprisal else RANKS
    return [*(f"up to {end}" for end in ends), "more"]


def summaries(run: Run, rows: Sequence[SentenceScore]) -> list[Summary]:
    places = stored_surprisal.places(run, {row.gap_key for row in rows if row.gap_key})
    return [Summary(row.sentence, row.score, places.get(row.sentence_id)) for row in rows]


def _words(run: Run, targets: Sequence[Target]) -> list[ShownWord]:
    found = run.predictions.filter(target__in=targets)
    predictions = {prediction.target_id: prediction for prediction in found}
    candidates = defaultdict(list)
    for candidate in Candidate.objects.filter(prediction__in=predictions.values()).order_by("rank"):
        candidates[candidate.prediction_id].append(candidate)
    return [
        ShownWord(t.start, t.end, made, candidates[made.pk])
        if (made := predictions.get(t.pk))
        else ShownWord(t.start, t.end)
        for t in targets
    ]


def _with_units(targets: list[ShownWord], units: list[Unit]) -> list[ShownWord]:
    by_span = {(unit.start, unit.end): unit for unit in units}
    words = [replace(word, unit=by_span.get((word.start, word.end))) for word in targets]
    for unit in units:
        if not any(word.start < unit.end and unit.start < word.end for word in targets):
            words.append(ShownWord(unit.start, unit.end, unit=unit))
    return words


def side_by_side(run: Run, items: Sequence[Item]) -> list[tuple[Item, list[ShownSentence]]]:
    """Each item with its sentences, in the order of the set's variants."""
    sentences = list(Sentence.objects.filter(item__in=items, retired_at=None))
    current = Target.objects.current().filter(sentence__in=sentences)
    targets = list(current) if run.has_candidates else []
    words = defaultdict(list)
    for target, word in zip(targets, _words(run, targets), strict=True):
        words[target.sentence_id].append(word)
    scores = run.scores.filter(sentence__in=sentences).select_related("sentence")
    scored = summaries(run, list(scores)) if run.every_word else []
    summary_of = {each.sentence.pk: each for each in scored}
    shown: dict[int, dict[str, ShownSentence]] = defaultdict(dict)
    for sentence in sentences:
        summary = summary_of.get(sentence.pk)
        units = summary.score.units if summary else []
        parts = segments(sentence.text, _with_units(words[sentence.pk], units))
        shown[sentence.item_id][sentence.variant] = ShownSentence(sentence, parts, summary)
    design = run.sentence_set.design
    return [(item, list(design.in_order(shown[item.pk]).values())) for item in items]


def trial_words(trial: Trial) -> list[ShownWord]:
    language = trial.member.study.language
    words = []
    for start, end, fields in trial.outcomes:
        outcome = Outcome(**fields | {"guesses": [Guess(**guess) for guess in fields["guesses"]]})
        words.append(ShownWord(start, end, *unsaved(trial.text[start:end], outcome, language)))
    return words


def tried_words(trial: Trial) -> list[dict[str, Any]]:
    """The supplied words, likeliest first, each with its place among the gap's candidates."""
    at_gap = (word for word in trial_words(trial) if [word.start, word.end] == trial.gap)
    candidates = [candidate for word in at_gap for candidate in word.candidates]
    # Two pieces can be written alike, and the likelier one's rank counts.
    ranks = {candidate.display: candidate.rank for candidate in reversed(candidates)}
    words = [
        word | {"candidate_rank": ranks.get(straighten(word["text"]))}
        for word in trial.supplied_outcomes
    ]
    return sorted(words, key=lambda word: word["rank_in_list"] or math.inf)
