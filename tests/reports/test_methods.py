"""The methods section says what was done to these data, and nothing else."""

import re
from datetime import UTC, datetime

import pytest

from annotation import plans
from annotation.models import Suggestion
from annotation.resolution import ScoreSource
from corpora import curation, loading
from corpora.imports import commit
from corpora.masking import EVERY_WORD, MARKED_WORDS, Masking
from predictions.models import Prediction
from reports.presentation import methods
from reports.presentation.document import compose
from semantics import wordnets
from studies import jobs, provenance
from studies.provenance import WorkStep
from tests.annotation.factories import one_target
from tests.corpora.factories import ready_set
from tests.predictions.factories import run
from tests.reports.factories import report, synthetic_run


def text_of(made, **options):
    return methods.as_text(report(made, **options))


def test_it_names_the_versions_and_dates_of_the_work_not_todays(study, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(provenance, "installed_version", lambda name: "0.0.7")
        sentences = commit.import_file(study, "Lines", "a.txt", b"Dorme il gatto nero.")
        jobs.drain()
        sentences.refresh_from_db()
        made = run(sentences)
        jobs.drain()
    long_ago = datetime(2020, 3, 4, tzinfo=UTC)
    study.provenance.update(began_at=long_ago, ended_at=long_ago)

    text = text_of(made, source=ScoreSource.SUGGESTIONS)
    for package in ("spacy", "simplemma", "wordfreq", "torch", "transformers"):
        assert f"{package} 0.0.7" in text
        assert provenance.installed_version(package) not in re.findall(f"{package} ([0-9.]+)", text)
    assert text.count("were made on 4 March 2020, with Lacuna") == 4
    assert "no record" not in text and "no such record" not in text


def test_work_with_no_record_is_said_to_have_none(db):
    made, member = synthetic_run(20)
    assert "no record of when, or with which versions, the predictions" in text_of(made)
    provenance.record(member.study_id, WorkStep.PREDICTION, 5, about=made)
    text = text_of(made)
    assert "Some of the predictions were made" in text
    assert "no such record of the other predictions" in text


def test_it_names_the_wordnet_that_was_used_and_no_error(db, monkeypatch):
    made, _ = synthetic_run(20)
    today = wordnets.StudyWordnet(missing="omw-it:9", problem="It failed: [Errno -2].")
    monkeypatch.setattr(wordnets, "of_study", lambda study: today)
    Suggestion.objects.update(wordnet="omw-it:1.4")
    Suggestion.objects.filter(pk=Suggestion.objects.first().pk).update(wordnet="")
    provisional = report(made, source=ScoreSource.SUGGESTIONS)
    text, warning = methods.as_text(provisional), compose(provisional).warning
    assert "from the wordnet omw-it:1.4 (Bond & Foster, 2013)" in text
    assert "No wordnet was at hand for 1 candidate word," in text
    assert "no wordnet" in warning and "Errno" not in text + warning


def test_it_counts_the_suggestions_that_doubt_their_targets(db):
    made, _ = synthetic_run(20)
    assert "second reading" not in methods.as_text(report(made, source=ScoreSource.SUGGESTIONS))
    doubting = Suggestion.objects.filter(pk=Suggestion.objects.first().pk)
    doubting.update(evidence="NOUN|||doubtful_target")
    text = methods.as_text(report(made, source=ScoreSource.SUGGESTIONS))
    assert "For 1 candidate word, the step rests on a second reading" in text


def test_it_describes_only_what_this_report_has(db):
    made, _ = synthetic_run()
    made.revision = "abc123"
    made.save()
    whole = text_of(made)
    for fact in (
        *("revision abc123", "with synthetic", "wordfreq", "12 of 12 pairs", "seed is 1"),
        *("both sides", "input embeddings", "five likeliest tokens", "each sentence alone"),
    ):
        assert fact in whole
    for other_work in ("Runs were compared", "beam search", "unfinished"):
        assert other_work not in whole

    Prediction.objects.update(surprisal=None)
    narrow = text_of(made, source=ScoreSource.SUGGESTIONS, domain="poetry", variant="canonical")
    for word in ("Kauf", "Krippendorff", "Welch", "compared with its baseline"):
        assert word in whole and word not in narrow


def test_the_references_are_those_that_are_cited(db):
    body, listed = text_of(synthetic_run()[0]).split("\nReferences\n")
    cited = set(re.findall(r"(\w+)(?: & \w+| et al\.)?, (\d{4})[);]", body))
    entries = re.findall(r"^(\w+), .*?\((\d{4})\)\.", listed, re.MULTILINE)
    assert len(entries) > 5 and sorted(cited) == entries


def test_a_studys_own_scale_is_not_called_the_papers(admin):
    plans.update(admin, steps=[{"label": "Unlike", "value": 0}, {"label": "Alike", "value": 1}])
    text = text_of(one_target(admin.study))
    assert "The scale. This study's own.\n1  Alike  1\n0  Unlike  0" in text
    assert "is “Alike” by rule" in text
    assert "Table 1" not in text and "Suggestions." not in text


def click(item, form, masked):
    [draft] = loading.load([item])
    sentence = draft.sentences["canonical"]
    [word] = [word for word in sentence.words if sentence.form(word) == form]
    curation.change_word(item, "canonical", word.start, form, masked=masked)


def test_it_counts_the_words_that_were_masked_or_unmasked_by_hand(study):
    sentences = ready_set(study, [("poetry", "Dorme il gatto nero.", "Il gatto nero dorme.")])
    made, item = run(sentences), sentences.items.get()
    text = text_of(made)
    assert (
        "the rule for targets was to take every noun, proper noun, verb, adjective and adverb."
        in text
    )
    assert "by hand" not in text

    click(item, "gatto", masked=False)
    click(item, "nero", masked=False)
    click(item, "Il", masked=True)
    text = text_of(made)
    assert "A person added 2 words outside the rule" in text
    assert "A person left out 4 words by hand." in text

    click(item, "dorme", masked=True)
    assert "The rule was not applied to 1 pair," in text_of(made)

    click(item, "gatto", masked=True)
    click(item, "nero", masked=True)
    click(item, "Il", masked=False)
    assert "by hand" not in text_of(made)


@pytest.mark.parametrize(
    ("masking", "expected"),
    [
        (EVERY_WORD, "the rule for targets was to take every word."),
        (Masking(("NOUN",)), "the rule for targets was to take every noun."),
        (Masking(EVERY_WORD.categories, ("S", "V")), "every word of the regions “S” and “V”."),
        (MARKED_WORDS, "each target was marked in the file or chosen by hand."),
    ],
)
def test_it_gives_the_sets_own_rule_for_targets(study, masking, expected):
    made = run(ready_set(study))
    made.sentence_set.masking = masking
    assert expected in text_of(made)
