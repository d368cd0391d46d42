"""The section that sets people beside the model."""

import math
from collections.abc import Iterator
from typing import Any

from reports.analysis import people as analysis
from reports.analysis.groups import People
from reports.analysis.report import Report
from reports.presentation.blocks import (
    MOST_DOMAINS,
    Block,
    Cell,
    Figure,
    Heading,
    Paragraph,
    ReportTable,
    domain_name,
    interval,
    level,
    listed,
    number,
    one,
    p_value,
    percent,
    plural,
    some,
)
from reports.presentation.findings import people as findings
from reports.presentation.links import behind, reason
from reports.terms import ALL, OUTCOMES

UNITS = {analysis.HIDDEN_WORD: "The hidden word", analysis.EVERY_WORD: "Every word given"}


def applies(report: Report) -> bool:
    return bool(report.people or report.other_people)


def section(report: Report) -> Iterator[Block]:
    if report.other_people:
        names = listed([f"“{name}”" for name in report.other_people])
        yield Paragraph(
            f"This run is not compared with {names}.",
            "People are compared only with a model that saw the same, and the sentence alone: a "
            "masked model if they saw both sides of the gap, and a left-to-right one if they saw "
            "only the words before it. Choose such a run above, or ask an admin to start one.",
        )
    # In links, people have their places after the other runs.
    for place, people in enumerate(report.people, len(report.rivals)):
        yield Heading(f"The group “{people.name}”")
        yield from _scores(report, people, place)
        if report.design.contrasts:
            yield from _variants(report, people)
        yield from _probabilities(report, people)
    if report.people and not report.once(analysis.words).empty:
        yield Figure(
            "people",
            "Left: the words that people gave, by their cloze probability and the model's "
            "probability. Right: mean scores in the targets that both count, with 95% intervals.",
            behind(stage="predicted").query,
        )


def _shown_rows(report: Report, table: Any) -> Any:
    """The total, each variant, and then each of the largest domains, where there are several."""
    table = table[table.n > 0]
    is_shown = (table.domain == ALL) & (table.variant == ALL)
    if table.variant[table.variant != ALL].nunique() > 1:
        is_shown |= table.domain == ALL
    of_domains = table[(table.domain != ALL) & (table.variant == ALL)]
    if of_domains.domain.nunique() > 1:
        largest = of_domains.groupby("domain", sort=False).n.max().nlargest(MOST_DOMAINS)
        is_shown |= table.domain.isin(largest.index) & (table.variant == ALL)
    return table[is_shown]


def _where(report: Report, row: Any) -> Cell:
    if row.variant != ALL:
        return Cell(report.design.label(row.variant))
    return Cell("All targets" if row.domain == ALL else domain_name(row.domain))


def _scores(report: Report, people: People, place: int) -> Iterator[Block]:
    table = some(report.once(analysis.scores), group=people.name)
    overall = one(table, domain=ALL, variant=ALL, outcome="score")
    if not overall.n:
        yield Paragraph(
            "Scores cannot be compared yet.",
            "That needs targets in which both people's and the model's candidates are scored.",
        )
        return
    yield from findings.of_scores(report, people)
    rows = []
    for row in _shown_rows(report, table).itertuples():
        words = behind(rival=place, domain=row.domain, variant=row.variant)
        model, theirs = (words.showing(row.outcome, side=side) for side in ("own", "other"))
        rows.append(
            [
                _where(report, row) if row.outcome == "score" else Cell(""),
                Cell(OUTCOMES[row.outcome]),
                theirs.mean(row.people),
                model.mean(row.model),
                theirs.estimate("difference", row, 3),
                model.count(row.n),
            ]
        )
    yield ReportTable(
        f"Scores and hits of “{people.name}” and the model",
        "Means over the n targets that both count, and people less the model. In brackets, 95% "
        "intervals. The rows below the first describe, and do not test. people_scores.csv has "
        "every domain and variant.",
        ["Targets", "Outcome", "People", "Model", "Difference", "n"],
        rows,
        labels=2,
    )


def _variants(report: Report, people: People) -> Iterator[Block]:
    tests = some(report.once(analysis.variants), group=people.name)
    tests = tests[tests.n > 0]
    if tests.empty:
        return
    design = report.design
    yield from findings.of_variants(report, people)
    rows = [
        [
            Cell(design.label(row.variant) if row.outcome == "score" else ""),
            Cell(OUTCOMES[row.outcome]),
            Cell(number(row.people, 3), interval(row.people_low, row.people_high, 3)),
            Cell(number(row.model, 3), interval(row.model_low, row.model_high, 3)),
            Cell(number(row.value, 3), interval(row.joint_low, row.joint_high, 3)),
            Cell("–" if math.isnan(row.p) else p_value(row.p_joint)),
            Cell(number(row.n, 0)),
        ]
        for row in tests.itertuples()
    ]
    cause = "word order" if design.is_paper else "each variant"
    yield ReportTable(
        f"What {cause} does to “{people.name}” and to the model",
        f"For each, {findings.subtraction(report)}, with a 95% interval, over the n words that "
        "both count in both variants. The difference is people's less the model's. "
        + _about_its_interval(tests),
        ["Variant", "Outcome", "People", "Model", "Difference", "p", "n"],
        rows,
        labels=2,
    )


def _about_its_interval(tests: Any) -> str:
    if (highest := tests.joint_level.max()) == 0.95:
        return "It has a 95% interval too."
    return (
        f"Since several variants are tested, its interval is widened, up to {level(highest)}, and "
        "its p is corrected to match."
    )


def _estimate(row: Any) -> Cell:
    if math.isnan(row.value):
        return Cell(number(row.value), reason(row))
    return Cell(number(row.value), interval(row.low, row.high) or f"no interval: {reason(row)}")


def _probabilities(report: Report, people: People) -> Iterator[Block]:
    given = some(report.once(analysis.words), group=people.name)
    if given.empty:
        yield Paragraph("", "The model has predicted none of the targets that this group filled.")
        return
    yield from _found(report, people)
    table = some(report.once(analysis.cloze), group=people.name)
    rows = []
    for unit, label in UNITS.items():
        of_unit = some(table, unit=unit)
        for row in _shown_rows(report, some(of_unit, method="pearson")).itertuples():
            spearman = one(of_unit, method="spearman", domain=row.domain, variant=row.variant)
            is_first = row.domain == row.variant == ALL
            labels = [Cell(label if is_first else ""), _where(report, row)]
            rows.append([*labels, _estimate(row), _estimate(spearman), Cell(number(row.n, 0))])
    if lacking := int(given.model_probability.isna().sum()):
        yield Paragraph(
            "",
            f"The model has no probability for {lacking:,} of {plural(len(given), 'word')} that "
            "people gave. Either it cannot spell them, or a worker has yet to measure them: the "
            "group's page, under Predictions › Cloze, says if that is under way.",
        )
    if rows:
        yield ReportTable(
            f"Cloze probability in “{people.name}” against the model's probability",
            "In brackets, 95% intervals. A hidden word that nobody gave has a cloze probability "
            "of 0, and its model probability comes from its surprisal, if the run has that.",
            ["Of", "Targets", "Pearson's r", "Spearman's ρ", "n"],
            rows,
            labels=2,
        )


def _found(report: Report, people: People) -> Iterator[Block]:
    table = some(report.once(analysis.found), group=people.name)
    overall, ceiling = (
        one(table, domain=ALL, variant=ALL, outcome=name) for name in ("found", "own_five")
    )
    yield Paragraph(
        f"The model finds {percent(overall.value)} of people's answers.",
        f"That is the mean share of a gap's answers that are among its five candidates, over "
        f"{plural(overall.n, 'target')}, graded or not. No five words could find more than "
        f"people's own five commonest, which make up {percent(ceiling.value)}.",
    )
    rows = []
    for row in _shown_rows(report, some(table, outcome="found")).itertuples():
        own_five = one(table, outcome="own_five", domain=row.domain, variant=row.variant)
        cells = [_estimate(row), _estimate(own_five), Cell(number(row.n, 0))]
        rows.append([_where(report, row), *cells])
    yield ReportTable(
        f"The share of answers in “{people.name}” that five words cover",
        "Means over n targets, blanks aside. In brackets, 95% intervals.",
        ["Targets", "The model's five", "People's own five", "n"],
        rows,
    )
