"""The section on mixed models."""

import math
from collections.abc import Iterator

from reports.analysis import mixed_models, model_terms
from reports.analysis.mixed_models import ModelQuestion
from reports.analysis.report import Report
from reports.presentation import naming
from reports.presentation.blocks import (
    Block,
    Cell,
    Paragraph,
    ReportTable,
    interval,
    listed,
    number,
    p_value,
    places_for,
    plural,
)
from reports.presentation.links import behind, region_behind, spans_behind
from reports.presentation.measures import unknown_choice
from reports.statistics.mixed.results import Coefficient, Fit, NoFit, TermRole
from reports.statistics.mixed.specification import Family
from reports.terms import REGION, SENTENCE

PLURAL_OUTCOMES = {"hit": "hits", "judgement": "judgements"}
ROWS = {
    "score": "A row is a counted target.",
    "hit": "A row is a predicted target, graded or not. Estimates are log odds of a hit.",
    "surprisal": "A row is a predicted target, graded or not.",
    "judgement": "A row is one annotator's step for one candidate word of a counted target, "
    "whichever run proposed it. Hits need no grading, so this is mostly about misses.",
    SENTENCE: "A row is a sentence, with the sum over its words and punctuation.",
    REGION: "A row is this region of one sentence, with the sum over its words. The p-values are "
    "not corrected for the number of regions.",
}


def applies(report: Report) -> bool:
    has_predictions = bool(report.sample.targets.pieces.notna().any())
    return has_predictions or report.has_measures or mixed_models.models_sums_of_surprisal(report)


def section(report: Report) -> Iterator[Block]:
    if mixed_models.has_several_baselines(report):
        yield Paragraph("There are no mixed models.", mixed_models.SEVERAL_BASELINES)
        return
    yield Paragraph(
        "These are the adjusted analyses.",
        "Each estimate holds the model's other terms fixed. The findings quote the unadjusted "
        "tests, such as the paired difference on the words that two variants share, so their "
        "p-values are not these. Decide which you will report before you compare them.",
    )
    yield from unknown_choice(report)
    for question, fit in report.once(mixed_models.answers):
        if isinstance(fit, NoFit):
            lead = f"There is no model of {_outcome(question)}."
            yield Paragraph(lead, model_terms.WHY_NO_FIT[fit.obstacle])
        else:
            yield _table(report, question, fit)
    yield Paragraph(
        "",
        "Formulas are in lme4's syntax. To check every estimate with R, unpack report.zip and run "
        "analysis.R.",
    )


def _outcome(question: ModelQuestion) -> str:
    if question.measure:
        return f"“{question.measure.label}”"
    return PLURAL_OUTCOMES.get(question.kind, question.name)


def _table(report: Report, question: ModelQuestion, fit: Fit) -> ReportTable:
    names = mixed_models.namer(report, question)
    places = places_for(min(each.error for each in fit.coefficients))
    rows = [_row(names.fixed(each.term), each, places) for each in fit.coefficients]
    size = Cell("Rows", f"from {naming.items(report, fit.items)}")
    kind = "Logistic" if fit.model.family is Family.LOGISTIC else "Linear"
    is_mixed = bool(fit.spreads)
    return ReportTable(
        f"{kind} {'mixed model' if is_mixed else 'model'} of {_outcome(question)}",
        " ".join(_notes(report, question, fit, places)),
        ["Fixed effect", "Estimate", "Standard error", "t", "df", "p"],
        rows,
        totals=[[size, _size(question, fit), *[Cell("")] * 4]],
        formula=fit.formula,
    )


def _row(label: str, each: Coefficient, places: int) -> list[Cell]:
    if math.isnan(each.p):
        estimate = Cell(number(each.value, places), model_terms.WHY_NO_TEST)
        return [Cell(label), estimate, *[Cell("–")] * 4]
    return [
        Cell(label),
        Cell(number(each.value, places), interval(each.low, each.high, places)),
        Cell(number(each.error, places)),
        Cell(number(each.value / each.error)),
        Cell(number(each.freedom, 0)),
        Cell(p_value(each.p)),
    ]


def _size(question: ModelQuestion, fit: Fit) -> Cell:
    if question.kind == "judgement":
        return Cell(number(fit.rows, 0))
    if question.measure:
        rows = spans_behind(question.measure.level).showing(question.measure.column)
    elif question.kind == REGION:
        rows = region_behind(REGION, question.region).showing("surprisal")
    elif question.kind == SENTENCE:
        rows = spans_behind(SENTENCE).showing("surprisal")
    elif question.kind == "score":
        rows = behind().showing("score")
    else:
        rows = behind(stage="predicted").showing(question.kind)
    if _needs_frequency(fit):
        rows = rows.where(has_frequency=1)
    return rows.count(fit.rows)


def _needs_frequency(fit: Fit) -> bool:
    return fit.model.log_frequency in fit.coding.numeric_columns


def _notes(report: Report, question: ModelQuestion, fit: Fit, places: int) -> Iterator[str]:
    names = mixed_models.namer(report, question)
    if question.measure:
        yield f"A row is a {question.measure.level} that has the measure, graded or not."
    else:
        yield ROWS[question.kind]
    if question.kind in ("surprisal", REGION, SENTENCE):
        yield naming.surprisal_source(report, is_summed=question.kind != "surprisal")
    if _needs_frequency(fit) and fit.rows_without_frequency:
        yield f"This leaves out {plural(fit.rows_without_frequency, 'row')} with no frequency."
    yield "In brackets, 95% intervals."
    roles = {each.term.role for each in fit.coefficients}
    if TermRole.MAIN_EFFECT in roles and report.design.shared_factors:
        yield "A main effect is the mean over the other factors' levels."
    if TermRole.MAIN_EFFECT in roles and report.design.is_paper and report.has_targets:
        yield "The findings take the difference between the orders the other way round."
    deviations = [
        f"{number(each.deviation, places)} for {_uncapitalised(names.subject(each.term))}"
        for each in fit.spreads
    ]
    if fit.residual_deviation is not None:
        deviations.append(f"{number(fit.residual_deviation, places)} for the residual")
    if deviations:
        yield f"The standard deviation is {listed(deviations)}."
    yield from map(names.why, fit.dropped)


def _uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]
