from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db.models import Count

from annotation import planning
from annotation.models import Change, Judgement
from benchmarks import annotators, synthetic
from studies.models import Membership


def study_for_two():
    ids = synthetic.build(100, annotators=3)
    planning.update(Membership.objects.get(user=ids["lead"]), overlap=2)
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


@pytest.mark.parametrize("kind", ["installation", "team_installation"], ids=["sqlite", "postgres"])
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
