"""Lists the random effects that the rows can tell apart."""

from dataclasses import dataclass, replace

import numpy as np

from annotation.statistics.jackknife import FEWEST_PAIRS, Integers
from reports.statistics.mixed import names
from reports.statistics.mixed.fixed_effects import INTERCEPT, Predictor
from reports.statistics.mixed.results import Dropped, Reason, Term, TermRole
from reports.statistics.mixed.rows import Rows, count_groups
from reports.statistics.mixed.specification import Model

FEWEST_ITEMS = FEWEST_PAIRS


@dataclass(frozen=True, eq=False)
class RandomEffect:
    term: Term
    group_name: str
    groups: Integers
    # None for an intercept.
    slope: Predictor | None = None

    @property
    def name(self) -> str:
        return f"{self.group_name}.{self.slope.name if self.slope else INTERCEPT}"

    @property
    def formula(self) -> str:
        if self.slope is None:
            return f"(1 | {self.group_name})"
        return f"(0 + {self.slope.name} | {self.group_name})"

    @property
    def weight_of_a_group(self) -> float:
        """How many rows' worth of evidence the average group has about its own effect."""
        weight = len(self.groups) if self.slope is None else np.sum(self.slope.values**2)
        return float(weight / count_groups(self.groups))


def choose_random_effects(
    rows: Rows, model: Model, predictors: list[Predictor]
) -> tuple[list[RandomEffect], list[Dropped]]:
    kept: list[RandomEffect] = []
    dropped = []
    for effect in [*_intercepts(rows, model), *_slopes(rows, predictors)]:
        if effect.slope is None:
            reason = _objection_to_intercept(effect, kept)
        else:
            reason = _objection_to_slope(effect.slope, rows, model)
        if reason:
            dropped.append(Dropped(effect.term, reason))
        else:
            kept.append(effect)
    return kept, dropped


def _intercepts(rows: Rows, model: Model) -> list[RandomEffect]:
    effects = [RandomEffect(Term(TermRole.ITEM_INTERCEPT, model.item), names.ITEM, rows.item)]
    if model.word is not None:
        term = Term(TermRole.WORD_INTERCEPT, (model.word,))
        effects.append(RandomEffect(term, names.WORD, rows.groups(*model.item, model.word)))
    if model.annotator is not None:
        term = Term(TermRole.ANNOTATOR_INTERCEPT, (model.annotator,))
        effects.append(RandomEffect(term, names.ANNOTATOR, rows.groups(model.annotator)))
    return effects


def _slopes(rows: Rows, predictors: list[Predictor]) -> list[RandomEffect]:
    return [
        RandomEffect(replace(each.term, role=TermRole.ITEM_SLOPE), names.ITEM, rows.item, each)
        for each in predictors
        if each.term.role in (TermRole.MAIN_EFFECT, TermRole.INTERACTION)
    ]


def _objection_to_intercept(effect: RandomEffect, kept: list[RandomEffect]) -> Reason | None:
    if count_groups(effect.groups) < 2:
        return Reason.TOO_FEW_LEVELS
    if count_groups(effect.groups) == len(effect.groups):
        return Reason.NO_REPEATS
    # Groups are numbered in order of appearance, so the same grouping has the same numbers.
    if any(np.array_equal(effect.groups, other.groups) for other in kept):
        return Reason.COLLINEAR
    return None


def _objection_to_slope(slope: Predictor, rows: Rows, model: Model) -> Reason | None:
    if rows.items_varying_in(slope.values) < FEWEST_ITEMS:
        return Reason.TOO_FEW_LEVELS
    # In a crossed design, the other factors' levels repeat each level of a main effect.
    levels_in_items = rows.groups(*model.item, *slope.term.columns)
    if count_groups(levels_in_items) == len(levels_in_items):
        return Reason.NO_REPEATS
    return None
