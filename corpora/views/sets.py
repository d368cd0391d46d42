from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from corpora import browsing, configuring, exporting
from corpora.designs import CANONICAL, SENTENCE, SINGLE
from corpora.desk import missing
from corpora.forms import FilterForm, UploadForm
from corpora.imports import commit, uploads
from corpora.models import SentenceSet, Upload
from corpora.set_forms import DesignForm, SetForm
from corpora.views.confirming import asks_first, is_confirmed, other_refusals_on
from studies import jobs
from studies.access import MANAGES_STUDY, SEES_RESULTS, study_page
from studies.forms import posted, refusals_on
from studies.models import Membership

PAGE = 20


def _upload(
    request: HttpRequest, form: UploadForm, member: Membership, **into: Any
) -> HttpResponse | None:
    if form.is_valid():
        with refusals_on(form):
            upload = uploads.start(member.study, **form.cleaned_data, **into)
            return redirect("corpora:preview", member.study_id, upload.pk)
    return None


@study_page(*SEES_RESULTS, post=MANAGES_STUDY)
def sets(request: HttpRequest, member: Membership) -> HttpResponse:
    form = UploadForm(**posted(request, "upload"))
    if response := _upload(request, form, member):
        return response
    every = list(member.study.sets.order_by("created_at"))
    statuses = jobs.statuses(sentence_set.work for sentence_set in every)
    lacking = missing.totals(every)
    previews = member.study.uploads.exclude(state__in=Upload.UNDER_WAY)
    context = {
        "form": form,
        "sets": [(s, statuses[s.work], lacking[s]) for s in every if not s.archived_at],
        "archived": [s for s in every if s.archived_at],
        "previews": previews.defer("preview").order_by("created_at") if member.is_admin else [],
    }
    return render(request, "corpora/sets.html", context)


@study_page(*SEES_RESULTS, post=MANAGES_STUDY)
def one_set(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    sentence_set = get_object_or_404(member.study.sets, pk=pk)
    if posted(request, "abandon"):
        commit.abandon(sentence_set)
        return redirect("corpora:sets", member.study_id)
    form = FilterForm(sentence_set, request.GET)
    form.is_valid()
    items = browsing.search(sentence_set, **form.cleaned_data)
    ids = items.values_list("pk", flat=True)
    # A filter goes through the whole set, so it is run once, not for the count and for the page.
    paginator = Paginator(list(ids) if form.has_changed() else ids, PAGE)
    page = paginator.get_page(request.GET.get("page"))
    shown = browsing.show(member.study, browsing.items_by_id(sentence_set, page))
    if variant := form.cleaned_data.get("variant"):
        for item in shown:
            item.sentences = [each for each in item.sentences if each.variant == variant]
    context = {
        "set": sentence_set,
        "status": jobs.status(sentence_set.work),
        "upload": sentence_set.uploads.filter(state__in=Upload.UNDER_WAY).first(),
        "form": form,
        "page": page,
        "items": shown,
        "missing": missing.totals([sentence_set])[sentence_set],
    }
    return render(request, "corpora/set.html", context)


@study_page(*MANAGES_STUDY)
def add_to_set(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    sentence_set = get_object_or_404(member.study.sets, pk=pk, is_ready=True)
    form = UploadForm(**posted(request, "upload"))
    return _upload(request, form, member, sentence_set=sentence_set) or render(
        request, "corpora/add_to_set.html", {"set": sentence_set, "form": form}
    )


@study_page(*MANAGES_STUDY)
@asks_first
def set_settings(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    sentence_set = get_object_or_404(member.study.sets, pk=pk, is_ready=True)
    if (action := request.POST.get("action")) in ("archive", "restore"):
        configuring.change_set(sentence_set, archived=action == "archive")
        return redirect("corpora:set", member.study_id, pk)
    if action == "name_no_variant":
        configuring.change_design(sentence_set, SINGLE, {CANONICAL: SENTENCE})
        return _saved(request, sentence_set)
    confirmed = is_confirmed(request)
    form = SetForm(sentence_set, **posted(request, "save"))
    if form.is_valid():
        with other_refusals_on(form):
            configuring.change_set(sentence_set, confirmed=confirmed, **form.wanted())
            return _saved(request, sentence_set)
    design_form = DesignForm(sentence_set.design, **posted(request, "design"))
    if design_form.is_valid():
        with other_refusals_on(design_form):
            configuring.change_design(sentence_set, confirmed=confirmed, **design_form.wanted())
            return _saved(request, sentence_set)
    context = {
        "set": sentence_set,
        "form": form,
        "design_form": design_form,
        "is_all_canonical": sentence_set.variants_in_use() == [CANONICAL],
    }
    return render(request, "corpora/set_settings.html", context)


def _saved(request: HttpRequest, sentence_set: SentenceSet) -> HttpResponse:
    messages.success(request, "The set's settings were saved.")
    return redirect("corpora:set", sentence_set.study_id, sentence_set.pk)


@study_page(*SEES_RESULTS)
def template(request: HttpRequest, member: Membership) -> HttpResponseBase:
    return exporting.template(request.GET.get("format", ""))
