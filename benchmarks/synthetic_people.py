"""People's grades and answers for a study of any size, made of seeded noise."""

import csv
import io
import random
from collections.abc import Iterable, Sequence
from itertools import islice

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from benchmarks import synthetic
from cloze.models import Answer, Attendance, Collection, Completion, ModelValue, Participant
from corpora import bulk
from predictions.models import Candidate, Run

RATERS = ["Rater 1", "Rater 2"]
# As in Peelle et al.'s norms.
WORDS_A_GAP = 16


def grades_file(run: Run, most_rows: int) -> ContentFile[bytes]:
    """Each rater grades the same candidates."""
    chance = random.Random(synthetic.SEED)
    words = Candidate.objects.filter(prediction__run=run, kind=Candidate.Kind.WORD).order_by("pk")
    place = ["sentence__item__code", "sentence__variant", "word", "start"]
    candidates = words.values_list(*(f"prediction__target__{name}" for name in place), "word")
    steps = range(len(synthetic.STEP_WEIGHTS))
    rows = ([*cells, rater, chance.choice(steps)] for cells in candidates for rater in RATERS)
    header = ["item", "variant", "word", "start", "candidate", "rater", "step"]
    return _csv("grades.csv", header, islice(rows, most_rows))


def norms_file(run: Run, most_gaps: int) -> ContentFile[bytes]:
    """A row for each word, with its count."""
    chance = random.Random(synthetic.SEED)
    targets = run.targets().order_by("pk")[:most_gaps]
    gaps = targets.values_list("sentence__item__code", "sentence__variant", "start")
    rows = (
        [*gap, synthetic.random_word(chance), chance.randint(1, 12)]
        for gap in gaps
        for _ in range(WORDS_A_GAP)
    )
    return _csv("norms.csv", ["id", "variant", "start", "answer", "count"], rows)


@transaction.atomic
def add_participants(collection: Collection, count: int) -> None:
    """They have all finished, and none has been counted yet."""
    chance = random.Random(synthetic.SEED)
    target_ids = list(collection.chosen_gaps.values_list("target", flat=True))
    list_length = min(collection.gaps_per_person, len(target_ids))
    people = Participant.objects.bulk_create(
        Participant(group=collection.group, number=number + 1) for number in range(count)
    )
    Attendance.objects.bulk_create(
        Attendance(participant=person, finished_at=timezone.now()) for person in people
    )
    answers = (
        (collection.group_id, person.pk, target_id, synthetic.random_word(chance), 1)
        for person in people
        for target_id in chance.sample(target_ids, list_length)
    )
    bulk.insert(Answer, ["group_id", "participant_id", "target_id", "text", "count"], answers)
    Collection.objects.filter(pk=collection.pk).update(arrivals=count)


@transaction.atomic
def add_model_values(run: Run) -> None:
    """Stands in for the run's model, which would give each of people's words its values."""
    chance = random.Random(synthetic.SEED)
    ModelValue.objects.filter(run=run).delete()
    completions = Completion.objects.filter(group__sentence_set=run.sentence_set_id)
    words = completions.values_list("target", "word").distinct()
    measures = ["probability", "cosine", "context_cosine"]
    rows = ((run.pk, *word, *(chance.random() for _ in measures)) for word in words)
    bulk.insert(ModelValue, ["run_id", "target_id", "word", *measures], rows)


def _csv(name: str, header: list[str], rows: Iterable[Sequence[object]]) -> ContentFile[bytes]:
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return ContentFile(text.getvalue().encode(), name)
