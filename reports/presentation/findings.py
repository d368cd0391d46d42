"""The findings, in plain sentences. Each claims only what its interval or corrected test allows."""

import math
from collections.abc import Iterator
from typing import Any

from reports.analysis.correlations import tested
from reports.analysis.frequency import ONE_PIECE
from reports.analysis.report import Report
from reports.presentation.blocks import Paragraph, number, one, p_value, plural, some
from reports.terms import ALL

LEVEL = 0.05


def findings(report: Report) -> Iterator[Paragraph]:
    for finding in (_correlation, _domains, _word_order, _frequency, _runs):
        yield from finding(report)
    yield Paragraph("", "P-values are corrected within each family of tests.")


def _told(value: float, row: Any, places: int = 2) -> str:
    if math.isnan(value):
        return row.note.replace(": ", " (") + ")"
    if math.isnan(row.low):
        return f"{number(value, places)} ({row.note})"
    low, high = number(row.low, places), number(row.high, places)
    return f"{number(value, places)} (95% interval {low} to {high})"


def _p(p: float) -> str:
    return "no test is possible" if math.isnan(p) else f"p = {p_value(p)}".replace("= <", "<")


def _correlation(report: Report) -> Iterator[Paragraph]:
    pearson = some(report.overall, method="pearson")
    cosine, probability = (
        one(pearson, unit="weighted", measure=name) for name in ("cosine", "probability")
    )
    trends = [
        f"{verb} with {' and with '.join(names)}"
        for verb, sign in (("rise", 1), ("fall", -1))
        if (names := [r.measure for r in (cosine, probability) if sign * r.low > 0 < sign * r.high])
    ]
    if trends:
        lead = f"Scores {' and '.join(trends)}."
    elif math.isnan(cosine.low) and math.isnan(probability.low):
        lead = "The data cannot yet say how scores go with cosine or probability."
    else:
        lead = "Scores show no clear link with cosine or probability."
    text = (
        f"Over {plural(cosine.n, 'sentence')}, the weighted correlation with cosine is "
        f"{_told(cosine.r, cosine)}. With probability, the figure comparable with the paper's, "
        f"it is {_told(probability.r, probability)}."
    )
    words, misses = (
        one(table, unit="target", measure="cosine", method="pearson")
        for table in (report.overall, report.overall_without_hits)
    )
    if not math.isnan(words.r + misses.r):
        text += (
            f" Word by word, cosine gives {number(words.r)}, or {number(misses.r)} without hits."
        )
    if cosine.low > 0 and words.low > 0 > misses.low:
        lead = f"{lead[:-1]}, but the link with cosine is not clear without the hits."
    yield Paragraph(lead, text, "correlations")


def _domains(report: Report) -> Iterator[Paragraph]:
    test = one(report.domain_tests, statistic="mean", measure="score")
    if math.isnan(test.p):
        return
    means = tested(some(report.domains, outcome="score"))
    lowest, *_, highest = means.sort_values("value", kind="stable").itertuples()
    among = f"Among the {test.domains} largest, mean" if test.domains > 2 else "Mean"
    text = (
        f"{among} scores range from {number(lowest.value)} in {lowest.domain} to "
        f"{number(highest.value)} in {highest.domain} ({_p(test.p_holm)})."
    )
    slopes = one(report.domain_tests, statistic="correlation", unit="weighted", measure="cosine")
    if not math.isnan(slopes.p):
        verdict = "differ" if slopes.p_holm < LEVEL else "do not clearly differ"
        text += f" Their weighted correlations with cosine {verdict} ({_p(slopes.p_holm)})."
    lead = "differ in" if test.p_holm < LEVEL else "do not clearly differ in"
    yield Paragraph(f"Domains {lead} score.", text, "domains")


def _word_order(report: Report) -> Iterator[Paragraph]:
    score, hit, surprisal = some(report.word_order, grouping=ALL).itertuples()
    if not score.n:
        return
    if math.isnan(score.p):
        lead = "The data cannot yet say whether word order matters to the score."
    elif score.p_holm < LEVEL:
        lead = f"Words score {'higher' if score.difference > 0 else 'lower'} in canonical order."
    else:
        lead = "Word order makes no clear difference to the score."
    text = (
        f"Over {plural(score.n, 'aligned word')}, the score is {number(score.canonical)} in "
        f"canonical order and {number(score.non_canonical)} in non-canonical order "
        f"({_p(score.p_holm)}). Hit rates are {hit.canonical:.0%} and {hit.non_canonical:.0%} "
        f"({_p(hit.p_holm)})."
    )
    if surprisal.n:
        text += (
            f" Surprisal is {number(surprisal.canonical, 1)} and "
            f"{number(surprisal.non_canonical, 1)} bits ({_p(surprisal.p_holm)})."
        )
    yield Paragraph(lead, text, "word-order")


def _frequency(report: Report) -> Iterator[Paragraph]:
    every, whole = (
        one(report.regression, term="log10_frequency", targets=name) for name in (ALL, ONE_PIECE)
    )
    if math.isnan(every.p):
        return
    if every.p_holm >= LEVEL:
        exception = ", except among one-piece words" * bool(whole.p_holm < LEVEL)
        lead = f"Frequency has no clear effect of its own{exception}."
    else:
        holds = whole.p_holm < LEVEL and whole.value * every.value > 0
        lead = f"Frequent words score {'higher' if every.value > 0 else 'lower'}, " + (
            "even among one-piece words." if holds else "but not clearly among one-piece words."
        )
    text = (
        "With pieces, variant and domain held fixed, ten times the frequency changes the score by "
        f"{number(every.value, 3)} ({_p(every.p_holm)}). On one-piece targets alone the change is "
        f"{number(whole.value, 3)} ({_p(whole.p_holm)})."
    )
    pieces = one(report.regression, term="pieces")
    if not math.isnan(pieces.p):
        text += (
            f" Each further piece changes it by {number(pieces.value, 3)} ({_p(pieces.p_holm)})."
        )
    yield Paragraph(lead, text, "frequency")


def _runs(report: Report) -> Iterator[Paragraph]:
    if not report.rivals:
        return
    scores = some(report.runs, targets=ALL, outcome="score").dropna(subset="p")
    if scores.empty:
        return
    best = one(scores, difference=scores.difference.max())
    if best.p_holm < LEVEL and best.difference > 0:
        lead = f"“{best.run}” scores higher than this run."
    elif ((scores.p_holm < LEVEL) & (scores.difference < 0)).all():
        lead = "This run scores highest."
    else:
        best_other = "The other run" if len(scores) == 1 else "The best of the other runs"
        lead = f"{best_other} does not clearly differ from this one."
    yield Paragraph(
        lead,
        f"On the {plural(best.n, 'target')} that both count, “{best.run}” scores "
        f"{number(best.other_run)} against this run's {number(best.this_run)} ({_p(best.p_holm)}).",
        "runs",
    )
