"""How scores go with the model's own numbers, and whether domains differ."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from reports.analysis.cells import BY_DOMAIN_AND_VARIANT, averages, family, split, totalled
from reports.analysis.data import Measure
from reports.analysis.sample import Sample
from reports.statistics.correlation import METHODS, Scatter
from reports.statistics.estimates import welch
from reports.terms import OUTCOMES, UNITS

BUILT_IN = [
    Measure("cosine", "Cosine", "Between the input embeddings of target and first candidate."),
    Measure("probability", "Probability", "The first candidate's softmax output."),
    Measure("best_cosine", "Best cosine", "The cosine of the candidate that gave the score."),
    Measure("best_probability", "Best probability", "That same candidate's probability."),
    Measure("surprisal", "Surprisal", "The target's own, in bits."),
]
WORD_UNITS = ("target", "candidate")
MOST_DOMAINS_TESTED = 12
FEWEST_PAIRS_TESTED = 5


def _points(
    sample: Sample, units: Iterable[str], with_hits: bool
) -> Iterator[tuple[str, Measure, pd.DataFrame, float]]:
    """For each unit and measure, the points and the share of words that have the measure."""
    for unit in units:
        words = sample.candidates if unit == "candidate" else sample.counted
        words = words if with_hits else words[words.hit == 0]
        for measure in [*BUILT_IN, *sample.measures]:
            if (name := measure.name) not in words:
                continue
            if unit in WORD_UNITS:
                points = words[["pair", "domain", "variant", "score", name]].dropna()
            else:
                points = sample.weighted(name) if unit == "weighted" else sample.sums(name)
            yield unit, measure, points, words[name].notna().mean()


def correlations(
    sample: Sample,
    splits: Iterable[Sequence[str]] = BY_DOMAIN_AND_VARIANT,
    units: Iterable[str] = UNITS,
    methods: Iterable[str] = METHODS,
    *,
    with_hits: bool = True,
) -> pd.DataFrame:
    tables = []
    for unit, measure, points, coverage in _points(sample, units, with_hits):
        x, y = (points[name].to_numpy(float) for name in ("score", measure.name))
        for by in splits:
            keys, clusters = split(points, by)
            scatter = Scatter(x, y, clusters)
            shared = dict(keys.items()) | {"unit": unit, "measure": measure.name}
            shared |= {"measure_coverage": coverage, "circular": measure.is_circular}
            tables += [
                pd.DataFrame({**shared, "method": method, **scatter.correlation(method)})
                for method in methods
            ]
    return totalled(tables, ["domain", "variant"]).rename(columns={"value": "r"})


def domain_means(sample: Sample) -> pd.DataFrame:
    tables = (averages(sample.counted, by, OUTCOMES) for by in BY_DOMAIN_AND_VARIANT)
    return totalled(tables, ["domain", "variant"])


def domain_tests(sample: Sample, means: pd.DataFrame, pearsons: pd.DataFrame) -> pd.DataFrame:
    """Two families: the domains' means, and their Pearson correlations on Fisher's scale."""
    domains = sample.largest_domains(MOST_DOMAINS_TESTED)
    statistics = {
        "mean": means.assign(unit="target", measure=means.outcome),
        "correlation": pearsons.assign(value=pearsons.z),
    }
    families = []
    for statistic, table in statistics.items():
        tests = [
            {"statistic": statistic, "unit": unit, "measure": measure, **_test(rows, domains)}
            for (unit, measure), rows in table.groupby(["unit", "measure"], sort=False)
        ]
        families.append(family(pd.DataFrame(tests)))
    return pd.concat(families, ignore_index=True)


def _test(rows: pd.DataFrame, domains: list[str]) -> dict[str, object]:
    rows = rows[
        rows.domain.isin(domains)
        & (rows.variant == "all")
        & (rows.pairs >= FEWEST_PAIRS_TESTED)
        & rows.error.notna()
    ]
    f = df1 = df2 = p = np.nan
    note = f"undefined: it needs two domains with an interval from {FEWEST_PAIRS_TESTED} pairs"
    if len(rows) > 1:
        f, df2, p = welch(*(rows[name].to_numpy() for name in ("value", "error", "freedom")))
        df1, note = len(rows) - 1, ""
    return {"domains": len(rows), "f": f, "df1": df1, "df2": df2, "p": p, "note": note}


def steps(sample: Sample) -> pd.DataFrame:
    """Candidates' mean cosine and probability at each step of the scale."""
    return averages(with_steps(sample), ["step"], ["cosine", "probability"])


def with_steps(sample: Sample) -> pd.DataFrame:
    """Where annotators differ, a candidate stands at the step nearest to their mean."""
    nearest = np.floor(sample.candidates.step + 0.5).astype(int)
    return sample.candidates.assign(step=pd.Categorical.from_codes(nearest, list("0123456789")))
