"""File to report with no server: the site's own steps, on a scratch database, in this process."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from annotation.resolution import ScoreSource
from annotation.suggestions import work as suggestions
from corpora.command_options import GivenFile
from corpora.imports import commit
from lacuna.progress import Progress
from predictions import runs, tasks
from predictions.models import Run
from semantics import wordnets
from studies import jobs, members, resources
from studies.errors import Refusal
from studies.jobs import running
from studies.models import Job, Resource

NO_TARGETS = (
    "No word of the file is a target. Mark some with [brackets] and --brackets only, "
    "or choose --mask every_word."
)
# What progress calls the jobs that follow a run's candidates.
LATER_STAGES = {
    tasks.score.kind: "Scoring sentences",
    tasks.compare_in_context.kind: "Measuring cosines in context",
}


def _work_through(queue: jobs.Queue, group: str, step: str, progress: Progress) -> None:
    while attempt := running.claim([queue]):
        status = jobs.status(group)
        progress.show(LATER_STAGES.get(attempt.job.kind, step), status.done, status.total)
        running.run(attempt)
    if error := jobs.status(group).error:
        raise Refusal(error)


def _listed(kind: Resource.Kind, name: str) -> str:
    """Whoever runs the command owns the scratch site, so anything that they name is allowed."""
    if name and not any((kind, name) == (r.kind, r.name) for r in resources.everything()):
        resources.add(kind, name)
    return name


def _load_model(name: str, progress: Progress) -> None:
    """The jobs will find it loaded, and a wrong name is refused before the file is tagged."""
    progress.show("Loading the model")
    from predictions.sources.loading import load

    load(name, tell=progress.show)


def predict(file: GivenFile, pipeline: str, model: str, progress: Progress, **settings: Any) -> Run:
    # A notebook's calls share the scratch site, and an earlier one may have left work undone.
    Job.objects.all().delete()
    options = asdict(file.options)
    language = options.pop("language")
    model = resources.choose(resources.MODEL, language, _listed(resources.MODEL, model)).name
    _load_model(model, progress)

    progress.show("Finding targets")
    name = file.path.stem[:120]
    study = members.create_study(None, name, language, _listed(resources.PIPELINE, pipeline))
    # The same file gives the same report.
    study.seed = 0
    study.save()
    sentence_set = commit.import_file(study, name, file.path.name, file.data, **options)
    run = runs.start_run(sentence_set, model, **settings)
    _work_through(jobs.Queue.GENERAL, sentence_set.work, "Finding targets", progress)
    _work_through(jobs.Queue.PREDICTIONS, run.work, "Predicting", progress)
    run = Run.objects.get(pk=run.pk)
    if run.has_candidates and not run.sentence_set.target_count:
        progress.say(NO_TARGETS)
    return run


def suggest(run: Run, progress: Progress) -> None:
    study = run.sentence_set.study
    if reason := suggestions.why_none(study):
        progress.say(reason)
        return
    # The report can do without it, so a failure only ends in the message below.
    progress.show("Getting the wordnet")
    jobs.drain([jobs.Queue.LONG])
    _work_through(jobs.Queue.GENERAL, suggestions.group(study.pk), "Suggesting", progress)
    if problem := wordnets.of_study(study).problem:
        progress.say(problem)


def write_report(run: Run, folder: Path, progress: Progress, *, only_tables: bool = False) -> None:
    """If the run has candidates, call `suggest` first."""
    from reports import exports

    # As on a site, a report with no scores is not provisional.
    source = ScoreSource.SUGGESTIONS if run.has_candidates else ScoreSource.ANNOTATORS
    progress.show("Working out the report")
    on_step = partial(progress.show, "Writing the report")
    exports.write_folder(run, source, folder, only_tables=only_tables, on_step=on_step)
