"""The score that candidates earn by chance: dealt at random to other targets of their category.

Nobody can grade such candidates, so they get suggested steps, and are compared with the suggested
scores of the same targets.
"""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean

import pandas as pd

from annotation.scale import Scale
from annotation.suggestions import comparing
from annotation.suggestions.relations import AnalysedWord, Relations
from annotation.table_1 import PaperStep
from corpora.text import fold
from reports.analysis.cells import compare
from reports.analysis.sample import Sample
from reports.terms import ALL
from semantics.science.analysis import WordAnalysis

# Each takes some milliseconds in the wordnet. This many give an interval of about ±0.02.
MOST_TARGETS = 300
# Each target is dealt several hands, so that no one deal decides.
DEALS = 8
MISSES = "misses"
SUGGESTION_COLUMNS = ["target", "word", "lemma", "category", "morphology"]


@dataclass(frozen=True)
class DealtCandidate:
    """A candidate that is a word, as it was analysed at its own target."""

    rank: int
    word: str
    analysis: WordAnalysis


@dataclass
class Holder:
    """A target, with its hand of candidates."""

    item: int
    word: str
    analysis: WordAnalysis
    hand: list[DealtCandidate] = field(default_factory=list)


def chosen_targets(sample: Sample, seed: int) -> pd.DataFrame:
    """The counted targets, or in a large study some of them at random."""
    counted = sample.counted
    places = random.Random(seed).sample(range(len(counted)), min(len(counted), MOST_TARGETS))
    return counted.iloc[sorted(places)]


def scores(
    sample: Sample, suggestions: pd.DataFrame, relations: Relations, seed: int
) -> pd.DataFrame:
    """By target: `score` as suggested, and `other_score` by chance. Empty if any is unsuggested.

    `suggestions` are those of the chosen targets, and `relations` is what they were made with.
    """
    holders = {} if suggestions.empty else _holders(sample, suggestions, seed)
    scale = sample.results.scale
    by_category = defaultdict(list)
    for target, holder in holders.items():
        by_category[holder.analysis.category_name].append((target, holder))

    dealer, rows = random.Random(seed), {}
    for alike in by_category.values():
        donors = [holder for _, holder in alike]
        if len({holder.item for holder in donors}) < 2:
            continue
        for target, holder in alike:
            hands = (_hand_of_another_item(holder, donors, dealer) for _ in range(DEALS))
            by_chance = fmean(_best(scale, _graded(holder, hand, relations)) for hand in hands)
            # Its stored steps may be those of an earlier release's rules, which would not compare.
            own = _graded(holder, holder.hand, relations)
            is_hit = any(step == PaperStep.IDENTICAL for step, _ in own)
            rows[target] = _best(scale, own), by_chance, is_hit
    columns = ["score", "other_score", "hit"]
    table = pd.DataFrame(list(rows.values()), list(rows), columns, float)
    return sample.counted[["item", "cluster", "domain"]].join(table, how="inner")


def table(dealt: pd.DataFrame) -> pd.DataFrame:
    """Suggested scores less chance, for misses and for all targets, overall and by domain."""
    parts = []
    for name, points in {MISSES: dealt[dealt.hit == 0], ALL: dealt}.items():
        overall = compare(points, [], ["score"], own_less_other=True).assign(domain=ALL)
        by_domain = compare(points, ["domain"], ["score"], own_less_other=True)
        parts += [overall.assign(targets=name), by_domain.assign(targets=name)]
    rows = pd.concat(parts, ignore_index=True)
    return rows.assign(suggested=rows.own, chance=rows.other)


def _holders(sample: Sample, suggestions: pd.DataFrame, seed: int) -> dict[int, Holder]:
    targets = chosen_targets(sample, seed)
    holders = {
        row.Index: Holder(
            row.item, fold(row.word), WordAnalysis(fold(row.lemma), row.category, row.morphology)
        )
        for row in targets[["item", "word", "lemma", "category", "morphology"]].itertuples()
    }
    suggested = {
        (target, word): WordAnalysis(lemma, category, morphology)
        for target, word, lemma, category, morphology in suggestions.to_numpy(object)
    }
    candidates = sample.results.candidates[["target", "rank", "word", "kind"]]
    for target, rank, word, kind in candidates[candidates.target.isin(holders)].to_numpy(object):
        holder = holders[target]
        if kind == "identical":
            holder.hand.append(DealtCandidate(rank, holder.word, holder.analysis))
        elif kind == "word":
            if (target, word) not in suggested:
                # The targets that need no suggestion would be a biased sample.
                return {}
            holder.hand.append(DealtCandidate(rank, word, suggested[target, word]))
    return holders


def _hand_of_another_item(
    holder: Holder, donors: list[Holder], dealer: random.Random
) -> list[DealtCandidate]:
    """An item's other variants have the same word, whose candidates would be no accident."""
    while (donor := dealer.choice(donors)).item == holder.item:
        pass
    return donor.hand


def _graded(
    holder: Holder, hand: list[DealtCandidate], relations: Relations
) -> list[tuple[int, int]]:
    """The step and rank of each candidate."""
    graded = []
    for dealt in hand:
        if dealt.word == holder.word:
            step = PaperStep.IDENTICAL
        else:
            target = AnalysedWord(holder.word, holder.analysis)
            candidate = AnalysedWord(dealt.word, dealt.analysis)
            step = comparing.compare(target, candidate, relations).step
        graded.append((int(step), dealt.rank))
    return graded


def _best(scale: Scale, graded: list[tuple[int, int]]) -> float:
    """The score of candidates with these steps and ranks. With none, all were fragments."""
    values = (scale.value(step, rank) for step, rank in graded)
    return max(values, default=scale.value(PaperStep.NO_WORD, 1))
