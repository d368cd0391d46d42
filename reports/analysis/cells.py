"""Runs a statistic on every cell of a table, such as each domain and variant."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from annotation.statistics.jackknife import Clusters, Integers
from reports.statistics import means
from reports.statistics.effect_size import effect_size
from reports.statistics.estimates import Columns, holm, jointly
from reports.terms import OUTCOMES

BY_DOMAIN_AND_VARIANT = ((), ("variant",), ("domain",), ("domain", "variant"))
# The least and the most that a mean can be, by outcome.
Limits = Mapping[str, tuple[float, float]]
SHARES: Limits = {"hit": (0, 1), "probability": (0, 1)}


def place(points: pd.DataFrame, by: Sequence[str]) -> tuple[Integers, int]:
    """Each point's cell, and how many there are: one for every combination of the categories."""
    cell, cells = np.zeros(len(points), int), 1
    for name in by:
        column = points[name].array
        cell = cell * len(column.categories) + column.codes
        cells *= len(column.categories)
    return cell, cells


def split(points: pd.DataFrame, by: Sequence[str]) -> tuple[Columns, Clusters]:
    """The cells' keys, and their points. All that had one id in a file is one cluster."""
    categories = (points[name].cat.categories.to_numpy(object) for name in by)
    grid = np.meshgrid(*categories, indexing="ij")
    keys = {name: values.ravel() for name, values in zip(by, grid, strict=True)}
    return keys, Clusters(points.cluster, *place(points, by))


def averages(
    points: pd.DataFrame, by: Sequence[str], outcomes: Iterable[str], limits: Limits = SHARES
) -> pd.DataFrame:
    tables = []
    for outcome in outcomes:
        known = points[["cluster", *by, outcome]].dropna(subset=outcome)
        keys, clusters = split(known, by)
        table = means.mean(known[outcome].to_numpy(float), clusters)
        least, most = limits.get(outcome, (-np.inf, np.inf))
        ends = {"low": np.maximum(table.low, least), "high": np.minimum(table.high, most)}
        tables.append(table.assign(**keys, **ends, outcome=outcome))
    return pd.concat(tables, ignore_index=True)


def compare(
    points: pd.DataFrame,
    by: Sequence[str],
    outcomes: Iterable[str] = OUTCOMES,
    *,
    own_less_other: bool = False,
) -> pd.DataFrame:
    """Each outcome's paired difference: the column `other_OUTCOME` less the column `OUTCOME`."""
    tables = []
    for outcome in outcomes:
        both = [outcome, f"other_{outcome}"]
        known = points[["cluster", *by, *both]].dropna(subset=both)
        keys, clusters = split(known, by)
        own, other = (known[name].to_numpy(float) for name in both)
        differences = own - other if own_less_other else other - own
        table, effect = means.mean(differences, clusters), effect_size(differences, clusters)
        only_d_is_undefined = (table.note == "") & (effect.note != "")
        tables.append(
            table.assign(
                **keys,
                outcome=outcome,
                own=means.plain_mean(own, clusters),
                other=means.plain_mean(other, clusters),
                d=effect.value,
                d_low=effect.low,
                d_high=effect.high,
                note=table.note.mask(only_d_is_undefined, "d " + effect.note),
            )
        )
    cell_by_cell = pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
    return cell_by_cell.assign(difference=cell_by_cell.value)


def family(tests: pd.DataFrame) -> pd.DataFrame:
    return tests.assign(p_holm=holm(tests.p))


def one_question_an_outcome(tests: pd.DataFrame) -> pd.DataFrame:
    """The rows of one outcome together answer one question, and share its 5% risk."""
    return tests.assign(**jointly(tests, tests.groupby("outcome").p.transform("count")))
