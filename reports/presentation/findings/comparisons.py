"""What the findings say of variants against their baseline, and of other runs against this one."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reports.analysis import verdicts
from reports.analysis.report import Report
from reports.analysis.verdicts import Verdict
from reports.presentation import naming
from reports.presentation.blocks import Paragraph, listed, number, percent, plural, some
from reports.presentation.comparisons import PLACES
from reports.presentation.findings.wording import cannot_be_tested, higher_or_lower, too_few
from reports.terms import ALL

IN_PROSE = {"score": "the score", "hit": "the hit rate", "surprisal": "surprisal"}
LEADS = {
    Verdict.HIGHER: "{outcome} is higher in {subjects} than in {reference}.",
    Verdict.LOWER: "{outcome} is lower in {subjects} than in {reference}.",
    Verdict.NEGLIGIBLE: "{outcome} is about the same in {subjects} as in {reference}.",
}
MOST_SPELT_OUT = 3
UNLIKE_VIEWS = "A masked model sees both sides of a word, and a left-to-right one only the left."


@dataclass(frozen=True)
class Comparison:
    """One outcome in a subject and in a reference. `row.value` is the first less the second."""

    subject: str
    subject_mean: float
    reference_mean: float
    row: Any


def variants(report: Report) -> Iterator[Paragraph]:
    by_reference = defaultdict(list)
    for row in report.contrasts[report.contrasts.n > 0].itertuples():
        sides = [(row.variant, row.variant_mean), (row.baseline, row.baseline_mean)]
        if report.design.is_paper:
            sides.reverse()
        (subject, subject_mean), (reference, reference_mean) = sides
        name = naming.variant_in_prose(report, subject)
        by_reference[reference].append(Comparison(name, subject_mean, reference_mean, row))
    section = "word-order" if report.design.is_paper else "variants"
    for reference, compared in by_reference.items():
        yield _finding(report, compared, naming.variant_in_prose(report, reference), section)


def runs(report: Report) -> Iterator[Paragraph]:
    if not report.rivals:
        return
    tests = some(report.runs, targets=ALL)
    compared = [
        Comparison(f"“{row.run}”", row.other_run, row.this_run, row)
        for row in tests[tests.n > 0].itertuples()
    ]
    if not compared:
        return
    finding = _finding(report, compared, "this run", "runs")
    settings = [report.sample.results.settings, *(rival.settings for rival in report.rivals)]
    if len({each.sees_both_sides for each in settings}) > 1:
        finding = replace(finding, text=f"{finding.text} {UNLIKE_VIEWS}")
    yield finding


def _finding(
    report: Report, compared: Sequence[Comparison], reference: str, section: str
) -> Paragraph:
    """The lead has every verdict on the score, and each clear one on the other outcomes."""
    leads, evidence = [], []
    for outcome in IN_PROSE:
        own = [each for each in compared if each.row.outcome == outcome]
        if not own:
            continue
        for verdict, alike in _by_verdict(report, own).items():
            if outcome == "score" or verdict in (Verdict.HIGHER, Verdict.LOWER):
                leads.append(_verdict_sentence(report, verdict, alike, reference))
        evidence.append(_evidence(own, reference))
    return Paragraph(" ".join(leads), " ".join(evidence), section)


def _by_verdict(report: Report, own: list[Comparison]) -> dict[Verdict, list[Comparison]]:
    negligible = verdicts.negligible_difference(report.sample, own[0].row.outcome)
    found = defaultdict(list)
    for each in own:
        found[verdicts.verdict(each.row.joint_low, each.row.joint_high, negligible)].append(each)
    return {verdict: found[verdict] for verdict in Verdict if verdict in found}


def _verdict_sentence(
    report: Report, verdict: Verdict, alike: list[Comparison], reference: str
) -> str:
    outcome, subjects = IN_PROSE[alike[0].row.outcome], [each.subject for each in alike]
    if verdict is not Verdict.TOO_FEW:
        return LEADS[verdict].format(
            outcome=outcome.capitalize(), subjects=listed(subjects), reference=reference
        )
    question = f"whether {outcome} in {listed(subjects, 'or')} differs from that in {reference}"
    if all(cannot_be_tested(each.row) for each in alike):
        return f"No test can say {question}, since the difference never varies."
    return too_few(report, question)


def _evidence(own: list[Comparison], reference: str) -> str:
    outcome = own[0].row.outcome
    if len(own) == 1:
        return _one_comparison(own[0], reference)
    clearest = sorted(own, key=lambda each: (math.isnan(each.row.p), each.row.p))
    spelt_out = clearest[: MOST_SPELT_OUT if outcome == "score" else 1]
    differences = listed([_difference(each) for each in spelt_out])
    if len(spelt_out) == len(own):
        return f"Against {reference}, {IN_PROSE[outcome]} is {differences}."
    return f"At its clearest, {IN_PROSE[outcome]} is {differences}."


def _one_comparison(each: Comparison, reference: str) -> str:
    outcome, difference = each.row.outcome, _difference(each)
    if outcome == "score":
        return (
            f"Over the {plural(each.row.n, 'word')} that both have, the score is "
            f"{number(each.subject_mean)} in {each.subject} and {number(each.reference_mean)} in "
            f"{reference}: {difference}."
        )
    if outcome == "hit":
        return (
            f"The hit rates are {percent(each.subject_mean)} and {percent(each.reference_mean)}: "
            f"{difference}."
        )
    return (
        f"Surprisal is {number(each.subject_mean, 1)} and {number(each.reference_mean, 1)} bits: "
        f"{difference}."
    )


def _difference(each: Comparison) -> str:
    outcome = each.row.outcome
    unit = "bits" if outcome == "surprisal" else ""
    return higher_or_lower(each.row, each.subject, PLACES[outcome], unit)
