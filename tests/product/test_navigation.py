import re

import pytest
from django.urls import resolve

from benchmarks import addresses
from tests import factories
from tests.product.test_access import ROUTES, RULE
from tests.workflows.factories import worked_study

LINK = re.compile(r'<a href="(?P<path>[^"]+)"(?P<attributes>[^>]*)>(?P<label>[^<]+)</a>')


def links(page, kind):
    """Those of the bar (`study`) or of the second row (`section-pages`)."""
    found = re.search(f'<nav class="{kind}".*?</nav>', page, re.DOTALL)
    return list(LINK.finditer(found[0])) if found else []


def marked(page, kind):
    return [link["label"] for link in links(page, kind) if "aria-current" in link["attributes"]]


@pytest.mark.parametrize(
    ("roles", "sections"),
    [
        ("admin", "Sentences, Predictions, Grading, Similarity, Settings"),
        ("annotator", "Grade, My work"),
        ("researcher", "Sentences, Predictions, Similarity, Report"),
        ("annotator researcher", "Sentences, Predictions, Grading, Similarity, Report"),
    ],
)
def test_a_member_is_offered_only_what_their_roles_open(study, client_of, roles, sections):
    client = client_of(factories.member(study, *roles.split()))
    _, *bar = links(client.get(f"/studies/{study.pk}/").text, "study")
    assert ", ".join(link["label"] for link in bar) == sections
    for section in bar:
        row = links(client.get(section["path"]).text, "section-pages")
        for link in [section, *row]:
            may_read, _ = RULE[resolve(link["path"]).view_name]
            assert may_read & set(roles.split()), link["label"]


def test_every_page_of_a_study_marks_its_place(study, client_of):
    admin = worked_study(study, 6, graded=12).admin
    admin.is_annotator = admin.is_researcher = True
    admin.save()
    things, client, places = addresses.furnish(admin, admin), client_of(admin), {}
    for name, route in ROUTES.items():
        if not route.startswith("studies/"):
            continue
        answer = client.get(addresses.fill(route, things), follow=name == "reports:report")
        if answer.status_code == 200 and answer["Content-Type"].startswith("text/html"):
            assert len(marked(answer.text, "study")) == 1, name
            assert 'href=""' not in answer.text, name
            has_row = bool(links(answer.text, "section-pages"))
            assert len(marked(answer.text, "section-pages")) == has_row, name
            places[name] = marked(answer.text, "study") + marked(answer.text, "section-pages")
    assert places["workflows:overview"] == [study.name]
    assert places["corpora:pair"] == ["Sentences", "Sets"]
    assert places["cloze:collection"] == ["Predictions", "Cloze"]
    assert places["annotation:scale"] == ["Grading", "Plan and scale"]
    assert places["semantics:sitting"] == ["Similarity", "Synonym tests"]
    assert places["reports:report"] == ["Report"]
    assert places["studies:people"] == ["Settings", "People"]


def test_the_sites_pages_have_the_same_row(db, client_of):
    page = client_of(factories.user(is_owner=True)).get("/site/wordnets/").text
    assert len(links(page, "section-pages")) == 3
    assert marked(page, "section-pages") == ["Wordnets"]
