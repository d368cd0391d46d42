from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from corpora.files.layouts.gaps import TARGET
from corpora.text import segments
from predictions import availability, reading, removing, runs, trials
from predictions.forms import RunForm, TrialForm
from predictions.models import Run
from predictions.standing import runs_of, standings, totals
from predictions.surprisal.tables import Level
from studies.access import SEES_RESULTS, study_page
from studies.forms import posted, refusals_on
from studies.models import Membership, Role

ITEMS_A_PAGE = 20
RUNS_A_PAGE = 20


@study_page(*SEES_RESULTS, post=[Role.ADMIN])
def run_list(request: HttpRequest, member: Membership) -> HttpResponse:
    surprisal_only = "surprisal_only" in request.GET
    proposal = availability.propose_model(member.study, surprisal_only=surprisal_only)
    initial = {
        "sentence_set": request.GET.get("set"),
        "model_name": proposal.model.name,
        "surprisal_only": surprisal_only,
    }
    form = RunForm(member.study, initial=initial, **posted(request, "start"))
    if form.is_valid():
        with refusals_on(form):
            sentence_set = member.study.sets.get(pk=form.cleaned_data["sentence_set"])
            try:
                run = runs.start_run(sentence_set, again=False, **form.settings())
            except runs.AlreadyRun as finished:
                messages.info(request, str(finished))
                run = finished.run
            return redirect("predictions:run", member.study_id, run.pk)
    page = Paginator(runs_of(member.study), RUNS_A_PAGE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "standings": standings(page), "proposal": proposal}
    return render(request, "predictions/runs.html", context)


@study_page(*SEES_RESULTS)
def one_run(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    run = get_object_or_404(runs_of(member.study), pk=pk)
    items = run.sentence_set.items.filter(retired_at=None, sentence_set__is_ready=True)
    page = Paginator(items.order_by("position"), ITEMS_A_PAGE).get_page(request.GET.get("page"))
    has_surprisal = run.surprisal or run.every_word
    context = {
        "run": run,
        "has_surprisal": has_surprisal,
        "standing": standings([run])[0],
        "totals": totals(run),
        "outdated_runs": run.outdated_runs.all(),
        "tables": _surprisal_tables(run),
        "page": page,
        "items": reading.side_by_side(run, list(page)),
        "legend": reading.legend(surprisal=has_surprisal),
        "form": TrialForm(member.study, initial={"model_name": run.model, "mode": run.mode}),
    }
    return render(request, "predictions/run.html", context)


def _surprisal_tables(run: Run) -> list[tuple[Level, str]]:
    """Those that would have rows, each with what a row is."""
    regions = run.sentence_set.regions
    tables = [(Level.WORDS, "word"), (Level.SENTENCES, "sentence")]
    if regions:
        tables.insert(1, (Level.REGIONS, "region"))
    if TARGET in regions:
        tables.append((Level.SUPPLIED, "supplied word"))
    return tables


@study_page(Role.ADMIN)
@require_POST
def resume_run(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    runs.resume(get_object_or_404(runs_of(member.study), pk=pk))
    return redirect("predictions:run", member.study_id, pk)


@study_page(Role.ADMIN)
@require_POST
def add_measure(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    measure = request.POST.get("measure")
    runs.add_measures(
        get_object_or_404(runs_of(member.study), pk=pk),
        every_word=measure == "every_word",
        context_cosines=measure == "context_cosines",
    )
    return redirect("predictions:run", member.study_id, pk)


@study_page(Role.ADMIN)
@require_POST
def repeat_run(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    second = runs.repeat(get_object_or_404(runs_of(member.study), pk=pk))
    return redirect("predictions:run", member.study_id, second.pk)


@study_page(Role.ADMIN)
@require_POST
def replace_run(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    replacement = runs.replace(get_object_or_404(runs_of(member.study), pk=pk))
    return redirect("predictions:run", member.study_id, replacement.pk)


@study_page(Role.ADMIN)
@require_POST
def delete_run(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    run = get_object_or_404(runs_of(member.study), pk=pk)
    removing.delete_run(run)
    messages.success(request, f"The run of {run.label} was deleted. Judgements are kept.")
    return redirect("predictions:runs", member.study_id)


@study_page(*SEES_RESULTS)
def try_sentence(request: HttpRequest, member: Membership, pk: int | None = None) -> HttpResponse:
    trial = None if pk is None else get_object_or_404(member.trials, pk=pk)
    if trial:
        initial = {
            "text": trial.marked_text,
            "model_name": trial.model,
            "mode": trial.mode,
            "supplied_words": ", ".join(trial.supplied_words),
        }
    else:
        # A model that has run is already downloaded.
        loaded = runs_of(member.study).exclude(revision="").first()
        model_name = loaded.model if loaded else availability.propose_model(member.study).model.name
        initial = {"model_name": model_name}
    form = TrialForm(member.study, initial=initial, **posted(request, "try"))
    if form.is_valid():
        with refusals_on(form):
            trial = trials.try_sentence(member, **form.cleaned_data)
            return redirect("predictions:trial", member.study_id, trial.pk)
    context = {
        "form": form,
        "trial": trial,
        "parts": trial and segments(trial.text, reading.trial_words(trial)),
        "supplied": trial and reading.tried_words(trial),
        "legend": reading.legend(surprisal=True),
        "earlier": [other for other in member.trials.order_by("-pk") if other != trial],
    }
    return render(request, "predictions/trial.html", context)
