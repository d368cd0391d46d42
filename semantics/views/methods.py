from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from semantics import library, neighbours, similarities, wordnets
from semantics.forms import CorpusForm, MethodForm, NeighboursForm, WordnetChoiceForm
from semantics.library import Shelf
from semantics.models import Corpus, Method, SelectedSimilarity
from semantics.science.presets import PRESETS
from studies import jobs
from studies.access import MANAGES_STUDY, SEES_RESULTS, study_page
from studies.forms import posted, refusals_on
from studies.models import Membership

SIDE_BY_SIDE = 4


def with_status(rows: list[library.Row]) -> list[tuple[library.Row, jobs.Status]]:
    statuses = jobs.statuses(row.work for row in rows)
    return [(row, statuses[row.work]) for row in rows]


@study_page(*SEES_RESULTS, post=MANAGES_STUDY)
def methods(request: HttpRequest, member: Membership) -> HttpResponse:
    study, wordnet = member.study, wordnets.of_study(member.study)
    initial = {"name": wordnet.name or wordnet.missing}
    form = WordnetChoiceForm(study.language, initial=initial, **posted(request, "wordnet"))
    if form.is_valid():
        wordnets.choose(study, form.cleaned_data["name"])
        return redirect("semantics:methods", study.pk)
    rows = list(Shelf.of(study).rows(Method))
    selected = {similarity.method_key: similarity for similarity in similarities.of_study(study)}
    context = {
        "methods": [
            (row, status, selected.pop(row.key, None)) for row, status in with_status(rows)
        ],
        "orphans": selected.values(),
        "comparing": similarities.group(study.pk),
        "wordnet": wordnet,
        "wordnet_form": form,
    }
    return render(request, "semantics/methods.html", context)


@study_page(*SEES_RESULTS)
def presets(request: HttpRequest, member: Membership) -> HttpResponse:
    return render(request, "semantics/presets.html", {"presets": PRESETS.values()})


@study_page(*SEES_RESULTS)
def new_method(request: HttpRequest, member: Membership, preset: str) -> HttpResponse:
    if preset not in PRESETS:
        raise Http404
    shelf = Shelf.of(member.study)
    form = MethodForm(shelf, PRESETS[preset], **posted(request, "build"))
    if form.is_valid():
        with refusals_on(form):
            method = library.new_method(shelf, preset, **form.cleaned_data)
            library.start(method, form.cleaned_data.get("file"))
            return redirect("semantics:methods", member.study_id)
    return render(request, "semantics/new_method.html", {"form": form, "preset": PRESETS[preset]})


@study_page(*SEES_RESULTS)
@require_POST
def select(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    similarities.select(
        member.study, get_object_or_404(Shelf.of(member.study).ready(Method), pk=pk)
    )
    return redirect("semantics:methods", member.study_id)


@study_page(*SEES_RESULTS)
@require_POST
def unselect(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    similarities.unselect(get_object_or_404(SelectedSimilarity, pk=pk, study=member.study))
    return redirect("semantics:methods", member.study_id)


@study_page(*SEES_RESULTS)
@require_POST
def delete_method(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    library.delete(get_object_or_404(library.deletable(Method, member), pk=pk))
    return redirect("semantics:methods", member.study_id)


@study_page(*SEES_RESULTS)
def corpora(request: HttpRequest, member: Membership) -> HttpResponse:
    shelf, form = Shelf.of(member.study), CorpusForm(**posted(request, "upload"))
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            library.start(library.new_corpus(shelf, file.name, form.cleaned_data["label"]), file)
            return redirect("semantics:corpora", member.study_id)
    context = {"form": form, "corpora": with_status(list(shelf.rows(Corpus)))}
    return render(request, "semantics/corpora.html", context)


@study_page(*SEES_RESULTS)
@require_POST
def delete_corpus(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    library.delete(get_object_or_404(library.deletable(Corpus, member), pk=pk))
    return redirect("semantics:corpora", member.study_id)


@study_page(*SEES_RESULTS)
def nearest(request: HttpRequest, member: Membership) -> HttpResponse:
    form = NeighboursForm(request.GET if "word" in request.GET else None)
    spaces = list(neighbours.spaces(Shelf.of(member.study)))
    ticked = [space for space in spaces if str(space.pk) in request.GET.getlist("space")]
    ticked = ticked or spaces[:SIDE_BY_SIDE]
    word = form.cleaned_data["word"] if form.is_valid() else ""
    columns = [neighbours.nearest(space, word) for space in ticked if word]
    context = {"form": form, "spaces": spaces, "ticked": ticked, "word": word, "columns": columns}
    return render(request, "semantics/neighbours.html", context)
