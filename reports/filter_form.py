"""The row of filters above a report."""

from dataclasses import dataclass
from typing import Any

from annotation.resolution import ScoreSource
from annotation.suggestions.work import why_none
from predictions.models import Run
from reports.selection import design_of, have_scores
from reports.terms import ALL, BAND_LABELS, BANDS

LABELS = {"source": "Scores from"}


@dataclass(frozen=True)
class FilterField:
    name: str
    label: str
    options: list[tuple[str, str]]
    chosen: str


def fields(
    runs: list[Run], shown: list[Run], chosen: dict[str, Any], document: dict[str, Any]
) -> list[FilterField]:
    """`runs` can be chosen, and `shown` are those of the report. `document` may be empty."""
    sets = {str(run.sentence_set_id): run.sentence_set.name for run in runs}
    choices, variants = document.get("choices", {}), design_of(shown).labels
    has_unknown_bands = any(band not in BANDS for band in document.get("bands", []))
    options: dict[str, dict[str, str]] = {
        "run": {str(run.pk): _run_name(run, with_set=len(sets) > 1) for run in runs},
        "set": {"": "The run's own", ALL: "All sets, pooled", **sets},
        "source": {ScoreSource.ANNOTATORS: "Annotators", ScoreSource.SUGGESTIONS: "Suggestions"},
        "domain": _all_or_one_of(choices.get("domain", [])),
        "structure": _all_or_one_of(choices.get("structure", [])),
        "variant": {"": "Both" if len(variants) == 2 else "All", **variants},
        "band": {"": "All", **(BAND_LABELS if has_unknown_bands else BANDS)},
        "measure": _measures(choices.get("measure", [])),
    }
    if why_none(runs[0].sentence_set.study) or not have_scores(shown):
        del options["source"]
    if len(sets) == 1:
        del options["set"]
    if len(variants) == 1 and not chosen.get("variant"):
        del options["variant"]
    if not (choices.get("measure") or chosen.get("measure")):
        del options["measure"]
    # A choice stays on show, even where these sentences have no such domain or variant.
    for name in ("domain", "structure", "variant", "band", "measure"):
        if value := chosen.get(name):
            options[name].setdefault(value, value)
    return [
        FilterField(
            name, LABELS.get(name, name.capitalize()), list(each.items()), str(chosen.get(name, ""))
        )
        for name, each in options.items()
    ]


def _run_name(run: Run, *, with_set: bool) -> str:
    return f"{run.label} · {run.sentence_set.name}" if with_set else run.label


def _measures(names: list[str]) -> dict[str, str]:
    """The first is the default, which holds for another set too."""
    first, *others = names or ["The first"]
    return {"": first} | {name: name for name in others}


def _all_or_one_of(values: list[str]) -> dict[str, str]:
    return {"": "All"} | {value: value for value in values if value}
