"""Walks every URL, with every method, as everyone. A new URL fails here until it has a rule."""

import re

import pytest
from django.db import transaction
from rest_framework.test import APIClient

from benchmarks import addresses
from studies.submissions import returning
from tests import factories
from tests.workflows.factories import worked_study

ADMIN, ANNOTATOR, RESEARCHER, OWNER = {"admin"}, {"annotator"}, {"researcher"}, {"owner"}
RESULTS = ADMIN | RESEARCHER
MEMBERS = RESULTS | ANNOTATOR
# The outsider is the admin of another study. The owner is a member of none.
CREATORS = ADMIN | OWNER | {"outsider"}
SIGNED_IN = MEMBERS | CREATORS | {"removed"}
ANYONE = SIGNED_IN | {"stranger"}
NOBODY = set()

# Who may read, who may write, and the URLs.
RULES = [
    (ANYONE, ANYONE, "healthz api_schema studies:sign_in studies:sign_out studies:link"),
    (
        SIGNED_IN,
        SIGNED_IN,
        """api_reference studies:home studies:account studies:api_tokens
        studies:api_deleted_studies""",
    ),
    (SIGNED_IN, CREATORS, "studies:api_studies"),
    (CREATORS, CREATORS, "workflows:import workflows:api_imports"),
    (SIGNED_IN, OWNER, "studies:api_resources"),
    (
        OWNER,
        OWNER,
        """studies:site studies:remove_resource studies:accounts studies:reset studies:api_resource
        studies:api_accounts studies:api_reset studies:api_resets semantics:wordnets
        semantics:api_wordnets""",
    ),
    # The admin's own things.
    (
        ADMIN,
        ADMIN,
        """studies:revoke_token studies:api_token workflows:importing workflows:api_import
        predictions:trial predictions:api_trial""",
    ),
    # The study has not been deleted.
    (NOBODY, NOBODY, "studies:restore studies:api_restore"),
    (MEMBERS, MEMBERS, "workflows:overview"),
    (MEMBERS, ADMIN, "studies:api_study annotation:api_plan annotation:api_progress"),
    (
        ADMIN,
        ADMIN,
        """studies:people studies:member studies:revoke studies:api_delete studies:api_members
        studies:api_member studies:api_invitations studies:api_invitation
        workflows:settings workflows:retry_starter workflows:api_archive workflows:api_archive_file
        corpora:add_to_set corpora:set_settings corpora:preview corpora:api_uploads
        corpora:api_upload corpora:api_pending_pairs corpora:api_import corpora:api_words
        corpora:api_edits corpora:api_frequency_list
        corpora:desk corpora:api_desk corpora:api_missing corpora:api_accept
        predictions:resume predictions:delete predictions:api_resume
        predictions:repeat predictions:replace predictions:api_replace
        predictions:measures predictions:api_measures
        annotation:team annotation:leave_out annotation:agreement annotation:adjudicate
        annotation:decisions annotation:plan annotation:history annotation:api_cases
        annotation:api_case annotation:api_annotators annotation:api_annotator
        annotation:api_agreement annotation:api_history annotation:scale
        annotation:imports annotation:import annotation:api_imports annotation:api_import""",
    ),
    (
        RESULTS,
        ADMIN,
        """studies:api_work semantics:methods semantics:api_wordnet
        corpora:sets corpora:set corpora:pair corpora:bands
        corpora:api_sets corpora:api_template corpora:api_set corpora:api_pairs
        corpora:api_pair corpora:api_bands
        predictions:runs predictions:api_runs predictions:api_run predictions:api_surprisal
        predictions:api_predictions reports:api_run_download reports:api_set_export""",
    ),
    (
        RESULTS,
        RESULTS,
        """reports:set_export reports:run_download
        corpora:template predictions:run predictions:try predictions:api_trials
        semantics:presets semantics:new_method semantics:select semantics:delete_method
        semantics:unselect semantics:corpora semantics:delete_corpus semantics:neighbours
        semantics:tests semantics:test semantics:sitting semantics:api_corpora semantics:api_corpus
        semantics:api_methods semantics:api_method semantics:api_neighbours semantics:api_measures
        semantics:api_measure semantics:api_tests semantics:api_test semantics:api_sittings
        semantics:api_answers""",
    ),
    (
        RESULTS,
        ADMIN,
        """cloze:groups cloze:gap cloze:api_groups cloze:api_group cloze:api_gaps cloze:api_gap
        cloze:api_download""",
    ),
    (RESULTS, RESULTS, "cloze:group cloze:download"),
    (ANYONE, ANYONE, "cloze:take_part"),
    (
        ADMIN,
        ADMIN,
        """cloze:new_collection cloze:collection cloze:collection_settings cloze:participant
        cloze:api_collections cloze:api_collection cloze:api_collected cloze:api_participants
        cloze:api_participant""",
    ),
    (
        ADMIN,
        ADMIN,
        """cloze:norms cloze:resume cloze:delete cloze:api_resume cloze:api_all_norms
        cloze:api_norms cloze:api_import""",
    ),
    (
        ANNOTATOR,
        ANNOTATOR,
        """annotation:grade annotation:my_work annotation:api_next annotation:api_cards
        annotation:api_card""",
    ),
    (
        RESEARCHER,
        RESEARCHER,
        """reports:report reports:words reports:figure reports:download reports:api_report
        reports:api_words reports:api_files reports:api_file""",
    ),
]
RULE = {name: (read, write) for read, write, names in RULES for name in names.split()}
ROUTES = dict(addresses.routes())
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def test_every_url_has_a_rule():
    assert RULE.keys() == ROUTES.keys()


def status(client, method, path):
    """With whatever it changed undone. Being sent to sign in counts as 401."""
    cookies = client.cookies.copy()
    with transaction.atomic():
        answer = client.generic(method, path, '{"version": 1, "steps": {}}', "application/json")
        transaction.set_rollback(True)
    client.cookies.update(cookies)
    if method == "GET" and answer.get("Location") == returning.page_above(path):
        # How a page says that it only takes forms.
        return 405
    return 401 if answer.get("Location", "").startswith("/sign-in/?next") else answer.status_code


@pytest.fixture
def site(study, client_of):
    worked = worked_study(study, 6, graded=12)
    things = addresses.furnish(worked.admin, worked.annotator)
    outsider = factories.member(factories.study(), "admin", "annotator", "researcher")
    people = {name: getattr(worked, name) for name in MEMBERS | {"removed"}}
    people |= {"outsider": outsider, "owner": factories.user(is_owner=True)}
    clients = {name: client_of(person) for name, person in people.items()}
    return things, clients | {"stranger": APIClient()}, outsider.study_id


@pytest.mark.slow
def test_each_url_admits_those_that_its_rule_names_and_no_one_else(site):
    things, clients, other_study = site
    wrong = []
    for name, route in ROUTES.items():
        path = addresses.fill(route, things)
        for method in METHODS:
            allowed = RULE[name][method != "GET"]
            answers = {person: status(client, method, path) for person, client in clients.items()}
            is_offered = not allowed or any(answers[person] != 405 for person in allowed)
            for person, code in answers.items():
                if person in allowed:
                    is_right = code < 500 and code not in (401, 403, 404)
                elif person == "stranger":
                    is_right = code == 401
                elif "study_id" in route and person not in MEMBERS:
                    is_right = code == 404
                else:
                    is_right = code in (403, 404)
                if not (is_right or (code == 405 and not (is_offered and allowed))):
                    wrong.append(f"{method} {path} as {person}: {code}")
            # Having every role in one study opens nothing of another.
            if (
                "study_id" in route
                and route.count("<") > 1
                and not re.search("/(files|new)/", route)
            ):
                borrowed = addresses.fill(route, things | {"studies": other_study})
                if (code := status(clients["outsider"], method, borrowed)) not in (404, 405):
                    wrong.append(f"{method} {borrowed}, from another study: {code}")
    assert not wrong, "\n".join(wrong)
