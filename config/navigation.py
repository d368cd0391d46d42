"""Where every page belongs: the bar of sections, and under it the row of one section's pages.

A study's labels are in the language of the page that shows them, so Italian above an Italian Grade.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django import template
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from annotation.roles_and_limits import GRADES, RUNS_THE_TEAM
from studies.access import ANY_ROLE, MANAGES_STUDY, SEES_RESULTS
from studies.models import Membership, Role

register = template.Library()


@dataclass(frozen=True)
class Page:
    label: StrOrPromise
    view: str
    roles: Collection[Role] = ANY_ROLE
    # Other views that mark this page as the current one. A view that no page names marks the
    # first page of its app.
    also: Collection[str] = ()

    def covers(self, view: str) -> bool:
        return view == self.view or view in self.also


@dataclass(frozen=True)
class Section:
    label: StrOrPromise
    # The bar leads to the first of them that the member may open.
    pages: Sequence[Page]


OVERVIEW = "workflows:overview"

SENTENCES = [
    Page(_("Sets"), "corpora:sets", SEES_RESULTS, also=["reports:set_export"]),
    Page(_("Frequency bands"), "corpora:bands", SEES_RESULTS),
]
PREDICTIONS = [
    Page(_("Runs"), "predictions:runs", SEES_RESULTS, also=["reports:run_download"]),
    Page(_("Try a sentence"), "predictions:try", SEES_RESULTS, also=["predictions:trial"]),
    Page(_("Cloze"), "cloze:groups", SEES_RESULTS),
]
GRADING = [
    # Before Grade, which hands out targets as soon as it is opened.
    Page(_("Progress"), "annotation:team", RUNS_THE_TEAM),
    Page(_("Grade"), "annotation:grade", GRADES),
    Page(_("My work"), "annotation:my_work", GRADES),
    Page(_("Plan and scale"), "annotation:plan", RUNS_THE_TEAM, also=["annotation:scale"]),
    Page(_("Practice and decisions"), "annotation:decisions", RUNS_THE_TEAM),
    Page(_("Agreement"), "annotation:agreement", RUNS_THE_TEAM),
    Page(_("Adjudication"), "annotation:adjudicate", RUNS_THE_TEAM),
    Page(_("Import grades"), "annotation:imports", RUNS_THE_TEAM, also=["annotation:import"]),
    Page(_("History"), "annotation:history", RUNS_THE_TEAM),
]
SIMILARITY = [
    Page(_("Methods"), "semantics:methods", SEES_RESULTS),
    Page(_("Add a method"), "semantics:presets", SEES_RESULTS, also=["semantics:new_method"]),
    Page(_("Corpora"), "semantics:corpora", SEES_RESULTS),
    Page(_("Neighbours"), "semantics:neighbours", SEES_RESULTS),
    Page(
        _("Synonym tests"),
        "semantics:tests",
        SEES_RESULTS,
        also=["semantics:test", "semantics:sitting"],
    ),
]
# Its tabs depend on the study's data, so the report fills the second row itself.
REPORT = [Page(_("Report"), "reports:report", [Role.RESEARCHER])]
SETTINGS = [
    Page(_("General"), "workflows:settings", MANAGES_STUDY),
    Page(_("People"), "studies:people", MANAGES_STUDY),
]

# In the order in which a study is done.
SECTIONS = [
    Section(_("Sentences"), SENTENCES),
    Section(_("Predictions"), PREDICTIONS),
    Section(_("Grading"), GRADING),
    Section(_("Similarity"), SIMILARITY),
    Section(_("Report"), REPORT),
    Section(_("Settings"), SETTINGS),
]
# Someone who only grades has two pages. Both fit in the bar.
ANNOTATORS_SECTIONS = [
    Section(page.label, [page])
    for page in (
        Page(_("Grade"), "annotation:grade"),
        Page(_("My work"), "annotation:my_work"),
    )
]
SITE = [
    Page("Models and pipelines", "studies:site"),
    Page("Accounts", "studies:accounts", also=["studies:reset"]),
    Page("Wordnets", "semantics:wordnets"),
]


@dataclass(frozen=True)
class Tab:
    label: StrOrPromise
    path: str
    is_current: bool


@dataclass(frozen=True)
class Navigation:
    bar: list[Tab] = field(default_factory=list)
    row: list[Tab] = field(default_factory=list)
    # The labels of the current section and page.
    section: StrOrPromise = ""
    page: StrOrPromise = ""


@register.simple_tag(takes_context=True)
def find_navigation(context: template.Context) -> Navigation:
    request = context.get("request")
    if not request or not request.resolver_match:
        return Navigation()
    view = request.resolver_match.view_name
    if member := getattr(request, "member", None):
        return _in_study(member, view)
    site_page = _covering(SITE, view)
    if site_page and getattr(request.user, "is_owner", False):
        return Navigation(row=_row(SITE, site_page), section="Site", page=site_page.label)
    return Navigation()


def _in_study(member: Membership, view: str) -> Navigation:
    sections = _sections_of(member)
    pages = [page for section in sections for page in section.pages]
    current = _covering(pages, view) or _first_of_its_app(pages, view)
    bar = [
        Tab(section.label, _path(section.pages[0], member.study_id), current in section.pages)
        for section in sections
    ]
    for section in sections:
        if current and current in section.pages:
            row = _row(section.pages, current, member.study_id)
            return Navigation(bar, row, section.label, current.label)
    return Navigation(bar)


def _sections_of(member: Membership) -> list[Section]:
    """The overview, and each section with just the pages that the member may open."""
    roles = set(member.roles)
    found = [Section(member.study.name, [Page("Overview", OVERVIEW)])]
    for section in ANNOTATORS_SECTIONS if member.only_grades else SECTIONS:
        if pages := [page for page in section.pages if roles.intersection(page.roles)]:
            found.append(Section(section.label, pages))
    return found


def _covering(pages: Sequence[Page], view: str) -> Page | None:
    return next((page for page in pages if page.covers(view)), None)


def _first_of_its_app(pages: Sequence[Page], view: str) -> Page | None:
    app, _, _ = view.partition(":")
    return next((page for page in pages if page.view.startswith(f"{app}:")), None)


def _row(pages: Sequence[Page], current: Page, *address_parts: int) -> list[Tab]:
    """A section of one page needs no row."""
    if len(pages) == 1:
        return []
    return [Tab(page.label, _path(page, *address_parts), page is current) for page in pages]


def _path(page: Page, *address_parts: int) -> str:
    return reverse(page.view, args=address_parts)
