"""What keeps a group with many answers quick, and the study's lock free."""

import csv

from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext

from benchmarks import synthetic, synthetic_people
from cloze import candidates, export
from cloze.collecting import managing, progress
from cloze.collecting.choosing import Choice
from cloze.models import Answer, Completion, ModelValue
from predictions.models import Candidate, Run
from tests.cloze.factories import target_of


def crowd(sentence_set, people):
    texts = {"consent": "Yes.", "instructions": "A word."}
    collection = managing.create(sentence_set, "Crowd", "both", Choice(), **texts)
    synthetic_people.add_participants(collection, people)
    return collection


def rows_of(group, table, run=None):
    with export.download(group, table, "csv", run).file_to_stream as file:
        return list(csv.DictReader(file.read().decode("utf-8-sig").splitlines()))


def test_counting_and_downloading_make_no_object_for_a_word(db):
    run = Run.objects.get(pk=synthetic.build(10)["run"])
    group = crowd(run.sentence_set, 3).group
    group.participants.filter(number=2).update(is_excluded=True)
    kinds_made = set()

    def note(sender, **_):
        kinds_made.add(sender)

    post_init.connect(note)
    candidates.refresh(group, list(run.targets().values_list("pk", flat=True)))
    synthetic_people.add_model_values(run)
    words, answers = rows_of(group, "words", run), rows_of(group, "answers")
    post_init.disconnect(note)

    assert not kinds_made & {Answer, Candidate, Completion, ModelValue}
    assert len(words) == 20 and len(answers) == 30
    stored = set(ModelValue.objects.values_list("word", "probability", "context_cosine"))
    assert stored == {
        (row["answer"], float(row["model_probability"]), float(row["context_cosine"]))
        for row in words
    }
    people = {(row["participant"], row["excluded"]) for row in answers}
    assert people == {("P1", "0"), ("P2", "1"), ("P3", "0")}


def test_counting_participants_reads_no_answers(sentences):
    collection = crowd(sentences, 3)
    Answer.objects.filter(participant__number=2).delete()
    Answer.objects.filter(participant__number=3, target=target_of(sentences, "gatto")).delete()
    people, gaps = progress.participants_of(collection), collection.chosen_gaps.count()
    with CaptureQueriesContext(connection) as queries:
        assert people.count() == 3
    assert Answer._meta.db_table not in queries[0]["sql"]
    assert [each.answer_count for each in people] == [gaps, 0, gaps - 1]
