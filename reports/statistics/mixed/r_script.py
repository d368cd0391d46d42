"""Writes `analysis.R`: the functions in `refit.R`, then a description of each fitted model.

Users' text enters it only through `_string`. Formulas hold only the names that `Names` gave out.
"""

import math
import re
from collections.abc import Iterable, Mapping
from importlib import resources

from reports.statistics.mixed import names
from reports.statistics.mixed.results import Fit, TermRole
from reports.statistics.mixed.specification import Family

# Anything else is written as its code point, so the script is ASCII, and reads alike in any locale.
NEEDS_ESCAPE = re.compile(r"[^A-Za-z0-9 _.:()+-]")


def analysis_script(fits_by_file: Mapping[str, Iterable[Fit]], about: str = "") -> str:
    """Each key names the CSV, beside the script, that holds the table of its fits."""
    functions = resources.files(__package__).joinpath("refit.R").read_text("utf-8")
    models = [_model(file, fit) for file, fits in fits_by_file.items() for fit in fits]
    return (
        f"{functions}\nreport <- {_string(about)}\n\nmodels <- {_lines(models, depth=0)}\n\n"
        "fits <- lapply(models, refit)\n"
        "check(models, fits)\n"
    )


def _model(file: str, fit: Fit) -> str:
    model, coding = fit.model, fit.coding
    flags = [
        _list(column=_string(column), value=str(int(value)))
        for column, value in model.flags.items()
    ]
    subset = [
        _list(column=_string(column), text=_string(text)) for column, text in model.subset.items()
    ]
    contrasts = [
        _list(
            name=_string(each.name),
            column=_string(each.contrast.column),
            level=_string(each.contrast.level),
            reference=_string(each.contrast.reference),
            centre=_number(each.centre),
        )
        for each in coding.indicators
    ]
    reported = [
        _list(
            term=_string(each.name),
            estimate=_number(each.value),
            error=_number(each.error),
            widening=_number(each.widening),
            df=str(each.freedom),
            p=_number(each.p),
        )
        for each in fit.coefficients
    ]
    frequency_columns = [
        each.term.columns[0]
        for each in fit.coefficients
        if each.term.role is TermRole.LOG_FREQUENCY
    ]
    # lme4 measures a random effect in residual standard deviations, if there are any.
    unit = fit.residual_deviation or 1
    theta = [f"{_string(each.name)} = {_number(each.deviation / unit)}" for each in fit.spreads]
    parts = {
        "formula": fit.formula,
        "logistic": "TRUE" if model.family is Family.LOGISTIC else "FALSE",
        "file": _string(file),
        "rows": str(fit.rows),
        "flags": _lines(flags, depth=2),
        "subset": _lines(subset, depth=2),
        "complete": _strings(coding.numeric_columns),
        "outcome": _list(name=_string(coding.outcome_name), column=_string(model.outcome)),
        "groups": _groups(fit),
        "log_frequency": _strings(frequency_columns),
        "contrasts": _lines(contrasts, depth=2),
        "theta": _lines(theta, depth=2),
        "reported": _lines(reported, depth=2),
    }
    return _lines([f"{name} = {code}" for name, code in parts.items()], depth=1)


def _groups(fit: Fit) -> str:
    model = fit.model
    groups = {names.ITEM: _strings(model.item)}
    if model.word is not None:
        groups[names.WORD] = _strings([*model.item, model.word])
    if model.annotator is not None:
        groups[names.ANNOTATOR] = _strings([model.annotator])
    return _list(**groups)


def _string(text: str) -> str:
    escaped = NEEDS_ESCAPE.sub(lambda found: f"\\U{{{ord(found[0]):x}}}", text)
    return f'"{escaped}"'


def _strings(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(_string, texts))})"


def _number(value: float) -> str:
    return "NA" if math.isnan(value) else f"{value:.12g}"


def _list(**code_by_name: str) -> str:
    return f"list({', '.join(f'{name} = {code}' for name, code in code_by_name.items())})"


def _lines(elements: list[str], depth: int) -> str:
    """A list with an element a line, inside `depth` other such lists."""
    if not elements:
        return "list()"
    indent = "  " * depth
    body = ",\n".join(f"{indent}  {element}" for element in elements)
    return f"list(\n{body}\n{indent})"
