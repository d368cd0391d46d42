"""Runs a statistic on every cell of a table, such as each domain and variant."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from annotation.jackknife import Clusters
from reports.statistics import means
from reports.statistics.estimates import holm
from reports.terms import ALL, OUTCOMES

BY_DOMAIN_AND_VARIANT = ((), ("variant",), ("domain",), ("domain", "variant"))


def split(points: pd.DataFrame, by: Sequence[str]) -> tuple[pd.DataFrame, Clusters]:
    """A row of keys for every combination of the categorical columns `by`, even an empty one."""
    keys, cell = pd.DataFrame(index=[0]), np.zeros(len(points), int)
    for name in by:
        column = points[name].cat
        keys = keys.merge(pd.DataFrame({name: column.categories}, dtype=str), how="cross")
        cell = cell * len(column.categories) + column.codes.to_numpy()
    return keys, Clusters(points.pair, cell, len(keys))


def totalled(tables: Iterable[pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    """Stacks tables. One that was not split by a key has "all" there."""
    table = pd.concat(tables, ignore_index=True)
    return table.assign(**dict(table.reindex(columns=keys).astype(object).fillna(ALL).items()))


def averages(points: pd.DataFrame, by: Sequence[str], outcomes: Iterable[str]) -> pd.DataFrame:
    tables = []
    for outcome in outcomes:
        known = points.dropna(subset=outcome)
        keys, clusters = split(known, by)
        table = keys.join(means.mean(known[outcome].to_numpy(float), clusters))
        if outcome in ("score", "hit", "probability"):
            table = table.assign(low=table.low.clip(lower=0), high=table.high.clip(upper=1))
        tables.append(table.assign(outcome=outcome))
    return pd.concat(tables, ignore_index=True)


def compare(points: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Each outcome's paired difference: the column `other_OUTCOME` less the column `OUTCOME`."""
    tables = []
    for outcome in OUTCOMES:
        known = points.dropna(subset=[outcome, f"other_{outcome}"])
        keys, clusters = split(known, by)
        own, other = (known[name].to_numpy(float) for name in (outcome, f"other_{outcome}"))
        effect = means.effect_size(other - own, clusters)
        table = keys.join(means.mean(other - own, clusters))
        tables.append(
            table.assign(
                outcome=outcome,
                own=means.mean(own, clusters).value,
                other=means.mean(other, clusters).value,
                d=effect.value,
                d_low=effect.low,
                d_high=effect.high,
                note=table.note.mask((table.note == "") & (effect.note != ""), "d " + effect.note),
            )
        )
    table = pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
    return table.rename(columns={"value": "difference"})


def family(tests: pd.DataFrame) -> pd.DataFrame:
    return tests.assign(p_holm=holm(tests.p))
