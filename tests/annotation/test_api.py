import json
from collections import Counter

import pytest

from annotation import plans, resolution
from annotation.models import Card, Case, Change, Judgement, Suggestion
from annotation.queue import assigning
from annotation.statistics import agreement
from corpora.models import Target
from studies import jobs
from studies.models import Job
from tests import factories
from tests.annotation.factories import counted, decide, grade, one_target, pairs, save, team
from tests.corpora.factories import ready_set, twin_of
from tests.predictions.factories import run


@pytest.fixture
def api(study, client_of):
    def call(member, method, path, body=None, status=200):
        url = f"/api/studies/{study.pk}/grading/{path}"
        response = getattr(client_of(member), method)(url, body)
        assert response.status_code == status, response.content
        return response.json()

    return call


def suggest(word, step):
    for target in Target.objects.all():
        Suggestion.objects.create(target=target, word=word, step=step, evidence="NOUN|Fem Sing|")


def test_a_card_holds_the_sentence_the_words_and_nothing_else(study, annotator, api):
    one_target(study, ["Casa", "##ora", ","])
    suggest("casa", 2)
    [card] = api(annotator, "post", "next/")["cards"]
    assert len(card.pop("word_key")) == 16
    assert card == {
        "scale": "table-1",
        "id": annotator.cards.get().pk,
        "fingerprint": Case.objects.get().fingerprint,
        "before": "Il ",
        "word": "gatto",
        "after": " è qui.",
        "analysis": "noun, sg",
        "rows": [
            {
                "word": "casa",
                "text": "Casa",
                "suggested": 2,
                "carried": None,
                "evidence": "noun, fem sg",
                "is_awaited": False,
                "step": None,
            }
        ],
        "settled": [
            {"text": ",", "reason": "not a word"},
            {"text": "-ora", "reason": "word fragment"},
        ],
        "state": "held",
        "is_practice": False,
        "is_revisit": False,
        "is_flagged": False,
        "comment": "",
        "version": 0,
    }


def test_neither_order_nor_ids_tell_the_rank_or_the_variant(study, annotator):
    run(ready_set(study, pairs(30)), ["casa", "cosa", "vita"])
    saved = grade(annotator)
    assert all(40 < n < 80 for n in Counter(work.words.index("casa") for work in saved).values())
    ids = {work.case.target_id: work.pk for work in saved}
    canonical = Target.objects.filter(sentence__variant="canonical")
    couples = [(target.pk, twin_of(target).pk) for target in canonical]
    assert 25 < sum(ids[canonical] < ids[twin] for canonical, twin in couples) < 65


def test_an_annotator_cannot_reach_a_colleagues_work(study, admin, api):
    plans.update(admin, overlap=2)
    one, two = team(study, 2)
    one_target(study, ["casa"])
    [theirs] = grade(one, 7)
    assert api(two, "post", "next/")["cards"][0]["rows"][0]["step"] is None
    assert api(two, "get", "cards/")["results"] == []
    api(two, "get", f"cards/{theirs.pk}/", status=404)
    api(two, "put", f"cards/{theirs.pk}/", {"version": 99, "steps": {"casa": 1}}, status=404)
    for path in ("cases/", "history/", "agreement/", "annotators/"):
        api(two, "get", path, status=403)
    assert counted() == [("casa", one.pk, 7)]


def test_a_repeated_or_late_save_never_overwrites_a_newer_one(study, annotator, api):
    one_target(study, ["casa"])
    path = f"cards/{assigning.hand_out(annotator)[0].pk}/"
    for version, step in [(10, 3), (10, 3), (30, 6), (20, 1), (10, 3)]:
        receipt = api(annotator, "put", path, {"version": version, "steps": {"casa": step}})
    api(annotator, "put", path, {"version": 5, "steps": None})
    assert (receipt["version"], counted()) == (30, [("casa", annotator.pk, 6)])
    history = Change.objects.order_by("pk").values_list("member", "subject", "before", "after")
    assert list(history) == [(annotator.pk, "casa", "", "3"), (annotator.pk, "casa", "3", "6")]


@pytest.mark.parametrize(
    "steps", [{}, {"casa": 3}, {"casa": 3, "cosa": 10}, {"casa": 3, "cosa": 3, "lupo": 3}, [3, 3]]
)
def test_a_save_needs_one_step_of_the_scale_for_each_word(study, annotator, api, steps):
    one_target(study, ["casa", "cosa"])
    path = f"cards/{assigning.hand_out(annotator)[0].pk}/"
    api(annotator, "put", path, {"version": 1, "steps": steps}, status=400)
    assert not Judgement.objects.exists()


@pytest.mark.parametrize(
    ("policy", "overlap", "shown"),
    [("unshared", 1, 2), ("unshared", 2, None), ("always", 2, 2), ("never", 1, None)],
)
def test_a_judgement_records_the_suggestion_that_was_shown(
    study, admin, api, policy, overlap, shown
):
    api(admin, "patch", "plan/", {"suggestions": policy, "overlap": overlap, "sample_percent": 0})
    one, _ = team(study, 2)
    one_target(study, ["casa"])
    suggest("casa", 2)
    [row] = api(one, "post", "next/")["cards"][0]["rows"]
    grade(one)
    assert row["suggested"] == Judgement.objects.get().suggested == shown
    assert bool(row["evidence"]) == bool(shown)


def test_a_suggestion_that_comes_after_the_card_was_seen_does_not_count_as_shown(
    study, annotator, api
):
    one_target(study, ["casa"])
    [card] = api(annotator, "post", "next/")["cards"]
    suggest("casa", 2)
    api(annotator, "post", "next/", {"seen": [card["id"]]})
    api(annotator, "put", f"cards/{card['id']}/", {"version": 1, "steps": {"casa": 2}})
    assert Judgement.objects.get().suggested is None


def test_practice_comes_first_with_feedback_and_checks_look_like_the_rest(
    study, admin, annotator, api
):
    plans.update(admin, sample_percent=0)
    run(ready_set(study, pairs(4)), ["casa"])
    suggest("casa", 2)
    practice, check = (
        case["id"] for case in api(admin, "get", "cases/?list=ungraded")["results"][:2]
    )
    answer = {"version": 1, "steps": {"casa": 6}, "comment": "Think of kennels."}
    api(admin, "put", f"cases/{practice}/", answer | {"steps": {}, "purpose": "practice"}, 400)
    api(admin, "put", f"cases/{practice}/", answer | {"purpose": "practice"})
    api(admin, "put", f"cases/{check}/", answer | {"purpose": "check"})

    first, *rest = api(annotator, "post", "next/")["cards"]
    assert first["is_practice"] and "6" not in json.dumps(first["rows"])
    assert (
        len({json.dumps([card["rows"], card["is_practice"], card["comment"]]) for card in rest})
        == 1
    )
    feedback = [
        api(annotator, "put", f"cards/{card['id']}/", {"version": 1, "steps": {"casa": 2}})[
            "feedback"
        ]
        for card in (first, *rest)
    ]
    assert feedback == [{"answers": {"casa": 6}, "note": "Think of kennels."}] + [None] * len(rest)
    grade(annotator)
    assert (len(counted()), Judgement.objects.count()) == (22, 24)

    Job.objects.all().delete()
    assert api(admin, "get", "agreement/") == {
        "is_current": False,
        "computed_at": None,
        "figures": None,
    }
    jobs.drain()
    summary = api(admin, "get", "agreement/")
    assert summary["is_current"]
    assert summary["figures"]["checks"]["annotators"] == [
        {"annotator": annotator.number, "total": 1, "equal": 0}
    ]


def test_whoever_set_the_answers_is_not_asked_for_them(study):
    both = factories.member(study, "admin", "annotator")
    run(ready_set(study, pairs(1)), ["casa"])
    decide(both, Target.objects.first().pk, {"casa": 3}, purpose="practice")
    assert [work.purpose for work in grade(both)] == ["grading"] * 5


def test_adjudication_goes_widest_first_and_leaves_judgements_alone(study, admin, api):
    plans.update(admin, overlap=2)
    one, two = team(study, 2)
    run(ready_set(study, pairs(1)), ["casa"])
    steps = iter([4, 3, 8, 3, 1, 3])
    grade(one, 3)
    grade(two, lambda _: next(steps))
    cases = api(admin, "get", "cases/")["results"]
    assert [[vote["step"] for vote in case["rows"][0]["judgements"]] for case in cases] == [
        [3, 8],
        [3, 1],
        [3, 4],
    ]
    api(admin, "put", f"cases/{cases[0]['id']}/", {"version": 1, "steps": {"casa": 8}})
    assert (api(admin, "get", "cases/")["count"], len(counted())) == (2, 12)
    [ruling, *_] = api(admin, "get", f"history/?target={cases[0]['id']}")["results"]
    assert (ruling["name"], ruling["kind"], ruling["after"]) == (admin.name, "ruling", "8")


def test_a_flag_reaches_the_admin_with_its_comment_until_it_is_answered(
    study, admin, annotator, api
):
    one_target(study, ["casa"])
    flagged = {"version": 1, "steps": {"casa": 3}, "is_flagged": True, "comment": "Un refuso?"}
    api(annotator, "put", f"cards/{assigning.hand_out(annotator)[0].pk}/", flagged)
    [case] = api(admin, "get", "cases/?list=flagged")["results"]
    assert case["remarks"][0]["comment"] == "Un refuso?"
    api(admin, "put", f"cases/{case['id']}/", {"version": 1})
    assert not Case.objects.get().is_flagged


@pytest.mark.parametrize(
    ("query", "found"),
    [("search=GATTO1", 6), ("search=PERÒ", 12), ("search=%25", 0), ("only=skipped", 0), ("", 12)],
)
def test_own_work_is_searchable(study, annotator, api, query, found):
    run(ready_set(study, pairs(2)), ["però"])
    grade(annotator)
    assert api(annotator, "get", f"cards/?{query}")["count"] == found


def test_the_admin_sees_pace_and_can_leave_someone_out(study, admin, annotator, api):
    run(ready_set(study, pairs(1)), ["casa"])
    for work, seconds in zip(assigning.hand_out(annotator), [4, 3600], strict=False):
        body = {"version": 1, "steps": {"casa": 3}, "seconds": seconds}
        api(annotator, "put", f"cards/{work.pk}/", body)
    [row] = api(admin, "get", "annotators/")["results"]
    assert (row["saved"], row["held"], row["seconds_each"]) == (2, 4, (4 + 120) / 2)
    assert api(admin, "put", f"annotators/{annotator.pk}/", {"is_left_out": True})["is_left_out"]
    assert counted() == []


def test_the_sample_is_blind_before_a_second_annotator_joins(study, annotator):
    run(ready_set(study, pairs(10)), ["casa"])
    suggest("casa", 2)
    grade(annotator)
    sample = grade(factories.member(study, "annotator"))
    assert 0 < len(sample) < 60
    # Each word's second variant has a carried step.
    assert agreement.measure(study)["unaided"]["words"] == len(sample) / 2
    assert Judgement.objects.filter(suggested=2).count() == (60 - len(sample)) / 2


class TestASaveThatSaysWhatItSaw:
    @pytest.fixture
    def put(self, study, annotator, api):
        one_target(study, ["casa", "cosa"])
        path = f"cards/{grade(annotator, 3)[0].pk}/"
        return lambda status=200, **body: api(annotator, "put", path, body, status)

    def test_changes_only_what_it_names(self, put):
        put(saw={"steps": {"casa": 3}}, steps={"casa": 6}, comment="Dubbio")
        now = put(saw={"is_flagged": False}, is_flagged=True)["now"]
        assert now == {"steps": {"casa": 6, "cosa": 3}, "is_flagged": True, "comment": "Dubbio"}
        assert [step for *_, step in counted()] == [6, 3]

    def test_is_refused_whole_once_it_is_overtaken(self, put):
        put(saw={"steps": {"casa": 3}}, steps={"casa": 6})
        refusal = put(409, saw={"steps": {"casa": 3}}, steps={"casa": 1}, is_flagged=True)
        assert (refusal["now"]["steps"]["casa"], Card.objects.get().is_flagged) == (6, False)
        put(saw={"steps": {"casa": 3}}, steps={"casa": 6})

    def test_acts_once_even_if_the_card_is_back_as_it_saw_it(self, put):
        flag = {"key": "first", "saw": {"is_flagged": False}, "is_flagged": True}
        put(**flag)
        put(key="second", saw={"is_flagged": True}, is_flagged=False)
        assert not put(**flag)["now"]["is_flagged"]

    def test_outranks_an_older_version(self, put):
        put(saw={}, steps={"casa": 6})
        put(version=10**12, steps={"casa": 1, "cosa": 1})
        assert [step for *_, step in counted()] == [6, 3]

    def test_never_lands_on_another_target_with_the_same_id(self, put):
        put(410, saw={"fingerprint": "another"}, steps={"casa": 6})
        Card.objects.all().delete()
        assert "backup" in put(410, saw={}, steps={"casa": 6})["detail"]

    def test_is_one_of_two_forms(self, put):
        assert "version" in put(400, steps={"casa": 6, "cosa": 6})["errors"]
        assert "steps" in put(400, version=2**50)["errors"]
        put(400, saw={}, steps={"lupo": 6})


def test_a_decision_does_not_answer_a_flag_that_it_has_not_seen(study, admin, annotator, api):
    one_target(study, ["casa"])
    [card] = grade(annotator)
    save(card, is_flagged=True)
    api(admin, "put", f"cases/{card.case.target_id}/", {"saw": {"flagged_by": []}}, 409)
    assert Case.objects.get().is_flagged


def test_a_withdrawn_ruling_gives_the_word_back_to_annotators(study, admin, annotator, api):
    one_target(study, ["casa"])
    target = Target.objects.get().pk
    decide(admin, target, {"casa": 6}, purpose="practice")
    withdrawal = {"saw": {"steps": {"casa": 6}}, "steps": {"casa": None}}
    api(admin, "put", f"cases/{target}/", withdrawal, 400)
    api(admin, "put", f"cases/{target}/", withdrawal | {"purpose": "grading"})
    assert Change.objects.filter(kind="ruling", before="6", after="").exists()
    assert [card.purpose for card in grade(annotator)] == ["grading"]


def test_any_target_can_be_found_and_excluded_even_a_hit(study, admin, api):
    run(ready_set(study, pairs(3)), lambda target: [target.word])
    found = api(admin, "get", "cases/?search=NERO1")["results"]
    assert [case["word"] for case in found[:2]] == ["nero1"] * 2 and len(found) == 6
    exclusion = {"saw": {"fingerprint": found[0]["fingerprint"]}, "is_excluded": True}
    api(admin, "put", f"cases/{found[0]['id']}/", exclusion)
    assert [target.pk for target in resolution.excluded(study)] == [found[0]["id"]]


def test_a_conflict_names_the_colleague_who_changed_that_value(study, admin, api):
    one_target(study, ["casa", "cosa"])
    target_id = Target.objects.get().pk
    first, second = factories.member(study, "admin"), factories.member(study, "admin")
    decide(first, target_id, {"casa": 6})
    decide(second, target_id, {"cosa": 2})
    stale = {"saw": {"steps": {"casa": None}}, "steps": {"casa": 1}}
    refusal = api(admin, "put", f"cases/{target_id}/", stale, 409)
    assert refusal["detail"] == f"{first.name} changed this target after you opened it."
    assert "elsewhere" in api(first, "put", f"cases/{target_id}/", stale, 409)["detail"]
