"""Phrases that several findings use."""

import math
from typing import Any

from reports.analysis.report import Report
from reports.presentation.blocks import level, number, p_value
from reports.presentation.links import reason


def is_unfinished(report: Report) -> bool:
    return not report.sample.items.counted.all()


def too_few(report: Report, question: str) -> str:
    """`question` begins with "whether"."""
    yet = " yet" if is_unfinished(report) else ""
    return f"There are too few {report.design.item_noun}s{yet} to say {question}."


def p_equals(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def with_interval(
    value: float,
    low: float,
    high: float,
    places: int,
    confidence: float = 0.95,
    p: float = math.nan,
) -> str:
    return f"{number(value, places)} ({_evidence(low, high, places, confidence, p)})"


def _evidence(low: float, high: float, places: int, confidence: float, p: float) -> str:
    interval = f"{level(confidence)} interval {number(low, places)} to {number(high, places)}"
    return interval if math.isnan(p) else f"{interval}, {p_equals(p)}"


def higher_or_lower(row: Any, subject: str, places: int = 2, unit: str = "") -> str:
    """A paired difference, `subject` less its reference: "1.57 bits lower in canonical order (…)".

    Tables subtract in either order, so a sign would not tell a reader the direction.
    """
    size = f"{number(abs(row.value), places)} {unit}".strip()
    low, high = row.joint_low, row.joint_high
    if row.value > 0:
        change = f"{size} higher"
    elif row.value < 0:
        change = f"{size} lower"
        # The interval is that of the size.
        low, high = -high, -low
    else:
        change = "neither higher nor lower"
    if math.isnan(row.p):
        return f"{change} in {subject} (no interval: {reason(row)})"
    return f"{change} in {subject} ({_evidence(low, high, places, row.joint_level, row.p_joint)})"


def estimated(row: Any, places: int = 2, *, with_p: bool = False) -> str:
    """A row of `statistics.estimates`: its value and interval, or why it lacks them."""
    if math.isnan(row.value):
        return f"undefined ({reason(row)})"
    if math.isnan(row.low):
        return f"{number(row.value, places)} (no interval: {reason(row)})"
    return with_interval(row.value, row.low, row.high, places, p=row.p if with_p else math.nan)


def jointly_estimated(row: Any) -> str:
    """The same for one of several tests, with the interval and the p-value that allow for them."""
    if math.isnan(row.p):
        return estimated(row)
    return with_interval(row.value, row.joint_low, row.joint_high, 2, row.joint_level, row.p_joint)


def cannot_be_tested(row: Any) -> bool:
    """Whether it is for want of variance that a row has no test, which more items may not mend."""
    return math.isnan(row.p) and row.pairs >= 5
