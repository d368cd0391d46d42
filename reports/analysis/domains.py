"""Each domain's means, and whether domains differ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from annotation.statistics.jackknife import margin
from reports.analysis.cells import BY_DOMAIN_AND_VARIANT, SHARES, averages, family
from reports.analysis.data import CONTEXT_COSINE
from reports.analysis.sample import Sample
from reports.statistics.estimates import welch
from reports.terms import ALL, OUTCOMES

MOST_DOMAINS_TESTED = 12
FEWEST_ITEMS_TESTED = 5
MEAN, CORRELATION, WITHOUT_HITS = "mean", "correlation", "correlation_without_hits"
TOO_FEW_DOMAINS = "too few domains with enough pairs and variance"


@dataclass(frozen=True)
class DomainDifference:
    """The difference between two domains' means, with Welch's 95% interval."""

    value: float
    low: float
    high: float


def means(
    sample: Sample,
    splits: Iterable[Sequence[str]] = BY_DOMAIN_AND_VARIANT,
    outcomes: Iterable[str] = OUTCOMES,
) -> pd.DataFrame:
    limits = {**SHARES, "score": sample.score_range}
    totals = {"domain": ALL, "variant": ALL}
    tables = []
    for by in splits:
        not_split = {name: total for name, total in totals.items() if name not in by}
        tables.append(averages(sample.counted, by, outcomes, limits).assign(**not_split))
    return pd.concat(tables, ignore_index=True)


def tests(means: pd.DataFrame, pearsons: pd.DataFrame, without_hits: pd.DataFrame) -> pd.DataFrame:
    """Welch's tests of means, and of Pearson's correlations on Fisher's scale, in four families."""
    is_in_context = pearsons.measure == CONTEXT_COSINE.name
    families = [
        (MEAN, means.assign(unit="target", measure=means.outcome)),
        (CORRELATION, pearsons[~is_in_context].assign(value=pearsons.z)),
        (CORRELATION, pearsons[is_in_context].assign(value=pearsons.z)),
        (WITHOUT_HITS, without_hits.assign(value=without_hits.z)),
    ]
    tables = []
    for statistic, estimates in families:
        rows = [
            {"statistic": statistic, "unit": unit, "measure": measure, **test(tested(rows))}
            for (unit, measure), rows in estimates.groupby(["unit", "measure"], sort=False)
        ]
        tables.append(family(pd.DataFrame(rows)))
    return pd.concat(tables, ignore_index=True)


def tested(rows: pd.DataFrame) -> pd.DataFrame:
    """Of one statistic's rows, those of the domains that are compared."""
    is_a_domain = (rows.domain != ALL) & (rows.variant == ALL)
    rows = rows[is_a_domain & (rows.pairs >= FEWEST_ITEMS_TESTED) & rows.error.notna()]
    return rows.sort_values("pairs", ascending=False, kind="stable").head(MOST_DOMAINS_TESTED)


def test(rows: pd.DataFrame) -> dict[str, Any]:
    if len(rows) < 2:
        undefined = dict.fromkeys(["f", "df1", "df2", "p"], np.nan)
        return {"domains": len(rows), **undefined, "note": f"undefined: {TOO_FEW_DOMAINS}"}
    f, df2, p = welch(rows.value.to_numpy(), rows.error.to_numpy(), rows.freedom.to_numpy())
    return {"domains": len(rows), "f": f, "df1": len(rows) - 1, "df2": df2, "p": p, "note": ""}


def widest_difference(rows: pd.DataFrame) -> DomainDifference:
    """The highest mean less the lowest. Of two domains, the interval agrees with their test."""
    ends = rows.sort_values("value", kind="stable").iloc[[0, -1]]
    value = ends.value.iloc[1] - ends.value.iloc[0]
    _, freedom, _ = welch(ends.value.to_numpy(), ends.error.to_numpy(), ends.freedom.to_numpy())
    half = float(margin(np.hypot(*ends.error), freedom))
    return DomainDifference(value, value - half, value + half)
