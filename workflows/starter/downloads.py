"""The starter study's models. Each gets a run only once it is downloaded, so none opens failed."""

from dataclasses import dataclass

from corpora.models import SentenceSet
from predictions import runs
from predictions.availability import download_group
from predictions.standing import runs_of
from studies import jobs, resources
from studies.models import Job, Study

# The paper's own, and one for comparison that also stands in where that cannot be had.
MODELS = ["Musixmatch/umberto-commoncrawl-cased-v1", "FacebookAI/xlm-roberta-base"]


@dataclass(frozen=True)
class ModelDownload:
    label: str
    status: jobs.Status

    @property
    def has_failed(self) -> bool:
        return self.status.state == Job.State.FAILED


def request(pairs: SentenceSet) -> None:
    for name in MODELS:
        # The first model's candidates, which people wait for, come before the next download.
        priority = jobs.Priority.NORMAL if name == MODELS[0] else jobs.Priority.BACKGROUND
        job = download_and_run.job(
            group=download_group(name),
            study_id=pairs.study_id,
            priority=priority,
            set_id=pairs.pk,
            model_name=name,
        )
        jobs.enqueue(job)


@jobs.handler("workflows.download_and_run", jobs.Queue.PREDICTIONS)
def download_and_run(attempt: jobs.Attempt, set_id: int, model_name: str) -> None:
    from predictions.engine import files

    files.locate(model_name, tell=lambda step: attempt.progress(note=step))
    with attempt.finishing():
        pairs = SentenceSet.objects.filter(pk=set_id, archived_at=None).first()
        if pairs is None:
            return
        if started_by_hand := pairs.runs.filter(model=model_name).first():
            _retry_if_failed(started_by_hand.work)
        else:
            runs.start_run(pairs, model_name)


def unfinished(study: Study) -> list[ModelDownload]:
    """Those under way or stopped. A model that an admin has run meanwhile is not missed."""
    groups = [download_group(name) for name in MODELS]
    # A starter study that came in an archive has no downloads of its own.
    if not study.is_starter or not Job.objects.filter(study=study, group__in=groups).exists():
        return []
    has_run = set(runs_of(study).exclude(revision="").values_list("model", flat=True))
    statuses = jobs.statuses(groups)
    found = []
    for name in MODELS:
        status = statuses[download_group(name)]
        if not status.is_done and name not in has_run:
            found.append(ModelDownload(resources.LABELS[name], status))
    return found


def try_again(study: Study) -> None:
    """Also the import of the sentences, which fails if the tagger cannot be downloaded."""
    for sentence_set in study.sets.filter(is_ready=False):
        _retry_if_failed(sentence_set.work)
    for download in unfinished(study):
        _retry_if_failed(download.status.group)


def _retry_if_failed(group: str) -> None:
    """What someone has cancelled stays cancelled."""
    if jobs.status(group).state == Job.State.FAILED:
        jobs.retry(group)
