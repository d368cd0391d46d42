from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation.models import Case, Plan, Summary
from annotation.queue import cases
from annotation.scale import Scale
from annotation.statistics import agreement
from annotation.suggestions import work as suggestions
from corpora.bulk import batches
from studies import jobs
from studies.code_digest import code_digest
from studies.models import Study

# The app's other jobs.
SUGGESTION_JOBS = (suggestions.plan_job, suggestions.renew_job, suggestions.fill_job)

# While people grade, the figures are always a little behind: this much is not worth a new job.
FRESH_ENOUGH = timedelta(seconds=10)


def queue_work(study_id: int) -> str:
    return f"queue-{study_id}"


def summary_work(study_id: int) -> str:
    return f"agreement-{study_id}"


def requeue(study_id: int) -> None:
    """Has every case of the study worked out afresh, in the grading order."""
    group = queue_work(study_id)
    ordered = Case.objects.filter(study=study_id).order_by("draw")
    chunks = batches(ordered.values_list("target", flat=True), cases.CHUNK)
    jobs.forget(group)
    jobs.enqueue(
        *(
            sync.job(group=group, study_id=study_id, total=len(ids), target_ids=ids)
            for ids in chunks
        )
    )


def summary(study: Study, scale: Scale) -> Summary:
    """The latest figures, which at first are none. Has them computed again if they are behind."""
    usable = Summary.objects.filter(study=study, made_with=_made_with(scale))
    latest = usable.first() or Summary(study=study)
    is_recent = latest.computed_at and latest.computed_at > timezone.now() - FRESH_ENOUGH
    if not (latest.is_current or is_recent):
        group = summary_work(study.pk)
        with transaction.atomic():
            if jobs.status(group).is_done:
                urgent = jobs.Priority.SOMEONE_WAITS
                jobs.enqueue(summarise.job(group=group, study_id=study.pk, priority=urgent))
    return latest


def _made_with(scale: Scale) -> str:
    """An upgrade may correct a figure, so figures are kept only for the code that made them."""
    return f"{code_digest().hex()} {scale.fingerprint}"


@jobs.handler("annotation.sync")
def sync(attempt: jobs.Attempt, target_ids: list[int]) -> None:
    with attempt.finishing():
        cases.sync(Study.objects.get(pk=attempt.job.study_id or 0), target_ids)


@jobs.handler("annotation.summarise")
def summarise(attempt: jobs.Attempt) -> None:
    study = Study.objects.get(pk=attempt.job.study_id or 0)
    latest = {
        "data_version": study.data_version,
        "made_with": _made_with(Plan.of(study.pk).scale),
        "figures": agreement.measure(study),
    }
    with attempt.finishing():
        Summary.objects.update_or_create(
            study=study, defaults=latest | {"computed_at": timezone.now()}
        )
