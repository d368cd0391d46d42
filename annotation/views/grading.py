"""The grading screen, for annotators and for adjudication, and an annotator's own work."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation import adjudication, display, grading, progress, table_1
from annotation.forms import SearchForm
from annotation.models import Plan
from annotation.roles_and_limits import GRADES, LONGEST_COMMENT, RUNS_THE_TEAM
from annotation.suggestions.work import why_none
from studies.access import study_page
from studies.models import Membership
from studies.translating import translated

PAGE_SIZE = 30


@translated
@study_page(*GRADES)
@ensure_csrf_cookie
def grade(request: HttpRequest, member: Membership) -> HttpResponse:
    return render(request, "annotation/grade.html", _screen(member))


@study_page(*RUNS_THE_TEAM)
@ensure_csrf_cookie
def adjudicate(request: HttpRequest, member: Membership) -> HttpResponse:
    asked = request.GET.get("list", "")
    chosen = {"list": asked if asked in adjudication.LISTS else "waiting"}
    return render(request, "annotation/adjudicate.html", _screen(member) | chosen)


@translated
@study_page(*GRADES)
def my_work(request: HttpRequest, member: Membership) -> HttpResponse:
    form = SearchForm(request.GET)
    work = grading.own_work(member, **(form.cleaned_data if form.is_valid() else {}))
    page = Paginator(work, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "page": page,
        "cards": display.for_annotator(member, list(page)),
        "progress": progress.own(member),
        "overview": progress.overview(member),
        "scale": Plan.of(member.study_id).scale.translated(gettext),
    }
    return render(request, "annotation/my_work.html", context)


def _screen(member: Membership) -> dict[str, Any]:
    plan = Plan.of(member.study_id)
    language = member.study.language
    scale = plan.scale_in(language).translated(gettext)
    return {
        "guidelines": plan.shown_guidelines,
        "scale": scale,
        "has_suggestions": not why_none(member.study),
        "language_of_examples": (
            table_1.language_of_examples(language) if scale.is_table_1 else language
        ),
        "longest_comment": LONGEST_COMMENT,
        # See static/annotation/first_release.js.
        "owner": f"{member.pk}-{member.joined_at:%Y%m%d%H%M%S}",
    }
