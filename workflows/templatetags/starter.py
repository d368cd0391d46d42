from typing import Any

from django import template

from predictions.standing import runs_of
from workflows.starter import downloads

register = template.Library()


@register.inclusion_tag("workflows/starter_models.html", takes_context=True)
def starter_models(context: template.Context) -> dict[str, Any]:
    """Says which of the starter study's models have no run yet, and why."""
    request = context["request"]
    study = request.member.study
    unfinished = downloads.unfinished(study)
    if not unfinished:
        return {}
    loaded = runs_of(study).exclude(revision="")
    return {
        "request": request,
        "downloads": unfinished,
        "models_in_use": sorted(set(loaded.values_list("model_label", flat=True))),
    }
