"""Fits a model to a table, drops what the rows cannot support, and tests the rest."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from reports.statistics.mixed.fixed_effects import (
    Predictor,
    choose_fixed_effects,
    design_matrix,
)
from reports.statistics.mixed.gpboost_model import GpboostError
from reports.statistics.mixed.inference import Tests
from reports.statistics.mixed.names import Names
from reports.statistics.mixed.random_effects import (
    FEWEST_ITEMS,
    RandomEffect,
    choose_random_effects,
)
from reports.statistics.mixed.results import (
    Coding,
    Dropped,
    Fit,
    NoFit,
    Obstacle,
    Reason,
    Spread,
    TermRole,
)
from reports.statistics.mixed.rows import Rows, usable_rows
from reports.statistics.mixed.solver import Solution, Unsolvable, solve
from reports.statistics.mixed.specification import Family, Model

# A variance counts as none if it adds less than this share to the variance of a group's estimate.
NEGLIGIBLE_SHARE = 0.01
# The share from which such a variance is tried once more.
SECOND_CHANCE_SHARE = 0.3
# In log odds. Past this, a group is all hits or all misses, and Laplace's method breaks down.
WIDEST_DEVIATION = 5


def fit_model(table: pd.DataFrame, model: Model) -> Fit | NoFit:
    """The same table always gives the same result."""
    rows = usable_rows(table, model)
    try:
        return _fit(rows, model)
    except Unsolvable as failure:
        return NoFit(model, failure.obstacle, len(rows.outcome), rows.items)
    except (GpboostError, np.linalg.LinAlgError):
        return NoFit(model, Obstacle.NOT_CONVERGED, len(rows.outcome), rows.items)


def _fit(rows: Rows, model: Model) -> Fit:
    if rows.items < FEWEST_ITEMS:
        raise Unsolvable(Obstacle.TOO_FEW_ITEMS)
    if np.allclose(rows.outcome, rows.outcome[0], rtol=1e-10, atol=0):
        raise Unsolvable(Obstacle.CONSTANT_OUTCOME)

    names = Names()
    outcome_name = names.new(model.outcome)
    fixed = choose_fixed_effects(rows, model, names)
    effects, dropped_for_design = choose_random_effects(rows, model, fixed.predictors)
    solution, dropped_for_variance = _solve_and_prune(rows, model, fixed.predictors, effects)
    values, errors = solution.find_values(), solution.find_errors()
    if not (np.isfinite(values).all() and (errors > 0).all()):
        raise Unsolvable(Obstacle.NOT_CONVERGED)

    dropped = (*fixed.dropped, *dropped_for_design, *dropped_for_variance)
    tests = Tests(rows, model, fixed.predictors, dropped)
    coefficients = map(tests.coefficient, fixed.predictors, values, errors)

    is_gaussian = model.family is Family.GAUSSIAN
    return Fit(
        model=model,
        formula=_formula(outcome_name, fixed.predictors, list(solution.variances)),
        coefficients=tuple(coefficients),
        spreads=tuple(
            Spread(effect.term, effect.name, math.sqrt(variance))
            for effect, variance in solution.variances.items()
        ),
        residual_deviation=math.sqrt(solution.residual_variance) if is_gaussian else None,
        dropped=dropped,
        rows=len(rows.outcome),
        rows_without_frequency=rows.without_frequency,
        items=rows.items,
        lacks_word_intercept=tests.lacks_word_intercept,
        coding=Coding(outcome_name, tuple(fixed.indicators), rows.numeric_columns),
    )


def _solve_and_prune(
    rows: Rows, model: Model, predictors: list[Predictor], effects: list[RandomEffect]
) -> tuple[Solution, list[Dropped]]:
    """Refits until every random effect that is left has a variance that can be estimated."""
    matrix = design_matrix(predictors)
    dropped: list[Dropped] = []
    start = None
    while True:
        solution = solve(model.family, rows.outcome, matrix, effects, start)
        if start is None and _vanished_effects(solution):
            solution = solve(model.family, rows.outcome, matrix, effects, _revived(solution))
        if model.family is Family.LOGISTIC and (runaway := _runaway_effect(solution)):
            # It has distorted every other estimate, so the next fit starts afresh.
            unwanted, reason, start = [runaway], Reason.SEPARATION, None
        else:
            unwanted, reason, start = _vanished_effects(solution), Reason.NO_VARIANCE, solution
        if not unwanted:
            return solution, dropped
        dropped += [Dropped(effect.term, reason) for effect in unwanted]
        effects = [effect for effect in effects if effect not in unwanted]


def _revived(solution: Solution) -> Solution:
    """A start from which to make sure that the vanished variances are really zero.

    gpboost searches over their logarithms, so one that an early step sent near zero stays there.
    """
    small = SECOND_CHANCE_SHARE * solution.residual_variance
    revived = {effect: small / effect.weight_of_a_group for effect in _vanished_effects(solution)}
    return replace(solution, variances=solution.variances | revived)


def _runaway_effect(solution: Solution) -> RandomEffect | None:
    """The intercept with the largest variance, if that is too large to be believed."""
    too_wide = {
        effect: variance
        for effect, variance in solution.variances.items()
        if effect.slope is None and variance > WIDEST_DEVIATION**2
    }
    return max(too_wide, key=lambda effect: too_wide[effect], default=None)


def _vanished_effects(solution: Solution) -> list[RandomEffect]:
    negligible = NEGLIGIBLE_SHARE * solution.residual_variance
    return [
        effect
        for effect, variance in solution.variances.items()
        if variance * effect.weight_of_a_group < negligible
    ]


def _formula(outcome_name: str, predictors: list[Predictor], effects: list[RandomEffect]) -> str:
    fixed = [each.name for each in predictors if each.term.role is not TermRole.INTERCEPT] or ["1"]
    random = [effect.formula for effect in effects]
    return f"{outcome_name} ~ {' + '.join([*fixed, *random])}"
