import pytest
from playwright.sync_api import expect

from annotation import plans, resolution, tasks
from annotation.guidelines import built_in
from annotation.models import Card, Case, Change, Judgement, Plan, Suggestion
from annotation.queue import assigning
from annotation.scale import PaperScale
from annotation.statistics import agreement
from corpora.models import Target
from studies import jobs
from studies.errors import Conflict, Refusal
from studies.models import Job, Study
from tests.accessibility import violations
from tests.annotation.browser import press, saved, steps
from tests.annotation.factories import counted, decide, grade, one_target, pairs, save, team
from tests.corpora.factories import ready_set
from tests.predictions.factories import run
from tests.workflows.test_archives import archive_of, imported
from tests.workflows.test_releases import RELEASES


def own(*values):
    return [{"label": f"Step {key}", "value": value} for key, value in enumerate(values)]


def test_rules_give_the_top_and_bottom_steps_and_only_spelling_makes_a_hit(study, admin, annotator):
    plans.update(admin, steps=own(0.1, 0.4, 0.9))
    missed = one_target(study, ["cane", "topo", "##ora"])
    hit = run(missed.sentence_set, ["cane", "topo", "lupo", "orso", "gatto"])
    grade(annotator, {"cane": 2, "topo": 1})
    found = resolution.candidates(missed, "annotators")
    assert (found["value"].tolist(), found["is_identical"].any()) == ([0.9, 0.4, 0.1], False)
    last = resolution.candidates(hit, "annotators").iloc[-1]
    assert (last["value"], last["step"], last["is_identical"]) == (0.9, 2, True)

    before = list(Judgement.objects.values())
    plans.update(admin, values={"step_1": 0.5})
    assert resolution.candidates(missed, "annotators")["value"].tolist() == [0.9, 0.5, 0.1]
    assert list(Judgement.objects.values()) == before


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (own(1), "from 2 to 10"),
        (own(*[0] * 10, 1), "from 2 to 10"),
        (own(1, 0), "cannot be worth more"),
        (own(0.5, 0.5), "top step must"),
        (own(0, 7), "from 0 to 1"),
        (own(0, float("nan")), "from 0 to 1"),
        ([{"label": "Yes", "value": 0}, {"label": " yes", "value": 1}], "label of its own"),
    ],
)
def test_an_unsound_scale_is_refused(study, admin, bad, cause):
    with pytest.raises(Refusal, match=cause):
        plans.update(admin, steps=bad)
    assert Plan.of(study.pk).scale.is_table_1


@pytest.mark.parametrize("first_step", ["judgement", "ruling"])
def test_the_first_stored_step_fixes_all_but_the_values(study, admin, annotator, first_step):
    one_target(study, ["casa"])
    grade(annotator, None)
    plans.update(admin, steps=own(0, 1))
    if first_step == "judgement":
        save(Card.objects.get(), 1)
    else:
        decide(admin, Target.objects.get().pk, {"casa": 1})
    for other in ([], own(0, 0.5, 1), [{"label": "No", "value": 0}, own(0, 1)[1]]):
        with pytest.raises(Conflict, match="Grading has started"):
            plans.update(admin, steps=other)
    assert plans.update(admin, steps=own(0.2, 1)).scale.bottom.value == 0.2


def test_through_the_api_a_save_holds_only_on_the_scale_that_it_names(
    study, admin, annotator, client_of
):
    one_target(study, ["casa"])
    api = f"/api/studies/{study.pk}/grading/"
    lead, grader = client_of(admin), client_of(annotator)
    [card] = grader.post(f"{api}next/", {}).json()["cards"]
    assert lead.patch(f"{api}plan/", {"steps": [{"label": "No"}, {}]}).status_code == 400
    plan = lead.patch(f"{api}plan/", {"steps": own(0, 1)}).json()
    assert [(row["name"], row["step"]) for row in plan["scale"]] == [("step_1", 1), ("step_0", 0)]

    paths = {grader: f"cards/{card['id']}/", lead: f"cases/{Target.objects.get().pk}/"}
    for client, path in paths.items():
        for step, named, status in [
            (1, {}, 409),
            (1, {"scale": card["scale"]}, 409),
            (2, {"scale": plan["scale_fingerprint"]}, 400),
            (1, {"scale": plan["scale_fingerprint"]}, 200),
        ]:
            body = {"version": 1, "steps": {"casa": step}, **named}
            assert client.put(api + path, body).status_code == status
    assert lead.get(f"{api}plan/").json()["is_scale_fixed"]
    assert lead.patch(f"{api}plan/", {"steps": []}).status_code == 409
    assert Change.objects.get(subject="scale").after == "1: Step 1 (1) · 0: Step 0 (0)"


def test_suggestions_and_built_in_guidelines_come_and_go_with_table_1(study, admin, annotator):
    plans.update(admin, suggestions="always")
    made = one_target(study, ["cane"])
    jobs.drain()
    assert assigning.hand_out(annotator)[0].rows[0]["suggested"] is not None

    assert plans.update(admin, steps=own(0, 1)).shown_guidelines == built_in(is_table_1=False)
    run(made.sentence_set, ["topo"])
    jobs.drain()
    rows = [row for card in assigning.hand_out(annotator) for row in card.rows]
    assert rows == [Card.row("cane", "cane"), Card.row("topo", "topo")]
    assert not Suggestion.objects.exists()
    with pytest.raises(Refusal, match="own scale"):
        resolution.candidates(made, "suggestions")

    assert plans.update(admin, steps=[]).shown_guidelines == built_in(is_table_1=True)
    jobs.drain()
    assert Suggestion.objects.count() == 2
    plans.update(admin, guidelines="Ours")
    assert plans.update(admin, steps=own(0, 1)).guidelines == "Ours"


def test_without_a_tagger_nothing_is_awaited_and_the_screen_says_why(study, annotator, client_of):
    one_target(study, ["cane"])
    Study.objects.update(pipeline="", language="de")
    Plan.objects.update_or_create(study=study, defaults={"suggestions": "always"})
    client = client_of(annotator)
    [card] = client.post(f"/api/studies/{study.pk}/grading/next/", {}).json()["cards"]
    assert not card["rows"][0]["is_awaited"]
    page = client.get(f"/studies/{study.pk}/grade/").text
    assert "has no tagger" in page and '<i lang="en">choice → choices</i>' in page


def test_an_archive_keeps_the_scale(study, admin, annotator):
    plan = plans.update(admin, steps=own(0, 0.3, 1))
    one_target(study, ["cane"])
    grade(annotator, 1)
    Job.objects.all().delete()
    copy = imported(archive_of(study.pk))
    assert Plan.of(copy.pk).scale.steps == plan.scale.steps
    assert plans.has_grading_started(copy.pk)


def test_the_first_releases_archive_is_on_table_1_with_barred_members_as_lists(db):
    copy = imported((RELEASES[0] / "archive.zip").read_bytes())
    assert Plan.of(copy.pk).scale.is_table_1
    barred = list(Case.objects.values_list("barred", flat=True))
    assert any(barred) and all(isinstance(numbers, list) for numbers in barred)


def test_agreement_is_on_the_studys_steps(study, admin):
    plans.update(admin, steps=own(0, 1), overlap=2)
    one, two = team(study, 2)
    run(ready_set(study, pairs(1)), ["casa"])
    first = dict(zip(Target.objects.values_list("pk", flat=True), [1, 1, 1, 0, 0, 0], strict=True))
    second = first | {min(first, key=first.get): 1}
    grade(one, lambda card: first[card.case.target_id])
    grade(two, lambda card: second[card.case.target_id])
    figures = agreement.measure(study)["all"]
    assert figures["confusion"] == [[2, 1], [1, 3]]
    # They agree on 5 words of 6, and would on half by chance. Of 12 steps, 5 are 0.
    assert figures["couples"][0]["kappa"]["value"] == pytest.approx(2 / 3)
    for kind in ("nominal", "ordinal"):
        assert figures[kind]["value"] == pytest.approx(1 - 11 * 1 / (5 * 7))


def test_agreement_is_computed_again_after_an_upgrade(study, monkeypatch):
    scale = PaperScale({})
    tasks.summary(study, scale)
    jobs.drain()
    assert tasks.summary(study, scale).is_current
    monkeypatch.setattr(tasks, "code_digest", lambda: b"another release")
    assert tasks.summary(study, scale).figures is None
    jobs.drain()
    assert tasks.summary(study, scale).is_current


def test_an_admin_makes_a_scale_while_an_annotator_has_the_old_one_open(
    study, admin, annotator, six_targets, screen, page_of
):
    Job.objects.all().delete()
    phone = screen(annotator, viewport={"width": 375, "height": 700})
    press(phone, "1")

    page = page_of(admin)
    page.goto(f"/studies/{study.pk}/team/plan/")
    page.get_by_role("link", name="Make your own scale").click()
    for label in ("Far", "<b>Near</b>, or nearly"):
        page.get_by_role("button", name="Add a step").click()
        page.keyboard.type(label)
    page.get_by_role("button", name="Move up").nth(3).click()
    page.get_by_label("Example").first.fill("gatto → micio")
    assert violations(page) == []
    plans.update(admin, steps=own(0, 1))
    page.get_by_role("button", name="Save the scale").click()
    expect(page.get_by_role("alert")).to_contain_text("The scale is now: 1: Step 1")
    page.get_by_role("button", name="Save the scale").click()
    expect(page.get_by_role("status")).to_have_text("The scale is saved.")
    made = Plan.of(study.pk).scale.steps
    assert [step.value for step in made] == [0, 0.25, 0.5, 0.75, 1]
    assert [step.label for step in made[1:3]] == ["Far", "<b>Near</b>, or nearly"]

    press(phone, "1", "Enter")
    expect(phone.locator("#unsaved-list")).to_contain_text("must be graded again")
    assert counted() == []
    phone.once("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Clear it").click()
    expect(phone.locator(".keypad button")).to_have_text(list("01234"))
    phone.locator("#card").wait_for()
    press(phone, "7", "2")
    phone.locator(".keypad [data-key='4']").click()
    assert steps(phone) == ["2", "4"]
    expect(phone.locator("#rows")).to_contain_text("<b>Near</b>, or nearly")
    expect(phone.locator("#rows")).to_contain_text("Different meaning (by rule)")
    assert violations(phone) == []
    press(phone, "Enter")
    saved(phone)
    assert sorted(step for _, _, step in counted()) == [2, 4]
    page.goto(f"/studies/{study.pk}/team/scale/")
    expect(page.locator("main")).to_contain_text("Grading has started")
