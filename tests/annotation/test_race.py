import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection
from django.db.models import Count

from annotation import plans
from annotation.models import Change, Judgement
from annotation.queue import assigning
from benchmarks import annotators, synthetic
from studies import quick_transactions
from studies.models import Membership
from tests.annotation.factories import one_target, save


def study_for_two():
    ids = synthetic.build(100, annotators=3)
    plans.update(Membership.objects.get(user=ids["lead"]), overlap=2)
    return ids["study"], annotators.sign_in(ids["annotators"])


def audit():
    words = Judgement.objects.values_list("target", "word").annotate(people=Count("member"))
    changes = Change.objects.filter(kind="judgement").count()
    return annotators.stored() | {
        "people": sorted({people for *_, people in words}),
        "repeats": changes - Judgement.objects.count(),
    }


class DoubleClicker(annotators.Annotator):
    def save(self, card):
        with ThreadPoolExecutor(2) as clicks:
            list(clicks.map(super().save, [card, card]))


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", ["migrated_installation", "team_installation"], ids=["sqlite", "postgres"]
)
def test_three_annotators_at_once_give_each_word_exactly_two_judgements(request, kind):
    site = request.getfixturevalue(kind)
    site.serve()
    study_id, sessions = site.call(study_for_two)
    team = [DoubleClicker(site.url, study_id, session) for session in sessions]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda person: person.work(60), team))
    found = site.call(audit)
    assert (found["people"], found["repeats"]) == ([2], 0)
    assert [(person.lost(found), person.errors) for person in team] == [(0, {})] * 3
    assert all(person.acknowledged for person in team)


def test_on_sqlite_a_save_returns_only_once_its_commit_is_flushed(
    transactional_db, study, annotator, monkeypatch
):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL flushes at the commit.")
    one_target(study, ["casa"])
    [work] = assigning.hand_out(annotator)
    flushes = []

    def flush(file):
        log = Path(f"{connection.settings_dict['NAME']}-wal").stat()
        is_log = os.path.samestat(os.fstat(file), log)
        flushes.append((is_log, connection.in_atomic_block, Judgement.objects.count()))

    monkeypatch.setattr(quick_transactions, "flush", flush)
    save(work)
    assert flushes == [(True, False, 1)]
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
