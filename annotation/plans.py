"""Changes a study's plan: who grades what, the guidelines and the scale."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from annotation import guidelines, history, tasks
from annotation.models import Card, Change, Judgement, Plan, Ruling, Suggestion
from annotation.queue import cases, fast_sql, team
from annotation.scale import OwnSteps, Scale
from annotation.suggestions import work as suggestions
from studies.errors import Conflict, Refusal
from studies.models import Membership, Study

BUDGET = ["item_budget", "word_percent"]
SETTINGS = ["overlap", "sample_overlap", "sample_percent", *BUDGET, "suggestions", "guidelines"]
SETTING = Change.Kind.SETTING
FIXED = (
    "Grading has started, so the scale's steps, labels and examples are fixed. "
    "Its values can still be changed."
)


@transaction.atomic
def update(
    admin: Membership,
    steps: OwnSteps | None = None,
    values: Mapping[str, float] | None = None,
    saw: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Plan:
    """`steps` are the study's own, lowest first. An empty list means Table 1.

    Judgements are steps, so new `values` for the scale's rows change only scores.
    `saw` has what the admin saw, by the names of `current_values`. It must still hold.
    """
    # Saves take this lock too, so a first judgement comes wholly before a new scale or after it.
    Study.touch(admin.study_id)
    plan = Plan.of(admin.study_id)
    before, scale_before = current_values(plan), plan.scale
    _check_unchanged(before, saw or {}, asked={**settings, **(values or {})})

    vars(plan).update(settings)
    if guidelines.is_built_in(_as_a_form_sends(plan.guidelines)):
        plan.guidelines = ""
    after = current_values(plan)
    entries: list[history.Entry] = [(SETTING, name, before[name], after[name]) for name in settings]
    if steps is not None:
        _set_steps(plan, steps)
        entries.append((SETTING, "scale", before["steps"], describe(plan.scale)))
    if values:
        entries += _set_values(plan, values)
    plan.scale.check()
    plan.save()
    if plan.scale.is_table_1 != scale_before.is_table_1:
        _follow_kind_of_scale(admin.study, plan.scale)
    history.record(admin, entries)
    cases.follow_plan(admin.study_id)
    if any(before[name] != getattr(plan, name) for name in BUDGET):
        tasks.requeue(admin.study_id)
    return plan


def has_grading_started(study_id: int) -> bool:
    """Whether anyone has stored a step: in a judgement, in practice or in a ruling."""
    members = team.everyone(study_id)
    judgements = Judgement.objects.filter(target__case__study=study_id)
    return Ruling.objects.filter(member__in=members).exists() or judgements.exists()


def current_values(plan: Plan) -> dict[str, Any]:
    """Each setting and each row of the scale, by its name, and the scale as a whole."""
    scale = plan.scale
    settings = {name: getattr(plan, name) for name in SETTINGS}
    settings["guidelines"] = _as_a_form_sends(plan.shown_guidelines)
    whole_scale = {"scale": scale.fingerprint, "steps": describe(scale)}
    return settings | whole_scale | {row.name: row.value for row in scale.rows}


def describe(scale: Scale) -> str:
    """On one line, for the history."""
    if scale.is_table_1:
        return "Table 1"
    described = []
    for step in reversed(scale.steps):
        example = f", as in {step.example}" if step.example else ""
        described.append(f"{step.key}: {step.label} ({step.value:g}{example})")
    return " · ".join(described)


def _check_unchanged(
    stored: Mapping[str, Any], saw: Mapping[str, Any], asked: Mapping[str, Any]
) -> None:
    for name, seen in saw.items():
        if stored.get(name) not in (seen, asked.get(name, seen)):
            raise Conflict(
                "Someone changed the same thing after you opened this page, so nothing was saved. "
                "Save again to replace their change with yours."
            )


def _set_steps(plan: Plan, steps: OwnSteps) -> None:
    own_steps = [
        {
            "label": _on_one_line(step["label"]),
            "value": step["value"],
            "example": _on_one_line(step.get("example", "")),
        }
        for step in steps
    ]
    if _wording(own_steps) != _wording(plan.own_steps) and has_grading_started(plan.study_id):
        raise Conflict(FIXED)
    plan.own_steps = own_steps


def _set_values(plan: Plan, values: Mapping[str, float]) -> list[history.Entry]:
    rows = {row.name: row for row in plan.scale.rows}
    if set(values) - set(rows):
        raise Refusal(f"The scale's rows are: {', '.join(rows)}.")
    if plan.own_steps:
        for name, value in values.items():
            plan.own_steps[rows[name].step]["value"] = value
    else:
        plan.values = plan.values | dict(values)
    return [(SETTING, rows[name].label, rows[name].value, value) for name, value in values.items()]


def _follow_kind_of_scale(study: Study, scale: Scale) -> None:
    """Suggestions are steps of Table 1, so they come and go with it."""
    if scale.is_table_1:
        suggestions.catch_up(study)
        return
    Suggestion.objects.filter(target__sentence_set__study=study).delete()
    for card in Card.objects.filter(member__in=team.everyone(study.pk)):
        bare_rows = [Card.row(row["word"], row["text"]) for row in card.rows]
        fast_sql.store_changed(card, rows=bare_rows)


def _wording(own_steps: OwnSteps) -> list[tuple[str, str]]:
    return [(step["label"], step["example"]) for step in own_steps]


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _as_a_form_sends(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
