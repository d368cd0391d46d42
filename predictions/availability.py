"""Which models this site has failed to get, so that a form does not propose one of them."""

from dataclasses import dataclass

from django.utils.text import slugify

from predictions.models import Run
from studies import jobs, resources
from studies.models import Job, Resource, Study


@dataclass(frozen=True)
class ProposedModel:
    model: Resource
    # The language's default, if the last attempt to get it failed.
    failed_default: Resource | None = None


def download_group(model_name: str) -> str:
    """Of the job that downloads a model before it has a run."""
    return f"download-{slugify(model_name)}"


def propose_model(study: Study, *, surprisal_only: bool = False) -> ProposedModel:
    """The language's default. If that cannot be had, the first that has worked on this site."""
    listed = resources.available(resources.MODEL, study.language)
    if surprisal_only:
        # Minimal pairs and reading times are usually set against a left-to-right model.
        listed.sort(key=lambda model: model.name not in resources.LEFT_TO_RIGHT_MODELS)
    default, *others = listed
    # A run gets its revision when a worker has loaded its model.
    loaded = set(Run.objects.exclude(revision="").values_list("model", flat=True).distinct())
    if default.name in loaded or not _has_failed(study, default):
        return ProposedModel(default)
    working = next((model for model in others if model.name in loaded), default)
    return ProposedModel(working, failed_default=default)


def _has_failed(study: Study, model: Resource) -> bool:
    runs = Run.objects.filter(sentence_set__study=study, model=model.name)
    attempts = jobs.statuses([download_group(model.name), *(run.work for run in runs)])
    return any(status.state == Job.State.FAILED for status in attempts.values())
