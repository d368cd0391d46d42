"""What a report makes of a budget, and its judgements on their way into another study."""

import pytest
from django.core.files.base import ContentFile

from annotation import budget, plans
from annotation.imports import importing
from annotation.models import Suggestion
from annotation.resolution import ScoreSource
from annotation.statistics import agreement
from corpora.models import Target
from reports import exports, pages
from reports.presentation import methods
from studies import jobs
from tests import factories
from tests.annotation.factories import decide, grade, pairs, team
from tests.corpora.factories import ready_set
from tests.predictions.factories import run
from tests.reports.factories import findings, report, table


@pytest.mark.parametrize(
    ("limits", "described"),
    [({"item_budget": 4}, "the first 4 of the items"), ({"word_percent": 25}, "a random 25%")],
)
def test_a_finished_budget_is_a_finished_study(study, admin, annotator, limits, described):
    made = run(
        ready_set(study, pairs(10)),
        lambda target: [target.word if target.word.startswith("nero") else "casa"],
    )
    plans.update(admin, **limits)
    jobs.drain([jobs.Queue.GENERAL])
    grade(annotator)
    outside = budget.left_out(study, Target.objects.all())
    assert Target.objects.filter(pk__in=outside, word__startswith="nero").exists()

    finished = report(made)
    assert set(finished.sample.counted.index) == set(
        Target.objects.exclude(pk__in=outside).values_list("pk", flat=True)
    )
    assert table(finished, "targets").counted.all()
    assert pages._ungraded(finished).empty
    assert "A target is hit" in findings(finished)
    text = methods.as_text(finished)
    assert described in text
    assert f"leaves out {len(outside)} targets" in text
    assert "first unfinished item" not in text
    assert len(report(made, source=ScoreSource.SUGGESTIONS).sample.targets) == 60


@pytest.mark.parametrize("has_a_run", [True, False])
def test_judgements_csv_imports_again_with_the_same_alpha(study, admin, tmp_path, has_a_run):
    sentences = [*pairs(5), ("poetry", "Gatto e gatto.", "Il gatto e il gatto.")]
    made = run(ready_set(study, sentences), ["casa", "cosa"])
    Suggestion.objects.bulk_create(
        Suggestion(target=target, word="casa", step=0) for target in Target.objects.all()
    )
    plans.update(admin, overlap=2, suggestions="always")
    for member in team(study, 2):
        grade(member, lambda card: (card.case.lot + card.member.number * card.pk // 4 % 2) % 9)
    decide(admin, Target.objects.first().pk, is_excluded=True)
    exports.Writer(report(made), tmp_path).csv("judgements.csv")
    file = (tmp_path / "judgements.csv").read_bytes()

    fresh = factories.study()
    fresh_admin = factories.member(fresh, "admin")
    same_sentences = ready_set(fresh, sentences, "Another name")
    if has_a_run:
        run(same_sentences, ["casa", "cosa"])
    importing.confirm(fresh_admin, importing.start(fresh, ContentFile(file, "judgements.csv")))
    before, after = agreement.measure(study), agreement.measure(fresh)
    assert 0 < before["unaided"]["words"] < before["all"]["words"] / 3
    for scope in ("unaided", "all"):
        assert before[scope]["ordinal"]["value"] < 1
        for figure in ("words", "ordinal", "nominal", "confusion"):
            assert after[scope][figure] == before[scope][figure]
    # In its own study, its raters would agree with themselves.
    assert importing.start(study, ContentFile(file, "judgements.csv")).summary["new"] == 0
