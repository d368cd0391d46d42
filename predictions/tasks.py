"""A run has up to three stages: candidates, every word's surprisal, and cosines in context.

Each is one job that plans it, then many short ones, the last of which has the next stage planned.
All are in the run's one group, so that it is not done before its last measure is.
"""

import gc
from importlib import import_module
from typing import TYPE_CHECKING, Any

from celery.signals import worker_ready
from django.conf import settings

from corpora import bulk
from corpora.nlp import pipelines, tagging
from predictions import kinds, measuring, planning, storing
from predictions.models import Run, Trial
from predictions.removing import take_over_if_complete
from studies import jobs, resources
from studies.models import Job, Study
from studies.tasks import served_queues

if TYPE_CHECKING:
    from predictions.sources.interface import LanguageModel


@worker_ready.connect
def warm_up(**_: Any) -> None:
    """Imports torch and transformers while the person who woke this worker is still typing."""
    if jobs.Queue.PREDICTIONS in served_queues:
        import_module("predictions.sources.loading")
        # Or the garbage collector would walk through those libraries again and again.
        gc.freeze()


def _run(run_id: int) -> Run | None:
    return Run.objects.select_related("sentence_set__study").filter(pk=run_id).first()


@jobs.handler("predictions.plan", jobs.Queue.PREDICTIONS)
def plan(attempt: jobs.Attempt, run_id: int, set_may_have_changed: bool = True) -> None:
    # A resumed job still holds the count at which its run was cancelled.
    attempt.progress(total=0)
    run = _run(run_id)
    if not run or not run.may_predict:
        return
    # How running text and whole sentences are cut into jobs depends on the model's kind.
    if not run.kind and (run.context != Run.Context.SENTENCE or not run.has_candidates):
        pinned_model(attempt, run)
    if set_may_have_changed:
        for stale in bulk.batches(list(planning.stale_scores(run)), 500):
            with attempt.writing():
                Study.touch(run.sentence_set.study_id)
                run.scores.filter(pk__in=stale).delete()
    work = _next_stage(run)
    with attempt.finishing():
        jobs.enqueue(*work)
        take_over_if_complete(run)


def _next_stage(run: Run) -> list[Job]:
    # Annotators wait for candidates, this run's or another's, and for nothing else.
    later = jobs.Priority.BACKGROUND if run.has_candidates else jobs.Priority.NORMAL
    stages = [
        (fill, "target_ids", planning.targets, jobs.Priority.NORMAL),
        (score, "sentence_ids", planning.sentences, later),
        (compare_in_context, "prediction_ids", planning.predictions, later),
    ]
    for handler, argument, chunks_of, priority in stages:
        if chunks := chunks_of(run):
            return [
                handler.job(
                    group=run.work,
                    study_id=run.sentence_set.study_id,
                    total=len(chunk),
                    priority=priority,
                    run_id=run.pk,
                    **{argument: chunk},
                )
                for chunk in chunks
            ]
    return []


def _go_on_if_last(attempt: jobs.Attempt, run: Run) -> None:
    """Call it in `attempt.finishing()`, so that nobody sees the run done between two stages."""
    attempt.finish()
    if not jobs.status(run.work).is_done:
        return
    if run.is_complete():
        take_over_if_complete(run)
        return
    planning_job = plan.job(
        group=run.work,
        study_id=run.sentence_set.study_id,
        priority=jobs.Priority.BACKGROUND,
        run_id=run.pk,
        set_may_have_changed=False,
    )
    jobs.enqueue(planning_job)


def _load(
    attempt: jobs.Attempt, study: Study, name: str, revision: str = "", note: str = ""
) -> "LanguageModel":
    from predictions.sources.loading import load

    # A run that came with an archive may name anything.
    resources.choose(resources.MODEL, study.language, name)
    model = load(name, revision, lambda step: attempt.progress(note=step))
    attempt.progress(note=note)
    return model


def pinned_model(attempt: jobs.Attempt, run: Run, note: str = "") -> "LanguageModel":
    """The first worker to load the run's model sets the revision and the kind for all."""
    study = run.sentence_set.study
    if not run.revision or not run.kind:
        model = _load(attempt, study, run.model, run.revision)
        with attempt.writing():
            run.refresh_from_db(fields=["revision", "kind", "mode", "plain", "number"])
            run.revision = run.revision or model.revision
            _take_kind(run, model.kind.value)
            run.save(update_fields=["revision", "kind", "mode", "plain", "number"])
    return _load(attempt, study, run.model, run.revision, note)


def _take_kind(run: Run, kind: str) -> None:
    run.kind = kind
    for name, value in kinds.fixed_settings(kind).items():
        if getattr(run, name) != value:
            setattr(run, name, value)
            run.number = run.next_number()


@jobs.handler("predictions.fill", jobs.Queue.PREDICTIONS)
def fill(attempt: jobs.Attempt, run_id: int, target_ids: list[int]) -> None:
    if run := _run(run_id):
        outcomes = measuring.outcomes(run, pinned_model(attempt, run), target_ids)
        with attempt.finishing():
            storing.store(run, outcomes)
            _go_on_if_last(attempt, run)


@jobs.handler("predictions.score", jobs.Queue.PREDICTIONS)
def score(attempt: jobs.Attempt, run_id: int, sentence_ids: list[int]) -> None:
    if run := _run(run_id):
        model = pinned_model(attempt, run, "Surprisal of every word")
        results = measuring.scores(run, model, sentence_ids)
        with attempt.finishing():
            storing.store_scores(run, results)
            _go_on_if_last(attempt, run)


@jobs.handler("predictions.compare_in_context", jobs.Queue.PREDICTIONS)
def compare_in_context(attempt: jobs.Attempt, run_id: int, prediction_ids: list[int]) -> None:
    if run := _run(run_id):
        model = pinned_model(attempt, run, "Cosines in context")
        cosines = measuring.context_cosines(model, prediction_ids)
        with attempt.finishing():
            storing.store_context_cosines(run, prediction_ids, cosines)
            _go_on_if_last(attempt, run)


@jobs.handler("predictions.try", jobs.Queue.PREDICTIONS)
def try_out(attempt: jobs.Attempt, trial_id: int, spans: list[tuple[int, int]]) -> None:
    if trial := Trial.objects.filter(pk=trial_id).first():
        study = trial.member.study
        if study.pipeline and not study.profile.word_gap:
            spans = _words_by_tagger(study, trial.text)
        model = _load(attempt, study, trial.model)
        trial.kind = model.kind.value
        trial.mode = kinds.fixed_settings(trial.kind).get("mode", trial.mode)
        trial.outcomes = measuring.tried_words(trial, model, spans)
        trial.supplied_outcomes = measuring.supplied_words(trial, model)
        with attempt.finishing():
            trial.save(update_fields=["kind", "mode", "outcomes", "supplied_outcomes"])


def _words_by_tagger(study: Study, text: str) -> list[tuple[int, int]]:
    """With no spaces between words, only the tagger knows where they end."""
    pipeline = resources.choose(resources.PIPELINE, study.language, study.pipeline)
    [words] = tagging.analyse(pipelines.load(pipeline.name, settings.DOWNLOADS), [text])
    return [(word.start, word.end) for word in words]
