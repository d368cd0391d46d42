"""In which regions surprisal differs: by factor in a crossed design, and otherwise by variant."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from reports.analysis import factor_effects, minimal_pairs, regions, verdicts
from reports.analysis.report import Report
from reports.analysis.verdicts import Verdict
from reports.presentation import naming
from reports.presentation.blocks import Paragraph, listed, plural, some
from reports.presentation.findings.wording import jointly_estimated

MOST_SPELT_OUT = 6


def findings(report: Report) -> Iterator[Paragraph]:
    if not (report.has_units and report.has_regions and report.design.contrasts):
        return
    if not (tests := _of_factors(report) or _of_variants(report)):
        return
    clear = [row for row in tests if _verdict(row) in (Verdict.HIGHER, Verdict.LOWER)]
    # An interaction is what a crossed design is for, so it is never crowded out.
    clearest = sorted(clear, key=lambda row: (not _is_interaction(row), row.p))[:MOST_SPELT_OUT]
    evidence = [_evidence(report, row) for row in clear if row in clearest]
    if len(clear) > len(clearest):
        evidence.append(f"These are {len(clearest)} of the {len(clear)} clear effects.")
    if len(tests) > 1:
        tested_regions = plural(len({row.region for row in tests}), "region")
        evidence.append(f"The result is corrected for {len(tests)} tests in {tested_regions}.")
    evidence.append(naming.surprisal_source(report, is_summed=True))
    lead = _where_it_differs(clear) if clear else _why_nowhere(report, tests)
    yield Paragraph(lead, " ".join(evidence), "regions")


def _of_factors(report: Report) -> list[Any]:
    effects = report.once(factor_effects.table)
    if effects.empty:
        return []
    effects = some(effects, outcome=regions.SURPRISAL.name)
    return _tested(effects[effects.region != factor_effects.WHOLE])


def _of_variants(report: Report) -> list[Any]:
    tests = report.once(minimal_pairs.by_region)
    return _tested(tests.assign(region=tests.group, contrasts=None))


def _tested(tests: pd.DataFrame) -> list[Any]:
    return list(tests.dropna(subset="p").itertuples())


def _verdict(row: Any) -> Verdict:
    return verdicts.verdict(row.joint_low, row.joint_high, verdicts.NEGLIGIBLE_BITS)


def _is_interaction(row: Any) -> bool:
    return row.contrasts is not None and len(row.contrasts) > 1


def _where_it_differs(clear: list[Any]) -> str:
    lead = f"The variants clearly differ in surprisal in {_regions(clear)}."
    if interactions := [row for row in clear if _is_interaction(row)]:
        return f"{lead} The factors interact in {_regions(interactions)}."
    return lead


def _why_nowhere(report: Report, tests: list[Any]) -> str:
    if all(_verdict(row) is Verdict.NEGLIGIBLE for row in tests):
        return "The variants differ little or not at all in the regions that could be tested."
    return f"There are too few {report.design.item_noun}s to say whether any region differs."


def _regions(rows: list[Any]) -> str:
    names = [f"“{name}”" for name in dict.fromkeys(row.region for row in rows)]
    return f"the region {names[0]}" if len(names) == 1 else f"the regions {listed(names)}"


def _evidence(report: Report, row: Any) -> str:
    place, estimate = f"In “{row.region}”", jointly_estimated(row)
    if _is_interaction(row):
        return f"{place}, the interaction {row.term} is {estimate}."
    if row.contrasts is None:
        own, other = (naming.variant_in_prose(report, v) for v in (row.variant, row.baseline))
    else:
        [contrast] = row.contrasts
        own, other = f"“{contrast.level}”", f"“{contrast.reference}”"
        if contrast.column not in report.design.self_evident_factors:
            own = f"{contrast.column} {own}"
    direction = "higher" if row.value > 0 else "lower"
    return f"{place}, surprisal is {direction} with {own} than with {other}: {estimate}."
