"""The section on the researcher's own measures, and what the findings say of the chosen one."""

from collections.abc import Iterator
from typing import Any

from reports.analysis import measures, spans, verdicts
from reports.analysis.report import Report
from reports.analysis.spans import Measure
from reports.analysis.verdicts import Verdict
from reports.presentation import naming
from reports.presentation.blocks import (
    MOST_ROWS,
    Block,
    Cell,
    Paragraph,
    ReportTable,
    cut_note,
    plural,
    some,
)
from reports.presentation.correlations import METHODS
from reports.presentation.findings.wording import cannot_be_tested, estimated
from reports.presentation.links import spans_behind

MOST_MEASURES = MOST_ROWS // len(measures.AGAINST)
IN_FINDINGS = {"surprisal": "surprisal", "score": "the score"}
LEADS = {
    Verdict.HIGHER: "“{measure}” rises with {other}.",
    Verdict.LOWER: "“{measure}” falls as {other} rises.",
    Verdict.NEGLIGIBLE: "“{measure}” has little or no link with {other}.",
    Verdict.TOO_FEW: "There are too few {noun}s to say whether “{measure}” goes with {other}.",
}
POINTS = (
    "A point is a word, a region or a sentence, as your file gave the measure. Its surprisal is "
    "the sum over its words, and its score and cosines are means over its targets, "
    "hits included. Only the score waits for grading. In brackets, 95% intervals, which are not "
    "corrected for their number."
)


def unknown_choice(report: Report) -> Iterator[Paragraph]:
    if report.measure and not spans.chosen_measures(report):
        yield Paragraph(
            f"“{report.measure}” is not a measure.",
            "A measure is a column that has numbers and nothing else. Choose another.",
        )


def section(report: Report) -> Iterator[Block]:
    yield from unknown_choice(report)
    chosen, known = spans.chosen_measures(report), report.once(spans.measures)
    others = [each for each in known if each not in chosen]
    shown = [*chosen, *others][:MOST_MEASURES]
    rows = [row for measure in shown for row in _rows(report, measure)]
    if not rows:
        yield Paragraph(
            "There is nothing to set the measures against.",
            "The run has no surprisal, cosine or score where they have values.",
        )
        return
    yield ReportTable(
        "Correlations of your measures",
        f"{POINTS} {naming.surprisal_source(report)}"
        + cut_note(shown, len(known), "measures", "measure_correlations.csv"),
        ["Measure", "Against", *METHODS.values(), "n"],
        rows,
        labels=2,
    )
    yield Paragraph(
        "",
        "The measure that is chosen above is also in the findings, the mixed models and the means "
        "by region.",
    )


def _rows(report: Report, measure: Measure) -> Iterator[list[Cell]]:
    own = some(report.once(measures.correlations), measure=measure.label)
    label = Cell(measure.name, f"of {measure.level}s")
    for against, heading in measures.AGAINST.items():
        by_method = list(some(own, against=against).itertuples())
        if by_method[0].n:
            points = spans_behind(measure.level).showing(measure.column, against=against)
            estimates = [points.estimate(row.method, row) for row in by_method]
            yield [label, Cell(heading), *estimates, points.count(by_method[0].n)]
            label = Cell("")


def findings(report: Report) -> Iterator[Paragraph]:
    for measure in spans.chosen_measures(report):
        tests = [measures.correlate(report, measure, each, ["pearson"]) for each in IN_FINDINGS]
        rows = [row for test in tests for row in test.itertuples() if row.n]
        if rows:
            leads = [_lead(report, measure, row) for row in rows]
            evidence = [_evidence(report, measure, row) for row in rows]
            yield Paragraph(" ".join(leads), " ".join(evidence), "measures")


def _lead(report: Report, measure: Measure, row: Any) -> str:
    verdict = verdicts.verdict(row.low, row.high, verdicts.NEGLIGIBLE_CORRELATION)
    names = {"measure": measure.label, "other": IN_FINDINGS[row.against]}
    if cannot_be_tested(row):
        return "No test can say whether “{measure}” goes with {other}.".format(**names)
    return LEADS[verdict].format(noun=report.design.item_noun, **names)


def _evidence(report: Report, measure: Measure, row: Any) -> str:
    text = (
        f"Over {plural(row.n, measure.level)}, Pearson's r with {IN_FINDINGS[row.against]} is "
        f"{estimated(row, with_p=True)}."
    )
    return f"{text} {naming.surprisal_source(report)}" if row.against == "surprisal" else text
