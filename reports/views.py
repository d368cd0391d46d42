from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.resolution import ScoreSource
from annotation.suggestions import work as suggestions
from predictions.models import Run
from reports import builds, files, filter_form
from reports.models import Build
from reports.requesting import ReportRequest, checked
from reports.selection import Selection, SelectionSerializer, reportable_runs
from reports.word_queries import WordsSerializer
from semantics import similarities
from studies import jobs
from studies.access import study_page
from studies.errors import Conflict, Refusal
from studies.models import Membership, Role, Study

WORDS_A_PAGE = 25
DOWNLOADS = {"name": "downloads", "title": "Downloads"}


def _is_pinned(requested: ReportRequest) -> bool:
    return requested.asked.get("snapshot") == requested.build.pk


def _waiting(request: HttpRequest, requested: ReportRequest) -> HttpResponseBase:
    """Shows progress, above the previous report if there is one.

    The page reloads when the build ends, so its address must first name that build. Otherwise it
    would ask for a newer one each time, for as long as anyone is grading.
    """
    status = jobs.status(requested.build.work)
    if status.is_done or not _is_pinned(requested):
        return redirect(_pinned(request, requested))
    is_report = request.path == reverse("reports:report", args=[requested.study.pk])
    if is_report and (earlier := builds.forerunner(requested.build)):
        return _show(request, replace(requested, build=earlier), status)
    return render(request, "reports/waiting.html", {"requested": requested, "status": status})


def _unfinished(selection: Selection, study: Study) -> list[str]:
    """Work that will still change this report."""
    groups = {run.work: "predictions" for run in selection.runs}
    groups[similarities.group(study.pk)] = "similarity measures"
    if selection.source == ScoreSource.SUGGESTIONS:
        groups[suggestions.group(study.pk)] = "suggestions"
    return sorted({groups[name] for name, each in jobs.statuses(groups).items() if each.is_active})


def _show(
    request: HttpRequest, requested: ReportRequest, coming: jobs.Status | None
) -> HttpResponseBase:
    document, selection = requested.document, requested.selection
    tabs = [*document["tabs"], DOWNLOADS]
    tab = next((each for each in tabs if each["name"] == request.GET.get("section")), tabs[0])
    context: dict[str, Any] = {
        "requested": requested,
        "coming": coming,
        "document": document,
        "tabs": tabs,
        "unfinished": _unfinished(selection, requested.study),
        "filters": filter_form.fields(
            requested.runs, selection.runs, selection.as_query(), document
        ),
    }
    if tab is tabs[0]:
        context |= {"section": document["sections"][0], "figures_build": requested.build}
        return render(request, "reports/report.html", context)

    evidence = requested.evidence
    ready = {section["name"]: section for section in requested.sections()}
    context |= {"section": ready.get(tab["name"], tab), "figures_build": evidence}
    if not evidence.is_ready:
        status = jobs.status(evidence.work)
        if status.is_done:
            # It has ended in this very moment.
            return redirect(request.get_full_path())
        # While a newer report is coming, the address is pinned to that one.
        if not coming and not _is_pinned(requested):
            return redirect(_pinned(request, requested))
        context["evidence_coming"] = status
    if tab is DOWNLOADS:
        context |= _downloads(requested, list(ready.values()))
    return render(request, "reports/report.html", context)


def _pinned(request: HttpRequest, requested: ReportRequest) -> str:
    return requested.pin(request.path, request.GET)


def _downloads(requested: ReportRequest, sections: list[dict[str, Any]]) -> dict[str, Any]:
    blocks = [block for section in sections for block in section["blocks"]]
    drawn = {block["name"] for block in blocks if block["kind"] == "figure"}
    tables = requested.document["tables"]
    return {
        "files": files,
        "tables": {name: text for name, text in files.CSVS.items() if Path(name).stem in tables},
        "figures": {name: title for name, title in files.FIGURES.items() if name in drawn},
    }


def _choose_again(
    request: HttpRequest, runs: list[Run], asked: dict[str, Any], refusal: Refusal
) -> HttpResponseBase:
    """Says why there is no such report, under the filters that lead to another."""
    context = {
        "problem": refusal,
        "section": {"name": request.GET.get("section", "")},
        "filters": filter_form.fields(runs, runs, asked, {}),
    }
    return render(request, "reports/no_such_report.html", context, status=400)


@study_page(Role.RESEARCHER)
def report(request: HttpRequest, member: Membership) -> HttpResponseBase:
    asked = checked(SelectionSerializer, request.GET)
    try:
        requested = ReportRequest.of(member.study, asked, files.PAGES)
    except Refusal as refusal:
        if runs := reportable_runs(member.study):
            return _choose_again(request, runs, asked, refusal)
        return render(request, "reports/empty.html")
    if not requested.build.is_ready:
        return _waiting(request, requested)
    return _show(request, requested, None)


@study_page(Role.RESEARCHER)
def words(request: HttpRequest, member: Membership) -> HttpResponseBase:
    requested = ReportRequest.of(member.study, checked(WordsSerializer, request.GET), files.PAGES)
    if requested.has_lost_its_snapshot:
        raise Conflict(builds.SNAPSHOT_GONE)
    if not requested.build.is_ready:
        return _waiting(request, requested)
    if not requested.evidence.is_ready:
        status = jobs.status(requested.evidence.work)
        if status.is_done or not _is_pinned(requested):
            return redirect(_pinned(request, requested))
        return render(request, "reports/waiting.html", {"requested": requested, "status": status})
    found: Any = requested.words()
    page = Paginator(found, WORDS_A_PAGE).get_page(request.GET.get("page"))
    context = {"requested": requested, "document": requested.document, "words": found, "page": page}
    return render(request, found.template, context)


@study_page(Role.RESEARCHER)
def figure(request: HttpRequest, member: Membership, name: str) -> HttpResponseBase:
    snapshot = checked(SelectionSerializer, request.GET).get("snapshot")
    build = get_object_or_404(Build, study=member.study, pk=snapshot, taken_at__isnull=False)
    if not (path := build.folder / f"{name}.svg").exists():
        raise Http404
    policy = {
        "Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    }
    return FileResponse(path.open("rb"), content_type=files.content_type(path.name), headers=policy)


@study_page(Role.RESEARCHER)
def download(request: HttpRequest, member: Membership, name: str) -> HttpResponseBase:
    requested = ReportRequest.of_file(member.study, checked(SelectionSerializer, request.GET), name)
    if requested.has_lost_its_snapshot:
        raise Conflict(builds.SNAPSHOT_GONE)
    # Once the address names the build, a page with its progress is what is asking.
    if not _is_pinned(requested):
        builds.wait(requested.build)
    return requested.download() if requested.build.is_ready else _waiting(request, requested)
