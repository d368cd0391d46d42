"""How the numbers were worked out. A statistic that the report lacks gets no sentence."""

from collections.abc import Iterator

from annotation.statistics.jackknife import MOST_GROUPS
from reports.analysis import chance as chance_analysis
from reports.analysis import mixed_models, verdicts
from reports.analysis.domains import FEWEST_ITEMS_TESTED, MOST_DOMAINS_TESTED
from reports.analysis.report import Report
from reports.presentation.methods import references, wording
from reports.presentation.methods.references import Citations
from reports.presentation.methods.summaries import covered


def coverage(report: Report, cite: Citations) -> Iterator[str]:
    yield covered(report)
    if not report.has_targets:
        return
    yield from report.stimuli.budget
    yield (
        f"Each set is scored in a random order (its seed is {report.facts.seed}), stratified by "
        "domain."
    )
    targets = report.sample.targets
    if not (targets.counted | targets.excluded).all():
        yield (
            "Hits are settled at once while misses wait, so statistics count only what comes "
            "before the first unfinished item of that order."
        )


def correlations(report: Report, cite: Citations) -> Iterator[str]:
    if report.sample.counted.empty:
        return
    yield (
        "Pearson's r, Spearman's ρ and Kendall's τ-b were computed over sentences, targets and "
        "candidates, the last in fully graded targets only."
    )
    yield (
        "A sentence's absolute value is the sum over its targets, and its weighted value is their "
        "mean, which does not grow with the sentence's length."
    )
    yield (
        "A hit ties cosine to score by construction, so each level is given both without and with "
        "hits. The test of a link is Pearson's r over the targets that were missed."
    )
    yield "A word that lacks a value is left out of both sides of that value's correlations."


def chance(report: Report, cite: Citations) -> Iterator[str]:
    if report.dealt.empty:
        return
    yield (
        "Each target was dealt the candidates of a random target of the same category from another "
        f"item, {chance_analysis.DEALS} times over, and these were given suggested steps."
    )
    yield (
        f"They were compared with the suggested scores of the same {len(report.dealt):,} targets."
    )
    if len(report.sample.counted) > chance_analysis.MOST_TARGETS:
        yield "Those targets were drawn at random."


def intervals(report: Report, cite: Citations) -> Iterator[str]:
    has_spans = report.has_measures or (report.has_units and report.design.contrasts)
    items = len(report.whole_sample.items) if has_spans else report.sample.counted.item.nunique()
    if not items:
        return
    yield (
        "All the variants and words of an item are one cluster. Intervals are 95%, from a "
        f"jackknife over items {cite(references.JACKKNIFE)} with Student's t, on Fisher's scale "
        "for correlations."
    )
    if items > MOST_GROUPS:
        yield f"For the jackknife, items were dealt at random into at most {MOST_GROUPS} groups."
    yield (
        "A correlation with one point an item has Fisher's interval, with the variances for "
        f"ρ {cite(references.BONETT_AND_WRIGHT)} and for τ-b {cite(references.FIELLER)}."
    )


def comparisons(report: Report, cite: Citations) -> Iterator[str]:
    counted = report.sample.counted
    if counted.empty:
        return
    if counted.aligned.any():
        yield (
            "Each variant was compared with its baseline on the words that both have, by the "
            "mean paired difference and Cohen's d for paired data."
        )
    if report.rivals:
        yield (
            "Runs were compared on the targets that both count, by the mean paired difference and "
            "Cohen's d for paired data."
        )
    if counted.aligned.any() or report.rivals:
        yield (
            "The interval of d combines those of the mean and of the standard deviation, by the "
            "method of variance estimates recovery."
        )
    if counted.domain.nunique() > 1:
        yield (
            f"Domains were compared by Welch's test {cite(references.WELCH)}, among the "
            f"{MOST_DOMAINS_TESTED} largest that have {FEWEST_ITEMS_TESTED} items or more."
        )
    yield "Each question has one two-sided test, shown with the interval that agrees with it."
    if len(report.design.contrasts) > 1 or len(report.rivals) > 1:
        yield (
            "Where several variants or runs were compared on one outcome, both p-values and "
            "intervals have Bonferroni's correction."
        )
    yield f"The tables of subgroups are corrected within each family {cite(references.HOLM)}."
    in_score = verdicts.negligible_difference(report.sample, "score")
    yield (
        "An effect was called absent only if its whole interval lay near zero: within "
        f"{verdicts.NEGLIGIBLE_CORRELATION:g} for a correlation, {in_score:.3g} for a difference "
        f"in score, and {verdicts.negligible_slope(report.sample):.3g} for ten times the frequency."
    )


def frequency(report: Report, cite: Citations) -> Iterator[str]:
    if not report.sample.has("log_frequency"):
        return
    yield (
        "For the total effect, score was regressed by least squares on the base-10 logarithm of "
        "the count plus one, variant and domain. It was regressed again with the number of pieces "
        "as a further term, and on one-piece targets alone."
    )


def software(report: Report, cite: Citations) -> Iterator[str]:
    facts, versions = report.facts, dict(report.facts.versions)
    if not mixed_models.fits(report):
        del versions["gpboost"]
    yield (
        f"The statistics were computed from the data as they stood on "
        f"{wording.day(facts.taken_at)}, with {wording.software(versions, cite)}."
    )
