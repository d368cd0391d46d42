"""Means by region and variant, of surprisal, the chosen measure and the score."""

from dataclasses import dataclass

import pandas as pd

from reports.analysis import cells, spans
from reports.analysis.report import Report
from reports.terms import REGION, SENTENCE

# On the page, and in mixed models. The CSVs have them all.
MOST_REGIONS = 20


@dataclass(frozen=True)
class RegionOutcome:
    # Its column among the spans.
    column: str
    # As the downloads have it.
    name: str
    label: str
    # The spans that have its values: regions, or the words in them.
    level: str = REGION


SURPRISAL = RegionOutcome("surprisal", "surprisal", "surprisal")
SCORE = RegionOutcome("score", "score", "score")


def outcomes(report: Report) -> list[RegionOutcome]:
    """Those that some region has."""
    if not report.has_regions:
        return []
    measured = [
        RegionOutcome(each.column, f"measure: {each.label}", each.label, each.level)
        for each in spans.chosen_measures(report)
        if each.level != SENTENCE
    ]
    return [each for each in (SURPRISAL, *measured, SCORE) if not points(report, each).empty]


def points(report: Report, outcome: RegionOutcome) -> pd.DataFrame:
    return spans.in_regions(spans.at(report, outcome.level)).dropna(subset=outcome.column)


def means(report: Report) -> pd.DataFrame:
    limits = {SCORE.column: report.sample.score_range}
    tables = [
        cells.averages(points(report, each), ["region", "variant"], [each.column], limits).assign(
            outcome=each.name, level=each.level
        )
        for each in report.once(outcomes)
    ]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
