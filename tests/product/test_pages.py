"""What must hold for every page and endpoint."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks import addresses
from studies import jobs, members
from studies.models import Role
from tests import accessibility, factories
from tests.workflows.factories import worked_study


def furnished(study, pairs, owner):
    """One person with every role, and each address with something behind it."""
    worked = worked_study(study, pairs, graded=2 * pairs)
    members.set_roles(worked.annotator, Role.values)
    worked.annotator.user.is_owner = owner
    worked.annotator.user.save()
    things = addresses.furnish(worked.annotator, worked.annotator)
    return worked.annotator, {n: addresses.fill(route, things) for n, route in addresses.routes()}


def queries(client, paths):
    counts = {}
    for name, path in paths.items():
        client.get(path)
        jobs.drain()
        with CaptureQueriesContext(connection) as made:
            if client.get(path).status_code == 200:
                counts[name] = len(made)
    return counts


@pytest.mark.slow
def test_no_query_count_grows_with_the_data(study, client_of):
    member, paths = furnished(study, 6, owner=True)
    few = queries(client_of(member), paths)
    member.user.is_owner = False
    member.user.save()
    member, paths = furnished(larger := factories.study(), 18, owner=True)
    for _ in range(3):
        factories.member(larger, "annotator")
    many = queries(client_of(member), paths)
    assert len(few) > 70
    assert {name: (few[name], many[name]) for name in few if many[name] > few[name]} == {}


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_every_page_is_accessible_self_contained_and_fits_a_phone(
    study, page_of, client_of, live_server
):
    member, paths = furnished(study, 6, owner=True)
    page, client, faults, requested = page_of(member), client_of(member), [], set()
    page.on("request", lambda request: requested.add(request.url))
    queries(client, paths)
    answers = {path: client.get(path, follow=True) for path in [*paths.values(), "/nowhere/"]}
    pages = [
        path
        for path, answer in answers.items()
        if b"<!doctype" in answer.getvalue()[:30]
        and not any(address in answers for address, _ in answer.redirect_chain)
    ]
    assert len(pages) > 30
    for path in pages:
        page.set_viewport_size({"width": 375, "height": 700})
        page.goto(path)
        if page.evaluate("document.documentElement.scrollWidth") > 375:
            faults.append(f"{path} is wider than a phone")
        page.set_viewport_size({"width": 1366, "height": 768})
        faults += accessibility.violations(page)
    assert not faults, "\n".join(faults)
    assert all(url.startswith((live_server.url, "data:")) for url in requested)
