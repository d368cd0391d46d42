from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation import progress
from annotation.suggestions import work as suggestions
from corpora.desk import missing
from predictions.standing import runs_of, standings
from semantics import wordnets
from studies import capabilities, jobs, translating
from studies.access import ANY_ROLE, MANAGES_STUDY, study_page
from studies.models import Membership
from workflows import next_step
from workflows.starter import downloads


@study_page(*ANY_ROLE)
def overview(request: HttpRequest, member: Membership) -> HttpResponse:
    grading = progress.overview(member)
    context = {"study": member.study, "member": member, "grading": grading}
    if member.is_admin or member.is_researcher:
        return render(request, "workflows/overview.html", context | _stages(member, grading))
    translating.follow_reader(request)
    context["step"] = next_step.for_annotator(member, grading)
    return render(request, "workflows/annotators_overview.html", context)


def _stages(member: Membership, grading: progress.Overview) -> dict[str, Any]:
    study = member.study
    sets = list(study.sets.filter(archived_at=None).order_by("pk"))
    suggesting = suggestions.group(study.pk)
    statuses = jobs.statuses([suggesting, *(each.work for each in sets)])
    state = next_step.StudyState(
        sets=[(each, statuses[each.work]) for each in sets],
        missing_variants=missing.totals(sets),
        runs=standings(runs_of(study).filter(sentence_set__in=sets)),
        downloads=downloads.unfinished(study),
        grading=grading,
    )
    choose_step = next_step.for_admin if member.is_admin else next_step.for_researcher
    return {
        "state": state,
        "step": choose_step(member, state),
        "lacking": [each for each in capabilities.of_study(study) if not each.is_present],
        "suggesting": statuses[suggesting],
        "no_suggestions": suggestions.why_none(study),
        "wordnet": wordnets.of_study(study),
    }


@study_page(*MANAGES_STUDY)
@require_POST
def retry_starter(request: HttpRequest, member: Membership) -> HttpResponse:
    downloads.try_again(member.study)
    return redirect("workflows:overview", member.study_id)
