"""Which mixed models a report has, and what it says of them."""

import re

import pytest

from annotation.resolution import ScoreSource
from corpora.designs import SINGLE
from corpora.models import Target
from reports.analysis import model_terms
from reports.presentation import document
from reports.presentation.blocks import one, some
from reports.statistics.mixed.results import Obstacle, Reason, TermRole
from tests.reports.designed import graded_run
from tests.reports.factories import report, synthetic_run, table
from tests.reports.test_links import follow_every_link


def section(found):
    return next(each for each in document.compose(found).sections if each.name == "models")


def test_only_score_and_judgements_wait_for_grading(db, tmp_path):
    run, _ = synthetic_run(120, graded=0.5)
    first_words = Target.objects.filter(start=0)
    first_words.update(count=None, band="")
    found = report(run)
    targets, models = (
        table(found, "targets").dropna(subset="log_frequency"),
        table(found, "mixed_models"),
    )
    judgements = table(found, "judgements").dropna(subset="log_frequency")
    assert models.groupby("model", sort=False).n.first().to_dict() == {
        "score": targets.counted.sum(),
        "hit": len(targets),
        "surprisal": len(targets),
        "judgement": judgements.counted.sum(),
    }
    assert 0 < targets.counted.sum() < len(targets)
    assert f"This leaves out {first_words.count()} rows with no frequency." in repr(section(found))
    order = one(models, model="surprisal", term="variant_non_canonical")
    assert order.description == "variant: Non-canonical less Canonical"
    dropped = some(models, effect="dropped").note
    assert len(dropped) and dropped.str.fullmatch(r"[A-Z].* was dropped, since .*\.").all()
    follow_every_link(found, tmp_path)
    assert "judgement" not in set(
        table(report(run, source=ScoreSource.SUGGESTIONS), "mixed_models").model
    )


def test_a_model_that_cannot_be_fitted_says_why(study):
    few, lone = graded_run(study, count=2), graded_run(study, SINGLE, 3, "Lone")
    for found, why in [(report(few), "Fewer than three items"), (report(few, lone), "baselines")]:
        assert table(found, "mixed_models").note.str.contains(why).all()
        assert why in repr(section(found)) and not re.search(r"\bnan\b", repr(section(found)))


@pytest.mark.parametrize(
    ("words", "members"),
    [
        (model_terms.WHY_DROPPED, set(Reason)),
        (model_terms.WHY_NO_FIT, set(Obstacle)),
        (model_terms.SUBJECTS, set(TermRole) - {TermRole.INTERCEPT}),
    ],
)
def test_everything_that_a_fit_can_say_has_words(words, members):
    assert set(words) == members
