import hypothesis
import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from benchmarks import addresses
from config import api_reference
from config.wsgi import application
from studies import members, tokens
from studies.models import Role
from tests.workflows.factories import worked_study

EXAMPLES = 6


def test_the_schema_is_valid_and_has_no_gaps(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    endpoints = [name for name, route in addresses.routes() if ":api_" in name]
    assert len(api_reference.schema()["paths"]) == len(endpoints)


@pytest.fixture
def kept_connection():
    """As Django's own test client does, so that requests stay inside the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def fuzz(operation, things, headers):
    # Real ids, or nearly every request would stop at a 404.
    parts = operation.path.split("/")
    real = {p[1:-1]: things[parts[n - 1]] for n, p in enumerate(parts) if p.startswith("{")}
    cases = [operation.as_strategy(mode) for mode in schemathesis.GenerationMode]

    @hypothesis.given(hypothesis.strategies.one_of(cases))
    @hypothesis.settings(
        max_examples=EXAMPLES,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    def check(case):
        case.path_parameters = real
        with transaction.atomic():
            checks = [not_a_server_error, response_schema_conformance]
            case.call_and_validate(headers=headers, checks=checks)
            transaction.set_rollback(True)

    check()


@pytest.mark.slow
def test_generated_requests_get_documented_answers_and_no_server_error(study, kept_connection):
    member = worked_study(study, 4, graded=6).annotator
    members.set_roles(member, Role.values)
    member.user.is_owner = True
    member.user.save()
    things = addresses.furnish(member, member)
    headers = {"Authorization": f"Bearer {tokens.issue_api_token(member.user, 'Fuzzing')[1]}"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/", application)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 80

    for operation in operations:
        fuzz(operation, things, headers)
