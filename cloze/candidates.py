"""Keeps a group's words and candidates true to its answers."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from django.db import transaction

from cloze import tally
from cloze.models import Completion, Group
from corpora import bulk
from corpora.models import Target
from predictions.models import Candidate, Prediction, Run
from predictions.signals import predictions_stored
from studies import jobs
from studies.models import Study

# A score is a maximum, so people have as many candidates as a model has.
CANDIDATES = 5
# The most gaps that one transaction should bring up to date.
CHUNK = 200
COMPLETION_FIELDS = [
    *("group_id", "target_id"),
    *("word", "count", "probability", "rank", "is_identical"),
]
CANDIDATE_FIELDS = ["prediction_id", "rank", "text", "word", "kind", "probability"]


class RankedWord(NamedTuple):
    """What a `Completion` stores. Making model objects would hold the study's lock far longer."""

    word: str
    count_of_people: int | None
    probability: float
    rank: int
    is_identical: bool


@transaction.atomic
def refresh(group: Group, target_ids: Collection[int]) -> None:
    """Works these gaps out afresh, after any change to their answers, merges or participants.

    Judgements stay, since they belong to targets and words. For more than `CHUNK` gaps, or where
    someone waits, use `refresh_later`.
    """
    Study.touch(group.sentence_set.study_id)
    targets = Target.objects.filter(pk__in=target_ids).select_related("sentence")
    words_by_gap = _words_by_gap(group, list(targets))
    _replace_completions(group, target_ids, words_by_gap)
    _replace_candidates(group, target_ids, words_by_gap)
    predictions_stored.send(Run, run=group.run, target_ids=list(target_ids))


def refresh_later(group: Group, target_ids: Collection[int]) -> None:
    """Has a worker do `refresh`. Call it in the transaction that makes the change."""
    job = partial(refresh_job.job, group=group.work, study_id=group.sentence_set.study_id)
    chunks = bulk.batches(sorted(target_ids), CHUNK)
    jobs.enqueue(*(job(total=len(ids), group_id=group.pk, target_ids=ids) for ids in chunks))


@jobs.handler("cloze.refresh")
def refresh_job(attempt: jobs.Attempt, group_id: int, target_ids: list[int]) -> None:
    with attempt.finishing():
        if group := Group.objects.filter(pk=group_id).first():
            refresh(group, target_ids)


def _words_by_gap(group: Group, targets: list[Target]) -> dict[Target, list[RankedWord]]:
    """For each gap in which someone gave a word."""
    study = group.sentence_set.study
    answers = defaultdict(list)
    counted = group.answers.counted().filter(target__in=targets)
    for target_id, *given in counted.values_list("target", "text", "count", "share"):
        answers[target_id].append(tally.Given._make(given))
    merges: dict[int, dict[str, str]] = defaultdict(dict)
    for merge in group.merges.filter(target__in=targets):
        merges[merge.target_id][merge.word] = merge.meant

    found = {}
    for target in targets:
        # No database id is in it, so that an archive breaks ties in the same way.
        seed = f"{study.seed} {target.sentence.text} {target.start}"
        words = tally.tally(answers[target.pk], merges[target.pk], study.language, seed)
        hidden_word = tally.word_of(target.word, study.language)
        if words:
            found[target] = [
                RankedWord(word, count, probability, rank, is_identical=word == hidden_word)
                for rank, (word, count, probability) in enumerate(words, 1)
            ]
    return found


def _replace_completions(
    group: Group, target_ids: Collection[int], words_by_gap: dict[Target, list[RankedWord]]
) -> None:
    group.completions.filter(target__in=target_ids).delete()
    rows = [(group.pk, gap.pk, *word) for gap, words in words_by_gap.items() for word in words]
    bulk.insert(Completion, COMPLETION_FIELDS, rows)


def _replace_candidates(
    group: Group, target_ids: Collection[int], words_by_gap: dict[Target, list[RankedWord]]
) -> None:
    predictions = [
        Prediction(
            run=group.run,
            target=target,
            pieces=1,
            hit_rank=next((each.rank for each in words[:CANDIDATES] if each.is_identical), None),
            entropy=tally.entropy(each.probability for each in words),
        )
        for target, words in words_by_gap.items()
    ]
    group.run.predictions.filter(target__in=target_ids).delete()
    rows = []
    for prediction in Prediction.objects.bulk_create(predictions):
        for each in words_by_gap[prediction.target][:CANDIDATES]:
            text = tally.as_written(each.word, prediction.target.word)
            kind = Candidate.Kind.IDENTICAL if each.is_identical else Candidate.Kind.WORD
            rows.append((prediction.pk, each.rank, text, each.word, kind.value, each.probability))
    bulk.insert(Candidate, CANDIDATE_FIELDS, rows)
