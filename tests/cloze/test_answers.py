"""From answers to cloze probabilities, candidates and the queue."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import resolution
from annotation.models import Case, Judgement, Suggestion
from annotation.queue import assigning
from cloze import candidates, groups, merging, model_values, tally
from cloze.models import ModelValue
from cloze.tally import Given
from predictions import runs
from predictions.models import Candidate
from predictions.standing import runs_of
from studies import jobs, resources
from studies.errors import Conflict, Refusal
from tests.annotation import factories as grading
from tests.cloze.factories import answer, cloze_of, group_of, target_of
from tests.corpora.factories import ready_set
from tests.predictions import factories as predicting
from tests.workflows.test_archives import archive_of, content_of, imported


@pytest.fixture
def group(sentences):
    return groups.create_group(sentences, "Students", "both")


@pytest.fixture
def gatto(sentences):
    return target_of(sentences, "gatto")


def candidates_of(group, target):
    stored = Candidate.objects.filter(prediction__run=group.run, prediction__target=target)
    return list(stored.order_by("rank").values_list("text", flat=True))


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        (" Cane. ", "cane"),
        ("«CITTA'»", "città"),
        ("un  po’", "un po'"),
        ("b****", "b****"),
        *((blank, "") for blank in ("", "?", "---", "No Response")),
    ],
)
def test_an_answer_is_folded(typed, word):
    assert tally.word_of(typed, "it") == word


@given(st.dictionaries(st.sampled_from(["a", "A", "b", "c", "d", "", "?"]), st.integers(1, 4)))
def test_probabilities_add_up_and_the_order_of_answers_does_not_matter(counts):
    answers = [Given(text, count, None) for text, count in counts.items()]
    words = tally.tally(answers, {}, "it", "seed")
    assert words == tally.tally(answers[::-1], {}, "it", "seed")
    assert sum(each.probability for each in words) == pytest.approx(1 if words else 0)


def test_the_seed_breaks_ties():
    answers = [Given(text, 1, None) for text in "abcdef"]
    assert len({tally.tally(answers, {}, "it", str(seed))[0].word for seed in range(30)}) == 6


def test_the_five_commonest_words_are_candidates_and_every_word_is_kept(group, gatto):
    counts = {"Cane": 5, "cane.": 3, "": 9, "topo": 5, "lupo": 4, "orso": 3, "gufo": 2, "gatto": 1}
    answer(group, gatto, counts)
    assert candidates_of(group, gatto) == ["cane", "topo", "lupo", "orso", "gufo"]
    assert cloze_of(group, gatto)["gatto"] == round(1 / 23, 4)
    prediction = group.run.predictions.get()
    assert prediction.hit_rank is None
    shares = [count / 23 for count in (8, 5, 4, 3, 2, 1)]
    assert prediction.entropy == pytest.approx(-sum(p * math.log2(p) for p in shares))


def test_a_candidate_has_the_hidden_words_capital(group, sentences):
    first = target_of(sentences, "dorme", "non_canonical")
    answer(group, first, {"corre": 2, "DORME": 1})
    assert candidates_of(group, first) == ["Corre", "Dorme"]
    assert group.run.predictions.get().hit_rank == 2


def test_people_and_a_model_share_a_queue_and_no_change_loses_a_judgement(group, gatto, annotator):
    model = predicting.run(group.sentence_set, lambda target: target == gatto and ["cane", "topo"])
    answer(group, gatto, {"cane": 3, "cnae": 2, "lupo": 1})
    assert set(Case.objects.get().words) == {"cane", "topo", "cnae", "lupo"}
    assert list(runs_of(annotator.study)) == [model]
    grading.grade(annotator, 4)
    for run in (model, group.run):
        assert set(resolution.candidates(run, resolution.ScoreSource.ANNOTATORS).step) == {4}

    merging.merge(group, gatto, "cnae", "Cane")
    assert cloze_of(group, gatto) == {"cane": 0.8333, "lupo": 0.1667}
    assert "cnae" not in Case.objects.get().words
    merging.unmerge(group, gatto, "cnae")
    assert set(resolution.candidates(group.run, resolution.ScoreSource.ANNOTATORS).step) == {4}
    groups.delete_group(group)
    jobs.drain([jobs.Queue.GENERAL])
    assert set(Case.objects.get().words) == {"cane", "topo"}
    assert Judgement.objects.count() == 4


def test_a_card_in_hand_is_saved_whole_after_its_words_have_changed(group, gatto, annotator):
    answer(group, gatto, {"cane": 3, "cnae": 2})
    [card] = assigning.hand_out(annotator)
    merging.merge(group, gatto, "cnae", "cagna")
    grading.save(card, 4)
    assert [word for word, *_ in grading.counted()] == ["cane", "cnae"]
    assert [each.words for each in grading.grade(annotator)] == [["cagna"]]


def test_answers_of_any_shape_get_suggestions(study):
    sentences = ready_set(study)
    odd = ["cane", "cane da caccia", "b****", "42", "l'", "x" * 100]
    group_of(sentences, lambda target: dict.fromkeys(odd[target.start % 2 :], 1))
    jobs.drain([jobs.Queue.GENERAL])
    assert set(Suggestion.objects.values_list("word", flat=True)) == set(odd)


def test_merges_follow_each_other_and_never_loop(group, gatto):
    answer(group, gatto, {"gato": 1, "gattp": 1, "cane": 2})
    merging.merge(group, gatto, "gattp", "gato")
    for _ in range(2):
        merging.merge(group, gatto, "gato", "gatto")
    assert cloze_of(group, gatto) == {"gatto": 0.5, "cane": 0.5}
    with pytest.raises(Refusal, match="into itself"):
        merging.merge(group, gatto, "gatto", "gato")
    with pytest.raises(Conflict, match="merged already"):
        merging.merge(group, gatto, "gato", "cane")


def test_an_excluded_participant_counts_for_nothing(group, gatto):
    person = group.participants.create(number=1)
    person.answers.create(group=group, target=gatto, text="cane")
    candidates.refresh(group, [gatto.pk])
    assert Case.objects.get().is_live
    group.participants.update(is_excluded=True)
    candidates.refresh(group, [gatto.pk])
    assert (cloze_of(group, gatto), candidates_of(group, gatto)) == ({}, [])
    assert not Case.objects.get().is_live


def test_a_run_measures_every_word_whether_it_comes_first_or_last(group, gatto, tmp_path):
    name = resources.add(resources.MODEL, str(predicting.tiny_model(tmp_path)), "Tiny").name
    answer(group, gatto, {"gatto": 2, "cane": 1})
    run = runs.start_run(group.sentence_set, name)
    jobs.drain([jobs.Queue.PREDICTIONS])
    predicted = run.predictions.get(target=gatto)
    hidden = ModelValue.objects.get(word="gatto")
    assert hidden.probability == pytest.approx(2**-predicted.surprisal, rel=1e-3)
    assert (hidden.cosine, hidden.context_cosine) == (1, 1)

    answer(group, gatto, {"mare": 1, "ж": 1})
    jobs.drain([jobs.Queue.PREDICTIONS])
    later = ModelValue.objects.get(word="mare")
    assert 0 < later.probability < 1 and abs(later.cosine) < 1 and abs(later.context_cosine) < 1
    assert ModelValue.objects.get(word="ж").probability is None
    assert not model_values.lacking(run).exists()

    surprisal_only = runs.start_run(group.sentence_set, name, has_candidates=False)
    jobs.drain([jobs.Queue.PREDICTIONS])
    again = ModelValue.objects.get(run=surprisal_only, word="mare")
    assert again.probability == pytest.approx(later.probability, rel=1e-3)

    group.answers.filter(text="mare").delete()
    candidates.refresh(group, [gatto.pk])
    assert not ModelValue.objects.filter(word="mare").exists()


def test_an_archive_has_the_answers_once_they_are_counted(sentences, gatto):
    run = predicting.run(sentences)
    group = group_of(sentences, lambda target: {"cane": 2, "cnae": 1, "": 1})
    merging.merge(group, gatto, "cnae", "cane")
    ModelValue.objects.create(run=run, target=gatto, word="cane", probability=0.1)
    groups.resume(group)
    with pytest.raises(Conflict, match="not all counted"):
        archive_of(sentences.study_id)
    jobs.drain([jobs.Queue.GENERAL])
    jobs.forget(model_values.work(run))
    before = content_of(sentences.study_id)
    after = content_of(imported(archive_of(sentences.study_id)).pk)
    for name in ("group", "answer", "merge", "completion", "modelvalue"):
        assert after[f"cloze.{name}"] == before[f"cloze.{name}"] != []
    assert after["predictions.candidate"] == before["predictions.candidate"]
