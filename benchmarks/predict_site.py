"""What the prediction benchmark does inside its scratch installation."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.utils import timezone

from benchmarks.installation import wait_for
from corpora.imports.commit import import_file
from corpora.models import SentenceSet, Target
from predictions import runs
from predictions.models import Run
from studies import jobs, members, resources
from studies.errors import Refusal
from studies.jobs import pulse
from studies.jobs.queueing import OUTSTANDING
from studies.models import Job, Study

A_DAY = 24 * 60 * 60
# Each look stalls both of the worker's threads. The wait for the last one counts as its time.
SECONDS_BETWEEN_LOOKS = 0.15
SURPRISAL_ONLY = {"has_candidates": False, "surprisal": True, "every_word": True}


def _is_done(work: str) -> bool:
    if error := (status := jobs.status(work)).error:
        raise Refusal(error)
    return status.is_done


def _has_stopped(work: str) -> bool:
    """Cheaper to ask than the whole status, and the asking takes a core from the worker."""
    return not Job.objects.filter(group=work, state__in=OUTSTANDING).exists()


def import_sample(path: str, language: str, masks: int) -> list[tuple[str, int, int]]:
    """Keeps the first pairs of the set's seeded order, and gives their targets."""
    study = members.create_study(None, "Benchmark", language)
    study.seed = 1
    study.save()
    sentences = import_file(study, "Sample", Path(path).name, Path(path).read_bytes())
    jobs.drain()
    _is_done(sentences.work)
    for draw, count in sentences.items.order_by("draw").values_list("draw", "target_count"):
        if masks <= 0:
            Target.objects.filter(sentence__item__draw__gte=draw).update(retired_at=timezone.now())
            break
        masks -= count
    return list(Target.objects.current().values_list("sentence__text", "start", "end"))


def start(name: str, settings: dict[str, bool] | None = None, set_name: str = "Sample") -> str:
    with suppress(Refusal):
        resources.add(resources.MODEL, name)
    # An English model may be timed on Italian sentences, which are tagged by now.
    for model in resources.built_in():
        if model.name == name and model.language:
            Study.objects.update(language=model.language)
    fields = {"model": name, "kind": "", "surprisal": False, **(settings or {})}
    run = SentenceSet.objects.get(name=set_name).runs.create(**fields)
    runs.catch_up(run)
    return run.work


def time_runs(name: str, count: int, settings: dict[str, bool] | None = None) -> float:
    began = time.perf_counter()
    for work in [start(name, settings) for _ in range(count)]:
        wait_for(partial(_is_done, work), A_DAY)
    return time.perf_counter() - began


def import_english(path: str, set_name: str) -> None:
    study = Study.objects.first() or members.create_study(None, "Benchmark", "en")
    sentences = import_file(study, set_name, Path(path).name, Path(path).read_bytes())
    # Or the real worker would take this process for a dead one, and its jobs away.
    pulse.busy.set()
    pulse.start([], clock=None)
    jobs.drain([jobs.Queue.GENERAL])
    _is_done(sentences.work)


def time_surprisal(name: str, set_names: list[str], plain: bool) -> list[float]:
    """For each set in turn, from starting a run of surprisal only to its last commit."""
    seconds = []
    for set_name in set_names:
        began = time.perf_counter()
        work = start(name, SURPRISAL_ONLY | {"plain": plain}, set_name)
        wait_for(partial(_has_stopped, work), A_DAY, step=SECONDS_BETWEEN_LOOKS)
        seconds.append(time.perf_counter() - began)
        _is_done(work)
    return seconds


def wait_until_scored(work: str, sentences: int) -> None:
    run = Run.objects.latest("pk")
    wait_for(lambda: _is_done(work) or run.scores.count() >= sentences, A_DAY, step=1)


def wait_until(predictions: int) -> None:
    run = Run.objects.latest("pk")
    wait_for(lambda: _is_done(run.work) or run.predictions.count() >= predictions, A_DAY, step=1)
