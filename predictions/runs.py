"""Starting runs, keeping them up with their sets, and deleting them."""

from django.db import DEFAULT_DB_ALIAS, transaction

from corpora.models import SentenceSet
from predictions import running_text, tasks
from predictions.models import Candidate, Run
from predictions.signals import predictions_removed
from studies import jobs, resources
from studies.errors import Refusal
from studies.models import Job, Study


@transaction.atomic
def start_run(
    sentence_set: SentenceSet,
    model_name: str = "",
    *,
    mode: str = Run.Mode.SINGLE_MASK,
    context: str = Run.Context.SENTENCE,
    context_sentences: int | None = None,
    surprisal: bool = True,
) -> Run:
    """A run of a model on the site's list, by default the language's. It waits for its set."""
    model = resources.choose(resources.MODEL, sentence_set.study.language, model_name)
    if context == Run.Context.FIRST and not context_sentences:
        raise Refusal("Say how many of the set's first sentences make the context.")
    Study.touch(sentence_set.study_id)
    # Read under the study's lock, or the set could become ready unnoticed.
    sentence_set.refresh_from_db(fields=["is_ready", "archived_at"])
    if sentence_set.archived_at:
        raise Refusal(f"“{sentence_set.name}” is archived. Bring it back to run a model on it.")
    settings = {
        "model": model.name,
        "mode": mode,
        "context": context,
        "context_sentences": context_sentences if context == Run.Context.FIRST else None,
        "surprisal": surprisal,
    }
    # A double click must not cost hours of work.
    for same in sentence_set.runs.filter(**settings):
        if not sentence_set.is_ready or jobs.status(same.work).is_active:
            return same
    run = sentence_set.runs.create(model_label=model.label, **settings)
    catch_up(run)
    return run


def _remove_predictions(run: Run) -> None:
    Candidate.objects.filter(prediction__run=run).delete()
    # `delete` would load each prediction to look for its candidates, with the study locked.
    if run.predictions.all()._raw_delete(DEFAULT_DB_ALIAS):
        predictions_removed.send(Run, sentence_set=run.sentence_set)


@transaction.atomic
def catch_up(run: Run) -> None:
    """Plans the run afresh for its set as it now is. A cancelled run stays cancelled."""
    sentence_set = run.sentence_set
    Study.touch(sentence_set.study_id)
    was_cancelled = jobs.status(run.work).state == Job.State.CANCELLED
    # Also stops a job in progress from storing what it predicted in the old text.
    jobs.forget(run.work)
    if (digest := running_text.digest(run)) != run.context_digest:
        run.context_digest = digest
        run.save(update_fields=["context_digest"])
        _remove_predictions(run)
    if sentence_set.is_ready and not sentence_set.archived_at:
        jobs.enqueue(
            tasks.plan.job(
                group=run.work,
                study_id=sentence_set.study_id,
                priority=jobs.Priority.SOMEONE_WAITS,
                run_id=run.pk,
            )
        )
        if was_cancelled:
            jobs.cancel(run.work)


@transaction.atomic
def resume(run: Run) -> None:
    """Goes on with whatever is missing, also in a run that came unfinished with an archive."""
    Study.touch(run.sentence_set.study_id)
    jobs.forget(run.work)
    catch_up(Run.objects.get(pk=run.pk))


@transaction.atomic
def delete_run(run: Run) -> None:
    """Judgements stay: they belong to targets and words, not to runs."""
    Study.touch(run.sentence_set.study_id)
    jobs.forget(run.work)
    _remove_predictions(run)
    run.delete()
