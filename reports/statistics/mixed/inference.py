"""Intervals and tests by Student's t, made to hold their level in a study with few items.

`benchmarks/bench_mixed.py` measures how often they reject a true null.
"""

import math
from dataclasses import dataclass

from scipy import special

from annotation.statistics.jackknife import margin
from reports.statistics.mixed.fixed_effects import Predictor, item_freedom
from reports.statistics.mixed.results import Coefficient, Dropped, LevelContrast, Reason, TermRole
from reports.statistics.mixed.rows import Rows, count_groups
from reports.statistics.mixed.specification import Family, Model


@dataclass(frozen=True)
class Tests:
    rows: Rows
    model: Model
    predictors: list[Predictor]
    dropped: tuple[Dropped, ...]

    @property
    def lacks_word_intercept(self) -> bool:
        return self._was_dropped(TermRole.WORD_INTERCEPT, Reason.SEPARATION)

    def coefficient(self, predictor: Predictor, value: float, model_error: float) -> Coefficient:
        widening, freedom = self._widening(predictor), self._freedom(predictor)
        error = model_error * widening
        if self.lacks_word_intercept and predictor.term.role is TermRole.LOG_FREQUENCY:
            half = p = math.nan
        else:
            half = float(margin(error, freedom))
            p = float(2 * special.stdtr(freedom, -abs(value / error)))
        return Coefficient(
            term=predictor.term,
            name=predictor.name,
            value=float(value),
            error=float(error),
            widening=widening,
            freedom=freedom,
            low=float(value - half),
            high=float(value + half),
            p=p,
        )

    def _freedom(self, predictor: Predictor) -> int:
        """Items less between-item terms, unless the standard error rests on something else.

        An effect within items that has no slope is judged against words or rows, which are many.
        With the items' degrees of freedom, its true null would be rejected too seldom.
        """
        of_items = item_freedom(self.rows, self.predictors)
        if predictor.is_between_items:
            return of_items
        if predictor.term.role is TermRole.LOG_FREQUENCY and self.model.word is not None:
            words = count_groups(self.rows.groups(*self.model.item, self.model.word))
            return max(of_items, words - self.rows.items - 1)
        if self._was_dropped(TermRole.ITEM_SLOPE, Reason.NO_VARIANCE, predictor.term.contrasts):
            within_items = sum(not each.is_between_items for each in self.predictors)
            return max(of_items, len(self.rows.outcome) - self.rows.items - within_items)
        return of_items

    def _widening(self, predictor: Predictor) -> float:
        """A logistic model has no REML, so its variance between items is too small.

        It is in effect divided by the number of items, where it should be by their freedom.
        """
        has_a_row_an_item = len(self.rows.outcome) == self.rows.items
        if self.model.family is Family.GAUSSIAN or has_a_row_an_item:
            return 1.0
        if not predictor.is_between_items:
            return 1.0
        return math.sqrt(self.rows.items / item_freedom(self.rows, self.predictors))

    def _was_dropped(
        self, role: TermRole, reason: Reason, contrasts: tuple[LevelContrast, ...] = ()
    ) -> bool:
        return any(
            (each.term.role, each.reason, each.term.contrasts) == (role, reason, contrasts)
            for each in self.dropped
        )
