"""Which mixed models a report has. Each is fitted to a table just as it is downloaded."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from reports.analysis import model_terms, regions, spans, tidy
from reports.analysis.dictionary import FACTOR, MEASURE
from reports.analysis.report import Report
from reports.analysis.spans import Measure
from reports.statistics.mixed import r_script
from reports.statistics.mixed.results import Fit, NoFit
from reports.statistics.mixed.specification import Factor, Family, Model
from reports.terms import REGION, SENTENCE, WORD

ITEM = ("cluster",)
COUNTED, NOT_EXCLUDED = {"counted": True}, {"excluded": False}
# What is the same thing across an item's variants, in `measures.csv`.
SAME_SPAN = {WORD: "alignment", REGION: "region", SENTENCE: None}
SEVERAL_BASELINES = (
    "The pooled sets have different baselines, so no one model suits them all. Choose one set."
)


@dataclass(frozen=True)
class ModelQuestion:
    # score, hit, surprisal, judgement or measure. For sums of surprisal, region or sentence.
    kind: str
    # The download that has its rows.
    table: str
    model: Model
    measure: Measure | None = None

    @property
    def region(self) -> str:
        return self.model.subset["region"]

    @property
    def name(self) -> str:
        if self.kind == REGION:
            return f"surprisal in the region “{self.region}”"
        if self.kind == SENTENCE:
            return "sentences' surprisal"
        return f"measure: {self.measure.label}" if self.measure else self.kind


def has_several_baselines(report: Report) -> bool:
    return len(set(report.design.baselines)) > 1


def questions(report: Report) -> list[ModelQuestion]:
    """Only the score and the judgements wait for grading."""
    if has_several_baselines(report):
        return []
    targets, asked = report.sample.targets, []

    def ask(kind: str, table: str, outcome: str, **terms: Any) -> None:
        model = Model(outcome, _factors(report, table), item=ITEM, **terms)
        asked.append(ModelQuestion(kind, table, model))

    if targets.pieces.notna().any():
        ask("score", "targets", "score", flags=COUNTED)
        ask("hit", "targets", "hit", family=Family.LOGISTIC, flags=NOT_EXCLUDED)
    if targets.surprisal.notna().any():
        ask("surprisal", "targets", "surprisal", flags=NOT_EXCLUDED)
    if not (report.is_provisional or report.all_judgements.empty):
        ask("judgement", "judgements", "step", annotator="annotator", flags=COUNTED)
    if models_sums_of_surprisal(report):
        asked += _of_regions(report) or [_of_sums(report, SENTENCE, {})]
    return [*asked, *(_of_measure(report, each) for each in spans.chosen_measures(report))]


def models_sums_of_surprisal(report: Report) -> bool:
    """They take the place of the targets' surprisal, where there are variants to compare."""
    has_variants = bool(report.design.contrasts) and not report.filters.variant
    return report.has_units and not report.has_targets and has_variants


def _of_regions(report: Report) -> list[ModelQuestion]:
    """A model each, since regions differ in their length, their variance and their effects."""
    known = set(regions.points(report, regions.SURPRISAL).region)
    names = [name for name in spans.region_names(report) if name in known]
    return [_of_sums(report, REGION, {"region": name}) for name in names[: regions.MOST_REGIONS]]


def _of_sums(report: Report, level: str, subset: dict[str, str]) -> ModelQuestion:
    table = f"{level}_surprisal"
    factors = _factors(report, table)
    model = Model("surprisal", factors, item=ITEM, word=None, log_frequency=None, subset=subset)
    return ModelQuestion(level, table, model)


def _of_measure(report: Report, measure: Measure) -> ModelQuestion:
    outcome = tidy.heading(report, "measures", MEASURE, measure.label)
    model = Model(outcome, _factors(report, "measures"), item=ITEM, word=SAME_SPAN[measure.level])
    if measure.level != WORD:
        model = replace(model, log_frequency=None)
    return ModelQuestion("measure", "measures", model, measure)


def _factors(report: Report, table: str) -> tuple[Factor, ...]:
    design = report.design
    if design.shared_factors:
        return tuple(
            Factor(tidy.heading(report, table, FACTOR, factor), levels)
            for factor, levels in design.shared_factors.items()
        )
    if not design.contrasts:
        return ()
    others = (contrast.variant for contrast in design.contrasts)
    return (Factor("variant", (design.baselines[0], *others)),)


def answers(report: Report) -> list[tuple[ModelQuestion, Fit | NoFit]]:
    """This is slow, so the findings must not ask for it."""
    if not (asked := questions(report)):
        return []
    # Nor should they wait for gpboost to load.
    from reports.statistics.mixed.fitting import fit_model

    tables = {name: tidy.frame(report, name) for name in {question.table for question in asked}}
    return [(question, fit_model(tables[question.table], question.model)) for question in asked]


def fits(report: Report) -> list[tuple[ModelQuestion, Fit]]:
    return [(question, fit) for question, fit in report.once(answers) if isinstance(fit, Fit)]


def script(report: Report, about: str) -> str:
    fits_by_file: dict[str, list[Fit]] = {}
    for question, fit in fits(report):
        fits_by_file.setdefault(f"{question.table}.csv", []).append(fit)
    return r_script.analysis_script(fits_by_file, about)


def namer(report: Report, question: ModelQuestion) -> model_terms.Namer:
    brought = tidy.brought_columns(report, question.table)
    columns = {heading: column.name for heading, column in brought.items()}
    columns |= {"word_id": "word", "alignment": "word"}
    return model_terms.Namer(columns, report.design.labels, report.design.self_evident_factors)


def table(report: Report) -> pd.DataFrame:
    """A row for each term of each model, or one that says why the model has no fit."""
    if has_several_baselines(report):
        return pd.DataFrame([{"effect": "none", "note": SEVERAL_BASELINES}])
    rows = []
    for question, fit in report.once(answers):
        about = {
            "model": question.name,
            "family": question.model.family.value,
            "table": f"{question.table}.csv",
            "n": fit.rows,
            "pairs": fit.items,
        }
        if isinstance(fit, NoFit):
            rows.append(about | {"effect": "none", "note": model_terms.WHY_NO_FIT[fit.obstacle]})
        else:
            about["formula"] = fit.formula
            rows += [about | term for term in _terms(fit, namer(report, question))]
    return pd.DataFrame(rows)


def _terms(fit: Fit, names: model_terms.Namer) -> Iterator[dict[str, Any]]:
    for each in fit.coefficients:
        yield {
            "effect": "fixed",
            "term": each.name,
            "description": names.fixed(each.term),
            "value": each.value,
            "error": each.error,
            "low": each.low,
            "high": each.high,
            "df": each.freedom,
            "p": each.p,
            "note": model_terms.WHY_NO_TEST if math.isnan(each.p) else "",
        }
    for spread in fit.spreads:
        description = names.subject(spread.term)
        yield {
            "effect": "random",
            "term": spread.name,
            "description": description,
            "value": spread.deviation,
        }
    if fit.residual_deviation is not None:
        residual = {"term": "Residual", "description": "The residual"}
        yield {"effect": "random", "value": fit.residual_deviation} | residual
    for dropped in fit.dropped:
        description = names.subject(dropped.term)
        yield {"effect": "dropped", "description": description, "note": names.why(dropped)}
