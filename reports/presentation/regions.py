"""The section on regions, with its figure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure as Canvas

from reports.analysis import factor_effects, regions
from reports.analysis.regions import MOST_REGIONS, SCORE, SURPRISAL, RegionOutcome
from reports.analysis.report import Report
from reports.presentation import figures, minimal_pairs, naming
from reports.presentation.blocks import (
    Block,
    Cell,
    Figure,
    Paragraph,
    ReportTable,
    cut_note,
    places_for,
    some,
)
from reports.presentation.links import region_behind, spans_behind

# Of numbers, in one table.
MOST_COLUMNS = 8


def section(report: Report) -> Iterator[Block]:
    outcomes = report.once(regions.outcomes)
    if not outcomes:
        yield Paragraph(
            "No region has a number yet.",
            "That needs the surprisal of its words, a score, or a measure of words or regions.",
        )
        return
    yield from figure_block(report)
    if minimal_pairs.applies(report):
        yield from minimal_pairs.by_group(report, "region", "Regions against the baseline", 1)
    for outcome in outcomes:
        if report.design.shared_factors and not report.filters.variant:
            yield from _in_parts(_effects(report, outcome))
        yield from _in_parts(_means(report, outcome))


def _in_parts(table: ReportTable) -> Iterator[ReportTable]:
    """Narrow enough for a page. Each part repeats the first column, which names the region."""
    for start in range(1, len(table.header), MOST_COLUMNS):
        columns = slice(start, start + MOST_COLUMNS)
        yield replace(
            table,
            title=table.title if start == 1 else f"{table.title} (continued)",
            header=[table.header[0], *table.header[columns]],
            rows=[[row[0], *row[columns]] for row in table.rows],
        )


def figure_block(report: Report) -> Iterator[Figure]:
    if outcomes := report.once(regions.outcomes):
        notes = " ".join(_about(report, outcome) for outcome in outcomes)
        yield Figure(
            "regions",
            f"Means by region and variant, with 95% intervals over {report.design.item_noun}s. "
            f"Intervals that overlap can still hide a clear paired difference. {notes}",
            spans_behind(outcomes[0].level).showing(outcomes[0].column).query,
        )


def _label(report: Report, outcome: RegionOutcome) -> str:
    if outcome == SURPRISAL:
        return naming.sum_of_surprisal(report)
    return outcome.label


def _about(report: Report, outcome: RegionOutcome) -> str:
    if outcome == SURPRISAL:
        source = naming.surprisal_source(report)
        return f"A region's surprisal is the sum over its words. {source}"
    if outcome == SCORE:
        return "A region's score is the mean over its counted targets."
    return f"Each value of “{outcome.label}” is that of one {outcome.level}."


def _known_means(report: Report, outcome: RegionOutcome) -> Any:
    means = some(report.once(regions.means), outcome=outcome.name)
    return means[means.n > 0]


def _shown_regions(report: Report) -> list[str]:
    means = report.once(regions.means)
    return list(means.region[means.n > 0].unique()[:MOST_REGIONS])


def _cut_note(report: Report, file: str) -> str:
    means = report.once(regions.means)
    return cut_note(_shown_regions(report), means.region[means.n > 0].nunique(), "regions", file)


def _means(report: Report, outcome: RegionOutcome) -> ReportTable:
    means = _known_means(report, outcome)
    found = {(row.region, row.variant): row for row in means.itertuples()}
    variants = [each for each in report.design.variants if each in set(means.variant)]
    places = places_for(means.error.max())

    def cell(region: str, variant: str) -> Cell:
        if (region, variant) not in found:
            return Cell("–")
        points = region_behind(outcome.level, region, variant=variant).showing(outcome.column)
        return points.estimate("mean", found[region, variant], places)

    return ReportTable(
        f"Means by region and variant: {_label(report, outcome)}",
        f"In brackets, 95% intervals. {_about(report, outcome)}"
        + _cut_note(report, "region_means.csv"),
        ["Region", *map(report.design.label, variants)],
        [
            [Cell(region), *(cell(region, variant) for variant in variants)]
            for region in _shown_regions(report)
        ],
        is_folded=True,
    )


def _effects(report: Report, outcome: RegionOutcome) -> ReportTable:
    effects = some(report.once(factor_effects.table), outcome=outcome.name)
    effects = effects[effects.region != factor_effects.WHOLE]
    places, rows = places_for(effects.error.max()), []
    for region in _shown_regions(report):
        own = list(some(effects, region=region).itertuples())
        estimates = [minimal_pairs.effect_cell(row, places) for row in own]
        rows.append([Cell(region), *estimates, Cell(f"{own[0].n:,}")])
    return ReportTable(
        f"Main effects and interactions by region: {_label(report, outcome)}",
        f"{minimal_pairs.about_effects(report, effects)} {_about(report, outcome)}"
        + _cut_note(report, "factor_effects.csv"),
        ["Region", *effects.term.unique(), "n"],
        rows,
        is_folded=outcome == SCORE,
    )


def draw(report: Report, figure: Canvas) -> None:
    outcomes, names = report.once(regions.outcomes), _shown_regions(report)
    variants, handles = report.design.variants, {}
    figure.set_figheight(1.7 + 2.3 * len(outcomes))
    panels = figure.subplots(len(outcomes), sharex=True, squeeze=False)[:, 0]
    for outcome, axes in zip(outcomes, panels, strict=True):
        means = _known_means(report, outcome)
        for index, variant in enumerate(variants):
            if (own := some(means, variant=variant)).empty:
                continue
            own = own.set_index("region").reindex(names)
            # Side by side, so that no interval hides another.
            places = np.arange(len(names)) + 0.4 * ((index + 0.5) / len(variants) - 0.5)
            style = figures.look(index % len(figures.COLOURS))
            line = figures.LINES[index % len(figures.LINES)]
            axes.vlines(places, own.low, own.high, color=style["color"])
            label = report.design.label(variant)
            [handles[label]] = axes.plot(places, own.value, ls=line, **style)
        axes.set_title(figures.short(f"Mean {_label(report, outcome)}", 80), loc="left")
    labels = [figures.short(name) for name in names]
    panels[-1].set_xticks(range(len(names)), labels, rotation=30, ha="right")
    panels[-1].set_xlabel("Region")
    figures.add_legend(figure, handles)
