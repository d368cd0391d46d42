import pytest
from django.db import transaction

from annotation.models import Suggestion
from annotation.suggestions import work
from corpora.models import Pair, SentenceSet, Target, Variant
from corpora.signals import analyses_changed
from predictions.models import Candidate, Prediction, Run
from predictions.signals import predictions_stored
from semantics import candidates
from studies import jobs
from tests.semantics.factories import add_wordnets

TEXT = "Il gatto dorme sul divano."


@pytest.fixture(autouse=True)
def no_wordnet(settings, tmp_path):
    settings.WORDNETS = tmp_path / "wordnets"


@pytest.fixture
def sentences(study):
    return SentenceSet.objects.create(study=study, name="Cats")


def gatto(sentences, draw=0.5):
    pair = Pair.objects.create(sentence_set=sentences, code=draw, position=0, draw=draw)
    variant = Variant.objects.create(pair=pair, order="canonical", text=TEXT)
    analysis = {"lemma": "gatto", "category": "NOUN", "morphology": "Gender=Masc|Number=Sing"}
    return Target.objects.create(
        sentence_set=sentences, variant=variant, start=3, end=8, word="gatto", **analysis
    )


def predict(targets, *words):
    run = Run.objects.create(sentence_set=targets[0].sentence_set, model="any")
    for target in targets:
        prediction = Prediction.objects.create(run=run, target=target, pieces=1, entropy=1)
        for rank, text in enumerate(words, 1):
            kind = "word" if text.isalpha() else "no_word"
            Candidate.objects.create(
                prediction=prediction,
                rank=rank,
                text=text,
                word=text.lower(),
                kind=kind,
                probability=0.1,
                cosine=0.1,
            )
    predictions_stored.send(Run, run=run, target_ids=[target.pk for target in targets])


def steps():
    jobs.drain()
    return dict(Suggestion.objects.values_list("word", "step"))


def test_candidates_are_analysed_in_place_and_again_when_a_wordnet_comes(
    sentences, settings, tmp_path
):
    predict([gatto(sentences)], "gatti", "micio", "cane", "bambina", "non", ".")
    plain = {"gatti": 8, "micio": 3, "cane": 3, "bambina": 2, "non": 1}
    assert steps() == plain
    add_wordnets(settings, tmp_path)
    assert steps() == plain | {"micio": 6}
    micio = Suggestion.objects.get(word="micio")
    assert micio.evidence == "noun, masc sg · synonym"
    assert micio.wordnet == "omw-it:1.4 through omw-en:1.4"


def test_a_second_run_adds_only_its_new_words(sentences):
    target = gatto(sentences)
    predict([target], "cane")
    jobs.drain()
    Suggestion.objects.update(step=0)
    predict([target], "Cane", "bambina")
    assert steps() == {"cane": 0, "bambina": 2}


def correct(target):
    with transaction.atomic():
        Target.objects.filter(pk=target.pk).update(morphology="Gender=Fem|Number=Sing")
        analyses_changed.send(Target, target_ids=[target.pk])


def test_a_corrected_analysis_withdraws_its_suggestions_and_makes_new_ones(sentences):
    target = gatto(sentences)
    predict([target], "cane", "bambina")
    jobs.drain()
    correct(target)
    assert not Suggestion.objects.exists()
    assert steps() == {"cane": 2, "bambina": 3}


def test_a_correction_during_the_job_is_not_overwritten(sentences, monkeypatch):
    target, analyse = gatto(sentences), candidates.analyse

    def interrupted(*arguments):
        monkeypatch.undo()
        correct(target)
        return analyse(*arguments)

    monkeypatch.setattr(candidates, "analyse", interrupted)
    predict([target], "cane")
    assert steps() == {"cane": 2}


def test_work_follows_the_grading_order(sentences, monkeypatch):
    monkeypatch.setattr(candidates, "TARGETS_A_JOB", 1)
    predict([gatto(sentences, draw) for draw in (0.9, 0.1, 0.5)], "cane")
    jobs.drain()
    made = Suggestion.objects.order_by("pk").values_list("target__variant__pair__draw", flat=True)
    assert list(made) == [0.1, 0.5, 0.9]


def test_an_imported_study_keeps_its_suggestions_and_gains_the_missing_ones(study, sentences):
    predict([gatto(sentences)], "micio", "cane")
    jobs.drain()
    Suggestion.objects.update(step=6, wordnet="elsewhere:1")
    Suggestion.objects.filter(word="cane").delete()
    work.catch_up(study)
    assert steps() == {"micio": 6, "cane": 3}
