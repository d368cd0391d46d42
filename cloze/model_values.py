"""Has each run's model give people's words a probability and both cosines."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import Count, Exists, OuterRef, QuerySet

from cloze import tally
from cloze.models import Completion, ModelValue
from corpora.models import SentenceSet, Target
from predictions import running_text
from predictions.engine.values import WordsForGap
from predictions.models import Run
from predictions.tasks import pinned_model
from studies import jobs
from studies.models import Study

# A cosine in context takes a pass for each word, so this is a few seconds' work.
WORDS_A_JOB = 200
SAME_WORD = {"target": OuterRef("target"), "word": OuterRef("word")}


def work(run: Run) -> str:
    return f"{run.work}-answers"


def lacking(run: Run) -> QuerySet[Completion]:
    """People's words that the run has no values for, in the gaps that it has reached."""
    if run.has_candidates:
        is_reached = Exists(run.predictions.filter(target=OuterRef("target")))
    else:
        is_reached = Exists(run.scores.filter(sentence=OuterRef("target__sentence")))
    has_values = Exists(ModelValue.objects.filter(run=run, **SAME_WORD))
    of_the_set = Completion.objects.filter(group__sentence_set=run.sentence_set_id)
    # Nearly every word has its values, so testing that first spares the other look-ups.
    return of_the_set.filter(~has_values, is_reached, target__retired_at=None)


def follow_words(sentence_set: SentenceSet, target_ids: Collection[int]) -> None:
    """After people's words have changed in these gaps."""
    drop_unused(ModelValue.objects.filter(target__in=target_ids))
    for run in sentence_set.runs.all():
        request(run, target_ids)


def drop_unused(values: QuerySet[ModelValue]) -> None:
    """So that nothing is kept here of a word whose answers were erased."""
    values.exclude(Exists(Completion.objects.filter(**SAME_WORD))).delete()


def request(run: Run, target_ids: Collection[int]) -> None:
    if not run.may_predict:
        return
    by_target = lacking(run).filter(target__in=target_ids).values_list("target")
    sizes = dict(by_target.annotate(Count("word", distinct=True)).order_by("target"))
    jobs.enqueue(
        *(
            fill_job.job(
                group=work(run),
                study_id=run.sentence_set.study_id,
                total=sum(sizes[pk] for pk in chunk),
                priority=jobs.Priority.BACKGROUND,
                run_id=run.pk,
                target_ids=chunk,
            )
            for chunk in _chunks(sizes)
        )
    )


def _chunks(words_by_target: dict[int, int]) -> Iterator[list[int]]:
    chunk: list[int] = []
    words = 0
    for target_id, size in words_by_target.items():
        if chunk and words + size > WORDS_A_JOB:
            yield chunk
            chunk, words = [], 0
        chunk.append(target_id)
        words += size
    if chunk:
        yield chunk


def _lacking_words(run: Run, target_ids: list[int]) -> set[tuple[int, str]]:
    return set(lacking(run).filter(target__in=target_ids).values_list("target", "word"))


@jobs.handler("cloze.model_values", jobs.Queue.PREDICTIONS)
def fill_job(attempt: jobs.Attempt, run_id: int, target_ids: list[int]) -> None:
    run = Run.objects.select_related("sentence_set__study").filter(pk=run_id).first()
    if not run or not run.may_predict or not (wanted := _lacking_words(run, target_ids)):
        return
    values = _measure(attempt, run, wanted)
    with attempt.finishing():
        Study.touch(run.sentence_set.study_id)
        # Meanwhile another worker may have done some, or an admin erased them.
        wanted = _lacking_words(run, target_ids)
        ModelValue.objects.bulk_create(
            value for value in values if (value.target_id, value.word) in wanted
        )


def _measure(attempt: jobs.Attempt, run: Run, wanted: set[tuple[int, str]]) -> list[ModelValue]:
    words = defaultdict(list)
    for target_id, word in sorted(wanted):
        words[target_id].append(word)
    targets = list(Target.objects.filter(pk__in=words).select_related("sentence").order_by("pk"))
    model = pinned_model(attempt, run)
    lists = [
        WordsForGap(gap, [tally.as_written(word, target.word) for word in words[target.pk]])
        for target, gap in zip(targets, running_text.gaps(run, targets, model), strict=True)
    ]
    scored_lists = model.score_words(lists, plain=run.plain)
    by_target = zip(targets, scored_lists, model.context_cosines(lists), strict=True)
    return [
        ModelValue(
            run=run,
            target=target,
            word=word,
            probability=scored.probability,
            cosine=scored.cosine,
            context_cosine=context_cosine,
        )
        for target, scores, context_cosines in by_target
        for word, scored, context_cosine in zip(
            words[target.pk], scores, context_cosines, strict=True
        )
    ]
