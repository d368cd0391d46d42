"""Codes the fixed effects, and keeps those that the rows can estimate."""

from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import optimize

from annotation.statistics.jackknife import Floats
from reports.statistics.estimates import TINY
from reports.statistics.mixed.names import LOG_FREQUENCY, Names
from reports.statistics.mixed.results import (
    Dropped,
    Indicator,
    LevelContrast,
    Reason,
    Term,
    TermRole,
)
from reports.statistics.mixed.rows import Rows
from reports.statistics.mixed.specification import Factor, Family, Model

INTERCEPT = "(Intercept)"
MOST_DOMAINS = 30


@dataclass(frozen=True)
class Predictor:
    """A column of the design matrix."""

    term: Term
    name: str
    values: Floats
    is_between_items: bool


@dataclass
class FixedEffects:
    predictors: list[Predictor] = field(default_factory=list)
    indicators: list[Indicator] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)


def design_matrix(predictors: list[Predictor]) -> Floats:
    return np.column_stack([predictor.values for predictor in predictors])


def item_freedom(rows: Rows, predictors: list[Predictor]) -> int:
    """Items, less the predictors that never vary within one. The intercept is such a one."""
    return rows.items - sum(predictor.is_between_items for predictor in predictors)


def choose_fixed_effects(rows: Rows, model: Model, names: Names) -> FixedEffects:
    """Terms come in order of interest, so that of two that say the same the first is kept."""
    chooser = _Chooser(rows, model, names)
    main_effects = {factor.column: chooser.add_main_effect(factor) for factor in model.factors}
    for size in range(2, len(main_effects) + 1):
        for columns in combinations(main_effects, size):
            chooser.add_interaction(columns, [main_effects[column] for column in columns])
    if model.log_frequency is not None:
        chooser.add_log_frequency(model.log_frequency)
    if model.domain is not None:
        chooser.add_domain(model.domain)
    return chooser.chosen


class _Chooser:
    def __init__(self, rows: Rows, model: Model, names: Names) -> None:
        self.rows, self.model, self.names = rows, model, names
        intercept = self._predictor(Term(TermRole.INTERCEPT), INTERCEPT, np.ones(len(rows.outcome)))
        self.chosen = FixedEffects([intercept])
        self.extreme_rows = _extreme_rows(rows, model)

    def add_main_effect(self, factor: Factor) -> list[Predictor]:
        present = set(self.rows.text(factor.column).unique())
        levels = [level for level in factor.levels if level in present]
        return self._add_levels(TermRole.MAIN_EFFECT, factor.column, levels)

    def add_interaction(self, columns: tuple[str, ...], mains: list[list[Predictor]]) -> None:
        whole = Term(TermRole.INTERACTION, columns)
        if not all(mains):
            self.chosen.dropped.append(Dropped(whole, Reason.MAIN_EFFECT_DROPPED))
            return
        predictors = []
        for parts in product(*mains):
            contrasts = tuple(part.term.contrasts[0] for part in parts)
            name = ":".join(part.name for part in parts)
            values = np.prod([part.values for part in parts], axis=0)
            predictors.append(self._predictor(Term(whole.role, columns, contrasts), name, values))
        self._add(whole, predictors)

    def add_log_frequency(self, column: str) -> None:
        term, values = Term(TermRole.LOG_FREQUENCY, (column,)), self.rows.log_frequency
        if values is None:
            self.chosen.dropped.append(Dropped(term, Reason.MOSTLY_MISSING))
        elif np.ptp(values) < TINY:
            self.chosen.dropped.append(Dropped(term, Reason.NO_VARIANCE))
        else:
            self._add(term, [self._predictor(term, LOG_FREQUENCY, values - values.mean())])

    def add_domain(self, column: str) -> None:
        """The domain with the most rows is the reference, since it is the best known."""
        sizes = self.rows.text(column).value_counts()
        levels = sorted(sizes.index, key=lambda level: (-sizes[level], level))
        if len(levels) > MOST_DOMAINS:
            term = Term(TermRole.DOMAIN, (column,))
            self.chosen.dropped.append(Dropped(term, Reason.TOO_MANY_LEVELS))
        else:
            self._add_levels(TermRole.DOMAIN, column, levels)

    def _add_levels(self, role: TermRole, column: str, levels: list[str]) -> list[Predictor]:
        """Each level less the first. Returns the predictors, or none if they were dropped.

        Each sums to zero over the levels (simple coding), so a main effect is the mean over the
        other factors' levels, and the intercept is the grand mean.
        """
        whole = Term(role, (column,))
        if len(levels) < 2:
            self.chosen.dropped.append(Dropped(whole, Reason.TOO_FEW_LEVELS))
            return []
        text, centre = self.rows.text(column), 1 / len(levels)
        indicators, predictors = [], []
        for level in levels[1:]:
            contrast = LevelContrast(column, level, reference=levels[0])
            name = self.names.new(f"{column} {level}")
            values = (text == level).to_numpy(float) - centre
            indicators.append(Indicator(name, contrast, centre))
            predictors.append(self._predictor(Term(role, (column,), (contrast,)), name, values))
        if not self._add(whole, predictors):
            return []
        self.chosen.indicators += indicators
        return predictors

    def _add(self, whole: Term, predictors: list[Predictor]) -> bool:
        """All or none: without its own predictor, a level would be merged with the reference."""
        if reason := self._objection_to([*self.chosen.predictors, *predictors]):
            self.chosen.dropped.append(Dropped(whole, reason))
            return False
        self.chosen.predictors += predictors
        return True

    def _objection_to(self, predictors: list[Predictor]) -> Reason | None:
        matrix = np.column_stack([each.values[self.extreme_rows] for each in predictors])
        if np.linalg.matrix_rank(matrix, rtol=1e-7) < len(predictors):
            return Reason.COLLINEAR
        if item_freedom(self.rows, predictors) < 1 or len(predictors) >= len(self.rows.outcome):
            return Reason.TOO_MANY_LEVELS
        is_logistic = self.model.family is Family.LOGISTIC
        if is_logistic and _is_separated(matrix, self.rows.outcome[self.extreme_rows]):
            return Reason.SEPARATION
        return None

    def _predictor(self, term: Term, name: str, values: Floats) -> Predictor:
        return Predictor(term, name, values, self.rows.items_varying_in(values) == 0)


def _extreme_rows(rows: Rows, model: Model) -> list[int]:
    """The rarest and the commonest word of each variant and domain, for hits and misses apart.

    Every other row lies between two of these, so they alone decide collinearity and separation.
    """
    columns = [factor.column for factor in model.factors]
    if model.domain is not None:
        columns.append(model.domain)
    if model.family is Family.LOGISTIC:
        columns.append(model.outcome)
    frequency = np.zeros(len(rows.outcome)) if rows.log_frequency is None else rows.log_frequency
    cells = pd.Series(frequency).groupby(rows.groups(*columns))
    return [*cells.idxmin(), *cells.idxmax()]


def _is_separated(matrix: Floats, outcome: Floats) -> bool:
    """Whether some coefficients put no row on the wrong side of zero, and some on the right."""
    towards_outcome = matrix * np.where(outcome == 1, 1, -1)[:, None]
    best = optimize.linprog(
        -towards_outcome.sum(axis=0),
        A_ub=-towards_outcome,
        b_ub=np.zeros(len(outcome)),
        bounds=(-1, 1),
    )
    return bool(-best.fun > 1e-6)
