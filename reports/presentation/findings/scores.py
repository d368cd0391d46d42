"""What the findings say of the scores: their level, and how they go with domain and frequency."""

import math
from collections.abc import Iterator
from typing import Any

from reports.analysis import domains as domain_analysis
from reports.analysis import verdicts
from reports.analysis.chance import MISSES
from reports.analysis.frequency import FREQUENCY, TOTAL
from reports.analysis.report import Report
from reports.analysis.verdicts import Verdict
from reports.presentation import naming
from reports.presentation.blocks import Paragraph, listed, number, one, percent, plural, some
from reports.presentation.findings.wording import (
    cannot_be_tested,
    estimated,
    p_equals,
    too_few,
    with_interval,
)
from reports.terms import ALL

LEVEL = 0.05
CHANCE_LEADS = {
    Verdict.HIGHER: "Even for the words that were missed, candidates fit better than chance.",
    Verdict.LOWER: "For the words that were missed, candidates fit worse than chance.",
    Verdict.NEGLIGIBLE: "For the words that were missed, candidates fit about as well as chance.",
}
FREQUENCY_LEADS = {
    Verdict.HIGHER: "Frequent words score higher.",
    Verdict.LOWER: "Frequent words score lower.",
    Verdict.NEGLIGIBLE: "Frequency makes little or no difference to the score.",
}
WITH_PIECES_FIXED = {
    Verdict.HIGHER: "With pieces held fixed, frequent words score higher.",
    Verdict.LOWER: "With pieces held fixed, frequent words score lower.",
    Verdict.NEGLIGIBLE: "With pieces held fixed, it makes little or no difference.",
}


def _means(report: Report) -> Any:
    return domain_analysis.means(report.sample, [(), ("domain",)], ["score", "hit"])


def level(report: Report) -> Iterator[Paragraph]:
    """The mean score and the hit rate, and the share of words that could never be hit."""
    score, hit = some(report.once(_means), domain=ALL).itertuples()
    lowest, highest = report.sample.score_range
    hits = round(hit.value * hit.n)
    lead = f"The run hit {hits:,} of {plural(hit.n, 'target')} ({percent(hit.value)})."
    text = f"The mean score is {estimated(score)}, on a scale from {lowest:g} to {highest:g}."
    yield Paragraph(lead, f"{text} {_too_long(report)}".strip(), "domains")


def _too_long(report: Report) -> str:
    most_pieces = report.sample.results.settings.most_pieces
    total = one(report.coverage, domain=ALL)
    if not total.counted_too_long:
        return ""
    share = percent(total.counted_too_long / total.counted_targets)
    if most_pieces == 1:
        text = (
            f"The model's vocabulary cuts {share} of the targets into several pieces, and one mask "
            "cannot hit those"
        )
    else:
        text = (
            f"The model's vocabulary cuts {share} of the targets into more than {most_pieces} "
            "pieces, and this run cannot hit those"
        )
    domains = [one(report.coverage, domain=name) for name in naming.shown_domains(report)]
    shares = [
        f"{percent(row.counted_too_long / row.counted_targets)} in {row.domain}"
        for row in domains
        if row.domain != ALL
    ]
    return f"{text}: {listed(shares)}." if len(shares) > 1 else f"{text}."


def chance(report: Report) -> Iterator[Paragraph]:
    if report.why_no_suggestions:
        yield Paragraph(
            "", "There is no chance level: it needs suggestions, which this study lacks."
        )
        return
    if report.dealt.empty:
        yield Paragraph(
            "",
            "There is no chance level. It needs a suggestion for every candidate, made by this "
            "version with the study's present wordnet, and targets of one category in "
            f"two {report.design.item_noun}s.",
        )
        return
    misses, every = (one(report.chance, domain=ALL, targets=name) for name in (MISSES, ALL))
    if not misses.n:
        return
    negligible = verdicts.negligible_difference(report.sample, "score")
    verdict = verdicts.verdict(misses.low, misses.high, negligible)
    question = "whether candidates for the missed words fit better than chance"
    yield Paragraph(
        CHANCE_LEADS.get(verdict) or _no_verdict(report, misses, question),
        f"Over {plural(misses.n, 'missed word')}, the score by automatic suggestions is "
        f"{number(misses.suggested)}, and {number(misses.chance)} with the candidates of other "
        f"words of the same category: a difference of {estimated(misses, 3, with_p=True)}. With "
        f"the hits, the suggested score is {number(every.suggested)} and chance is "
        f"{number(every.chance)}.",
        "domains",
    )


def _no_verdict(report: Report, row: Any, question: str) -> str:
    if cannot_be_tested(row):
        return f"These data cannot say {question}."
    return too_few(report, question)


def domains(report: Report) -> Iterator[Paragraph]:
    if report.sample.items.domain.nunique() < 2:
        return
    means = domain_analysis.tested(some(report.once(_means), outcome="score"))
    if len(means) < 2:
        fewest = naming.items(report, domain_analysis.FEWEST_ITEMS_TESTED)
        yield Paragraph(
            too_few(report, "whether domains differ in score"),
            f"A test needs two domains whose scores vary, each with at least {fewest} counted.",
            "domains",
        )
        return
    p = domain_analysis.test(means)["p"]
    widest = domain_analysis.widest_difference(means)
    lowest, *others, highest = means.sort_values("value", kind="stable").itertuples()
    if others:
        lead_if_clear = "Domains differ in score."
        text = (
            f"Among the {len(means)} domains that can be tested, the mean score runs from "
            f"{estimated(lowest)} in {lowest.domain} to {estimated(highest)} in {highest.domain}. "
            f"Welch's test of them all gives {p_equals(p)}."
        )
    else:
        lead_if_clear = f"The score is higher in {highest.domain} than in {lowest.domain}."
        text = (
            f"The mean score is {number(highest.value)} in {highest.domain} and "
            f"{number(lowest.value)} in {lowest.domain}: a difference of "
            f"{with_interval(widest.value, widest.low, widest.high, 3, p=p)}."
        )
    if p < LEVEL:
        lead = lead_if_clear
    elif widest.high <= verdicts.negligible_difference(report.sample, "score"):
        lead = "Domains have about the same score."
    else:
        lead = too_few(report, "whether domains differ in score")
    caveat = "Domains have different words, and this takes no account of their frequency or pieces."
    yield Paragraph(lead, f"{text} {caveat}", "domains")


def frequency(report: Report) -> Iterator[Paragraph]:
    if not report.sample.has("log_frequency"):
        yield Paragraph("", "No word here has a known frequency, so its effect is not tested.")
        return
    total, fixed = (one(report.regression, term=FREQUENCY, targets=fit) for fit in (TOTAL, ALL))
    negligible = verdicts.negligible_slope(report.sample)
    verdict, with_pieces_fixed = (
        verdicts.verdict(row.low, row.high, negligible) for row in (total, fixed)
    )
    question = "whether frequency matters to the score"
    leads = [FREQUENCY_LEADS.get(verdict) or _no_verdict(report, total, question)]
    if math.isnan(total.value):
        yield Paragraph(leads[0], f"Its effect is {estimated(total)}.", "frequency")
        return
    text = (
        "Within a variant and a domain, ten times the frequency changes the score by "
        f"{estimated(total, 3, with_p=True)}."
    )
    if report.sample.counted.pieces.nunique() > 1 and not math.isnan(fixed.value):
        text += (
            " With the number of pieces held fixed too, the change is "
            f"{estimated(fixed, 3, with_p=True)}."
        )
        if with_pieces_fixed is not verdict:
            question = "whether it matters among words with the same number of pieces"
            leads.append(WITH_PIECES_FIXED.get(with_pieces_fixed) or too_few(report, question))
    yield Paragraph(" ".join(leads), text, "frequency")
