from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from semantics import synonyms
from semantics.forms import QuestionsForm
from semantics.models import Sitting, SynonymTest
from studies.access import SEES_RESULTS, study_page
from studies.forms import posted, refusals_on
from studies.models import Membership

QUESTIONS_A_PAGE = 120


@study_page(*SEES_RESULTS)
def tests(request: HttpRequest, member: Membership) -> HttpResponse:
    form = QuestionsForm(**posted(request, "upload"))
    if form.is_valid():
        with refusals_on(form):
            added = synonyms.add(member.study, form.cleaned_data["file"])
            return redirect("semantics:test", member.study_id, added.pk)
    listed = member.study.synonym_tests.defer("questions").order_by("created_at")
    return render(request, "semantics/tests.html", {"form": form, "tests": listed})


@study_page(*SEES_RESULTS)
def test(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    shown = get_object_or_404(SynonymTest, pk=pk, study=member.study)
    if posted(request, "delete"):
        synonyms.delete(shown)
        return redirect("semantics:tests", member.study_id)
    if posted(request, "ask"):
        synonyms.put_to_methods(shown)
        return redirect("semantics:test", member.study_id, pk)
    context = {
        "test": shown,
        "ranking": synonyms.ranking(shown),
        "untested": synonyms.untested(shown),
    }
    return render(request, "semantics/test.html", context)


@study_page(*SEES_RESULTS)
def sitting(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    shown = get_object_or_404(Sitting, pk=pk, test__study=member.study)
    page = Paginator(shown.answers, QUESTIONS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "semantics/sitting.html", {"sitting": shown, "page": page})
