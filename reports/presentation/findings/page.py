"""A report's first section."""

from collections.abc import Callable, Iterator

from reports.analysis.report import Report
from reports.presentation import domains, measures, minimal_pairs, naming, regions
from reports.presentation.blocks import Block, Figure, Paragraph, one, plural
from reports.presentation.findings import comparisons, correlations, people, scores
from reports.presentation.findings import regions as by_region
from reports.terms import ALL

# In order. Keep each quick: a reader waits for them all.
FINDINGS: list[Callable[[Report], Iterator[Paragraph]]] = [
    correlations.progress,
    correlations.findings,
    scores.level,
    scores.chance,
    comparisons.variants,
    by_region.findings,
    minimal_pairs.findings,
    measures.findings,
    scores.domains,
    scores.frequency,
    comparisons.runs,
    people.findings,
]


def section(report: Report) -> Iterator[Block]:
    if report.sample.counted.empty:
        yield from _without_scores(report)
        return
    yield Paragraph(
        "",
        "A target is hit if it is among its own candidates, and missed otherwise. A hit has a top "
        "score by rule, so correlations come first without hits.",
    )
    for finding in FINDINGS:
        yield from finding(report)
    yield Paragraph(
        "",
        f"Each question has one test. Intervals treat {report.design.item_noun}s, not words, as "
        f"the sample. {naming.surprisal_note(report)}",
    )
    origin = " This is Figure 1 of the paper, from these data." if report.facts.is_starter else ""
    yield Figure(
        "figure_1",
        "Each sentence's mean score, and its first candidates' mean cosine and probability, in "
        f"descending order of score. Hits are included.{origin}",
    )
    yield domains.coverage(report)


def _without_scores(report: Report) -> Iterator[Block]:
    """What waits for no grading, and then why there is no more."""
    blocks: list[Block] = [
        *by_region.findings(report),
        *minimal_pairs.findings(report),
        *measures.findings(report),
        *regions.figure_block(report),
    ]
    yield from blocks
    if report.has_units and not blocks and len(report.whole_sample.sentences):
        yield Paragraph(
            "The run measures every word's surprisal.",
            "Under Downloads, word_surprisal.csv has a row a word, and sentence_surprisal.csv a "
            f"row a sentence. {naming.surprisal_source(report, is_summed=True)}",
        )
    if report.has_units and not report.has_targets:
        yield Paragraph("", "This run measures only surprisal, so there is nothing to grade.")
    else:
        yield from _why_there_are_none(report)


def _why_there_are_none(report: Report) -> Iterator[Block]:
    has_targets = one(report.coverage, domain=ALL).targets > 0
    if not has_targets and report.sample.results.out_of_reach:
        yield Paragraph(
            "This run was made in an earlier text, and has none of these targets.",
            "An admin can replace it under Predictions › Runs.",
        )
        return
    if not has_targets:
        yield Paragraph("No target passes these filters.", "Widen them to see a report.")
        return
    if report.is_provisional and report.why_no_suggestions:
        yield Paragraph("There are no scores yet.", report.why_no_suggestions)
        return
    targets, items, noun = report.sample.targets, report.sample.items, report.design.item_noun
    waiting = targets.item[targets.score.isna() & ~targets.excluded].value_counts()
    text = (
        f"Statistics of scores begin when the first {noun} of the grading order has all its scores."
    )
    if len(waiting):
        first = items.draw[waiting.index].sort_index().idxmin()
        lacking = plural(waiting[first], "target")
        text += f" {noun.capitalize()} {items.id[first]} waits for {lacking}."
    yield Paragraph(f"No {noun} is counted yet.", text)
    yield domains.coverage(report)
