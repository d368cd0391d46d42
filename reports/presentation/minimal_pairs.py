"""The section on minimal pairs, and what the findings say of them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from reports.analysis import factor_effects, minimal_pairs, verdicts
from reports.analysis.report import Report
from reports.analysis.verdicts import Verdict
from reports.presentation import naming
from reports.presentation.blocks import (
    MOST_ROWS,
    Block,
    Cell,
    Paragraph,
    ReportTable,
    cut_note,
    interval,
    listed,
    number,
    p_value,
    percent,
    some,
)
from reports.presentation.comparisons import NOT_TESTS, joint_levels
from reports.presentation.findings.wording import cannot_be_tested, higher_or_lower
from reports.presentation.links import Behind, reason, spans_behind
from reports.terms import ALL, REGION, SENTENCE

HOW_TO_READ = (
    "Accuracy is the share of items in which the baseline is the likelier, with Wilson's 95% "
    "interval. A tie counts against it. The difference is the variant less the baseline, so it "
    "is above zero where the baseline is the likelier."
)
LENGTH = "Every word and punctuation mark counts, so a longer sentence tends to be more surprising."
OTHER_QUESTION = (
    "The report's comparison of targets asks another question: whether the words that both "
    "sentences have are harder to predict."
)
LEADS = {
    Verdict.HIGHER: "Whole sentences are more surprising in {variants} than in {baseline}.",
    Verdict.LOWER: "Whole sentences are less surprising in {variants} than in {baseline}.",
    Verdict.NEGLIGIBLE: "Whole sentences are about as surprising in {variants} as in {baseline}.",
    Verdict.TOO_FEW: "There are too few {noun}s to say whether whole sentences in {variants} "
    "differ in surprisal from those in {baseline}.",
}
NO_TEST = "No test can compare whole sentences in {variants} with those in {baseline}."
MOST_SPELT_OUT = 3
# The other groupings describe, and are not tests.
TESTED_GROUPINGS = (ALL, "region")
HEADINGS = ("Accuracy, %", "Ties", "Variant's mean", "Baseline's mean", "Difference")


def applies(report: Report) -> bool:
    return report.has_units and bool(report.design.contrasts)


def section(report: Report) -> Iterator[Block]:
    tests = _tested(report)
    if tests.empty:
        yield Paragraph(
            "There is nothing to compare.",
            "That needs the surprisal of a whole sentence in both a variant and its baseline, and "
            "so no filter on the variant.",
        )
        return
    notes = [HOW_TO_READ, joint_levels(tests), LENGTH]
    if not report.sample.couples.empty:
        notes.append(OTHER_QUESTION)
    yield _table(report, "Whole sentences against the baseline", " ".join(notes), tests)
    yield from _factors(report)
    for grouping in ("structure", "domain"):
        yield from by_group(report, grouping, f"Whole sentences by {grouping}", fewest=2)


def _tested(report: Report) -> Any:
    tests = report.once(minimal_pairs.overall)
    return tests[tests.n > 0]


def by_group(report: Report, grouping: str, title: str, fewest: int) -> Iterator[ReportTable]:
    """No table if fewer than `fewest` groups have anything to compare."""
    groups = some(report.once(minimal_pairs.table), grouping=grouping)
    groups = groups[groups.n > 0]
    if groups.group.nunique() >= fewest:
        shown = groups[:MOST_ROWS]
        cut = cut_note(shown, len(groups), "rows", "minimal_pairs.csv")
        intervals = joint_levels(groups) if grouping in TESTED_GROUPINGS else NOT_TESTS
        yield _table(report, title, f"{HOW_TO_READ} {intervals}{cut}", shown)


def _table(report: Report, title: str, note: str, tests: Any) -> ReportTable:
    grouping = tests.grouping.iloc[0]
    labels = ["Variant"] if grouping == ALL else [grouping.capitalize(), "Variant"]
    tested = ["p"] if grouping in TESTED_GROUPINGS else []
    rows, previous_group = [], None
    for row in tests.itertuples():
        group = [] if grouping == ALL else [Cell("" if row.group == previous_group else row.group)]
        variant, baseline = map(report.design.label, (row.variant, row.baseline))
        rows.append([*group, Cell(variant, f"against {baseline}"), *_cells(row)])
        previous_group = row.group
    return ReportTable(
        f"{title}: {naming.sum_of_surprisal(report)}",
        f"{note} {naming.surprisal_source(report, is_summed=True)}",
        [*labels, *HEADINGS, *tested, "n"],
        rows,
        labels=len(labels),
    )


def _cells(row: Any) -> list[Cell]:
    couples = spans_behind(REGION if row.grouping == "region" else SENTENCE, contrast=row.contrast)
    if row.grouping != ALL:
        # Not by `where`, since a region or a structure may be named "all".
        couples = Behind(couples.parameters | {f"only_{row.grouping}": row.group})
    own, other = (couples.showing("surprisal", side=side) for side in ("own", "other"))
    bounds = interval(100 * row.accuracy_low, 100 * row.accuracy_high, 1)
    difference = [own.estimate("difference", row)]
    if row.grouping in TESTED_GROUPINGS and math.isnan(row.p):
        difference.append(Cell("–"))
    elif row.grouping in TESTED_GROUPINGS:
        joint = own.cell("difference", number(row.value), interval(row.joint_low, row.joint_high))
        difference = [joint, Cell(p_value(row.p_joint))]
    return [
        own.cell("accuracy", number(100 * row.accuracy, 1), bounds),
        own.where(tied=1).count(row.ties),
        own.mean(row.own),
        other.mean(row.other),
        *difference,
        own.count(row.n),
    ]


def _factors(report: Report) -> Iterator[ReportTable]:
    if not report.design.shared_factors:
        return
    effects = some(report.once(factor_effects.table), region=factor_effects.WHOLE)
    rows = [[Cell(row.term), effect_cell(row), Cell(f"{row.n:,}")] for row in effects.itertuples()]
    yield ReportTable(
        f"Main effects and interactions in whole sentences: {naming.sum_of_surprisal(report)}",
        f"{about_effects(report, effects)} {naming.surprisal_source(report, is_summed=True)}",
        ["Effect", "Estimate", "n"],
        rows,
    )


def about_effects(report: Report, effects: Any) -> str:
    return (
        f"Means over the {report.design.item_noun}s that have every variant. A main effect is the "
        "mean over the other factors' levels, and an interaction is a difference of differences. "
        f"{joint_levels(effects)} factor_effects.csv has the p-values."
    )


def effect_cell(row: Any, places: int = 2) -> Cell:
    bounds = interval(row.joint_low, row.joint_high, places)
    return Cell(number(row.value, places), bounds or reason(row))


def findings(report: Report) -> Iterator[Paragraph]:
    if not applies(report):
        return
    for baseline, tests in _tested(report).groupby("baseline", sort=False):
        rows = list(tests.itertuples())
        evidence = " ".join(_evidence(report, rows, baseline))
        yield Paragraph(_lead(report, rows, baseline), evidence, "minimal-pairs")


def _lead(report: Report, rows: list[Any], baseline: str) -> str:
    variants_by_wording = defaultdict(list)
    for row in rows:
        verdict = verdicts.verdict(row.joint_low, row.joint_high, verdicts.NEGLIGIBLE_BITS)
        wording = NO_TEST if cannot_be_tested(row) else LEADS[verdict]
        variants_by_wording[wording].append(naming.variant_in_prose(report, row.variant))
    names = {"baseline": naming.variant_in_prose(report, baseline), "noun": report.design.item_noun}
    return " ".join(
        wording.format(variants=listed(variants), **names)
        for wording, variants in variants_by_wording.items()
    )


def _evidence(report: Report, rows: list[Any], baseline: str) -> Iterator[str]:
    in_prose = partial(naming.variant_in_prose, report)
    clearest = sorted(rows, key=lambda row: (math.isnan(row.p), row.p))[:MOST_SPELT_OUT]
    differences = [
        higher_or_lower(row, in_prose(row.variant), unit="bits") for row in rows if row in clearest
    ]
    yield f"Against {in_prose(baseline)}, the mean surprisal of sentences is {listed(differences)}."
    if len(rows) > len(clearest):
        yield f"These are the clearest of {len(rows)} variants."
    if len(rows) == 1:
        [row] = rows
        yield (
            f"The sentence in {in_prose(baseline)} is the likelier for {percent(row.accuracy)} of "
            f"{naming.items(report, row.n)} (95% interval {percent(row.accuracy_low)} to "
            f"{percent(row.accuracy_high)})."
        )
    yield naming.surprisal_source(report, is_summed=True)
