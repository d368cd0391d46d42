from dataclasses import replace

import pytest
from django.db import transaction

from annotation.models import Plan, Suggestion
from annotation.suggestions import evidence, target_readings, thesaurus, work
from corpora.imports import commit
from corpora.models import Target
from corpora.signals import analyses_changed
from corpora.words import dump_words, load_words
from semantics import upkeep
from semantics.science.analysis import TargetSlot, WordAnalysis
from studies import jobs
from tests import factories
from tests.corpora.factories import as_csv, ready_set
from tests.predictions.factories import run
from tests.semantics.factories import SYNSETS, add_wordnets


@pytest.fixture(autouse=True)
def no_wordnet(settings, tmp_path):
    settings.WORDNETS = tmp_path / "wordnets"


@pytest.fixture
def sentences(study):
    made = ready_set(study, [("poetry", "Il gatto è qui.", None)])
    made.targets.update(morphology="Gender=Masc|Number=Sing")
    return made


def steps():
    jobs.drain()
    return dict(Suggestion.objects.values_list("word", "step"))


def test_candidates_are_analysed_in_place_and_again_when_a_wordnet_comes(
    sentences, settings, tmp_path, monkeypatch
):
    # Only the wordnet has “felo”.
    run(sentences, ["gatti", "felo", "cane", "bambina", "non"])
    plain = {"gatti": 8, "felo": 3, "cane": 3, "bambina": 2, "non": 1}
    assert steps() == plain
    monkeypatch.setitem(SYNSETS, "cat-n", ("cat", "gatto felo", ""))
    add_wordnets(settings, tmp_path)
    assert steps() == plain | {"felo": 6}
    felo = Suggestion.objects.get(word="felo")
    assert felo.evidence == "NOUN|Masc Sing|synonym"
    assert felo.wordnet == "omw-it:1.4 through omw-en:1.4"


def test_the_thesaurus_needs_no_wordnet_and_is_recorded(study, sentences):
    run(sentences, ["bestia"])
    assert (steps(), work.thesauri_used(study)) == ({"bestia": 5}, [thesaurus.of("it").version])


def test_a_candidate_in_a_finite_verbs_place_is_a_verb_if_it_can_be(db):
    udiron = WordAnalysis("udire", "VERB", "Mood=Ind|Number=Plur|Person=3|Tense=Past|VerbForm=Fin")
    slot = TargetSlot("Altri che l'udiron di rimbalzo.", 12, 18, udiron)
    analyses = upkeep.analyse(upkeep.pipeline("it"), [(slot, "era"), (slot, "uomo")])
    assert [(each.lemma, each.category) for each in analyses] == [
        ("essere", "VERB"),
        ("uomo", "NOUN"),
    ]


def test_a_clipped_form_is_suggested_as_identical(study):
    sentences = ready_set(study, [("poetry", "Il cuor è qui.", None)])
    sentences.targets.update(lemma="cuore", morphology="Gender=Masc|Number=Sing")
    run(sentences, ["cuore", "cuori"])
    assert steps() == {"cuore": 9, "cuori": 8}
    assert Suggestion.objects.get(word="cuore").evidence == "NOUN|Masc Sing|other_spelling"


def test_the_taggers_doubts_count_unless_a_person_gave_the_analysis(db):
    study = factories.study("en")
    file = b"sentence\nIn front the sun [climbs] slow.\n"
    sentences = commit.import_file(study, "Verse", "verse.csv", file, brackets="only")
    jobs.drain()
    sentences.refresh_from_db()
    target = sentences.targets.get()
    assert target.category == "NOUN"
    run(sentences, ["is", "beams", "the"])
    assert steps() == {"is": 3, "beams": 3, "the": 1}
    assert evidence.in_words(Suggestion.objects.get(word="is").evidence).endswith("of the target")

    stored = target.sentence.analysis
    stored.words = dump_words(replace(word, is_given=True) for word in load_words(stored.words))
    stored.save()
    with transaction.atomic():
        analyses_changed.send(Target, target_ids=[target.pk])
    assert steps() == {"is": 1, "beams": 3, "the": 1}


def test_a_word_has_the_same_doubts_in_both_orders(db):
    study = factories.study("en")
    rows = [
        ["non_canonical", "canonical"],
        ["Slow the sun [climbs] in front.", "In front the sun [climbs] slow."],
        ["In front the sun [climbs] slow.", "The sun slowly [climbs] the sky in front."],
    ]
    commit.import_file(study, "Verse", "verse.csv", as_csv(rows), brackets="only")
    jobs.drain()
    targets = list(Target.objects.order_by("sentence__item__position").values_list("pk", flat=True))
    # Each alone, as different jobs would ask.
    first, twin, second, its_twin = (target_readings.of(study, {pk})[pk] for pk in targets)
    assert first == twin != second == its_twin


def test_a_second_run_adds_only_its_new_words(sentences):
    run(sentences, ["cane"])
    jobs.drain()
    Suggestion.objects.update(step=0)
    run(sentences, ["Cane", "bambina", "##cane", "."])
    assert steps() == {"cane": 0, "bambina": 2}


def as_if_from_an_earlier_release(sentences):
    run(sentences, ["cane", "gatti"])
    jobs.drain()
    Suggestion.objects.update(step=0)
    Plan.objects.update(suggestions_release="")


def test_the_first_run_after_an_upgrade_has_all_suggestions_made_again(sentences):
    as_if_from_an_earlier_release(sentences)
    run(sentences, ["cane", "bambina"])
    assert steps() == {"cane": 3, "gatti": 8, "bambina": 2}


def test_an_upgrade_by_itself_leaves_suggestions_alone(study, sentences):
    as_if_from_an_earlier_release(sentences)
    work.catch_up(study)
    assert steps() == {"cane": 0, "gatti": 0}


def correct(sentences):
    target = sentences.targets.get()
    with transaction.atomic():
        Target.objects.filter(pk=target.pk).update(morphology="Gender=Fem|Number=Sing")
        analyses_changed.send(Target, target_ids=[target.pk])


def test_a_corrected_analysis_withdraws_its_suggestions_and_makes_new_ones(sentences):
    run(sentences, ["cane", "bambina"])
    jobs.drain()
    correct(sentences)
    assert not Suggestion.objects.exists()
    assert steps() == {"cane": 2, "bambina": 3}


def test_a_correction_after_an_upgrade_has_the_other_targets_made_again_too(study, sentences):
    run(ready_set(study, [("poetry", "Il gatto dorme.", None)]), ["non"])
    as_if_from_an_earlier_release(sentences)
    correct(sentences)
    assert steps()["non"] == 1


def test_a_correction_during_the_job_is_not_overwritten(sentences, monkeypatch):
    analyse = upkeep.analyse

    def interrupted(*arguments):
        monkeypatch.undo()
        correct(sentences)
        return analyse(*arguments)

    monkeypatch.setattr(upkeep, "analyse", interrupted)
    run(sentences, ["cane"])
    assert steps() == {"cane": 2}


def test_work_follows_the_grading_order(study, monkeypatch):
    monkeypatch.setattr(upkeep, "TARGETS_A_JOB", 1)
    sentences = ready_set(study, [("poetry", f"Il gatto n. {n}", None) for n in range(8)])
    run(sentences, ["cane"])
    jobs.drain()
    made = Suggestion.objects.order_by("pk").values_list("target__sentence__item__draw", flat=True)
    assert list(made) == sorted(pair.draw for pair in sentences.items.all())


def test_an_imported_study_keeps_its_suggestions_and_gains_the_missing_ones(study, sentences):
    run(sentences, ["micio", "cane"])
    jobs.drain()
    Suggestion.objects.update(step=6, wordnet="elsewhere:1")
    Suggestion.objects.filter(word="cane").delete()
    work.catch_up(study)
    assert steps() == {"micio": 6, "cane": 3}
