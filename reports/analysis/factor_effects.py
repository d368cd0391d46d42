"""Main effects and interactions in a crossed design, over whole sentences and in each region.

Each item gives one value of each effect, from its own variants, so items are the sample.
"""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
import pandas as pd

from reports.analysis import cells, regions, spans
from reports.analysis.model_terms import describe_contrasts
from reports.analysis.report import Report
from reports.statistics.mixed.results import LevelContrast
from reports.terms import SENTENCE, variant_key

# The `region` of a row about whole sentences.
WHOLE = ""


def table(report: Report) -> pd.DataFrame:
    """An outcome's rows over regions are a family of tests, and so are those over sentences."""
    if not report.design.shared_factors:
        return pd.DataFrame()
    tables = []
    if report.has_units:
        sentences = spans.at(report, SENTENCE).dropna(subset="surprisal")
        whole = sentences.assign(region=sentences.region.cat.set_categories([WHOLE]))
        tables.append(_effects(report, whole, regions.SURPRISAL))
    for outcome in report.once(regions.outcomes):
        tables.append(_effects(report, regions.points(report, outcome), outcome))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _effects(report: Report, points: pd.DataFrame, outcome: regions.RegionOutcome) -> pd.DataFrame:
    """From the items that have the outcome in every variant."""
    variants = report.design.variants
    cell = ["cluster", "item", "region", "variant"]
    means = points.groupby(cell, observed=True)[outcome.column].mean()
    by_variant = means.unstack().reindex(columns=variants).dropna()
    places = by_variant.index.to_frame(index=False).astype({"region": points.region.dtype})
    tables = []
    for contrasts in _terms(report):
        effect = by_variant.to_numpy(float) @ _weights(report, contrasts)
        if outcome == regions.SURPRISAL:
            effect[np.abs(effect) < spans.TIE] = 0
        estimates = cells.averages(places.assign(effect=effect), ["region"], ["effect"])
        in_words = describe_contrasts(contrasts, report.design.self_evident_factors)
        term = {"term": in_words, "contrasts": [contrasts] * len(estimates)}
        tables.append(estimates.assign(**term, outcome=outcome.name))
    region_by_region = pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
    return cells.one_question_an_outcome(cells.family(region_by_region))


def _terms(report: Report) -> Iterator[tuple[LevelContrast, ...]]:
    """Each level against the baseline's, and then their interactions."""
    main_effects = [
        [LevelContrast(factor, level, reference) for level in others]
        for factor, (reference, *others) in report.design.shared_factors.items()
    ]
    for size in range(1, len(main_effects) + 1):
        for crossed in combinations(main_effects, size):
            yield from product(*crossed)


def _weights(report: Report, contrasts: tuple[LevelContrast, ...]) -> np.ndarray:
    """For each variant. A term is a difference in its own factors, and a mean over the others."""
    design, weights = report.design, np.ones(len(report.design.variants))
    contrast_of = {each.column: each for each in contrasts}
    for factor, all_levels in design.shared_factors.items():
        by_variant = design.of_sets[0].factors[factor]
        level_of = {variant_key(variant): level for variant, level in by_variant.items()}
        levels = np.array([level_of[variant] for variant in design.variants])
        if contrast := contrast_of.get(factor):
            weights *= 1.0 * (levels == contrast.level) - (levels == contrast.reference)
        else:
            weights /= len(all_levels)
    return weights
