"""A report uses and names the thesaurus only if the study's suggestions were made with it."""

import pytest

from annotation.models import Suggestion
from annotation.resolution import ScoreSource
from annotation.suggestions import thesaurus
from corpora.models import Target
from reports.presentation import methods
from studies import jobs
from studies.models import Provenance
from tests.corpora.factories import ready_set
from tests.predictions.factories import run
from tests.reports.factories import report
from tests.semantics.factories import add_wordnets


@pytest.fixture
def made(study, settings, tmp_path):
    add_wordnets(settings, tmp_path)
    sentences = ready_set(
        study, [("poetry", "Il gatto è qui.", None), ("poetry", "Il gatto e io.", None)]
    )
    Target.objects.update(morphology="Gender=Masc|Number=Sing")
    # Only the thesaurus knows that a cat is a “bestia”.
    made = run(sentences, ["bestia"])
    jobs.drain()
    return made


def test_chance_and_the_methods_follow_the_suggestions(made):
    found = report(made, source=ScoreSource.SUGGESTIONS)
    assert list(found.dealt.score) == list(found.dealt.other_score) == pytest.approx([0.5, 0.5])
    version = thesaurus.of("it").version
    assert f"(version {version}), which a language model wrote" in methods.as_text(found)

    # As in a study from an earlier release.
    Provenance.objects.all().delete()
    found = report(made, source=ScoreSource.SUGGESTIONS)
    assert list(found.dealt.score) == list(found.dealt.other_score) == pytest.approx([0.2, 0.2])
    assert "thesaurus" not in methods.as_text(found)


def test_steps_from_earlier_rules_are_not_compared_with_chance_by_todays(made):
    # As if an earlier thesaurus had lacked the pair.
    Suggestion.objects.update(step=2)
    found = report(made, source=ScoreSource.SUGGESTIONS)
    assert list(found.dealt.score) == list(found.dealt.other_score) == pytest.approx([0.5, 0.5])
