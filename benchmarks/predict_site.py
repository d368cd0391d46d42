"""What the prediction benchmark does inside its scratch installation."""

import time
from contextlib import suppress
from pathlib import Path

from django.utils import timezone

from benchmarks.installation import wait_for
from corpora.importing import import_file
from corpora.models import SentenceSet, Target
from predictions import runs, trials
from predictions.models import Run
from studies import jobs, members, resources
from studies.errors import Refusal
from studies.models import Membership, Role, Study, User

A_DAY = 24 * 60 * 60


def _is_done(work: str) -> bool:
    if error := (status := jobs.status(work)).error:
        raise Refusal(error)
    return status.is_done


def import_sample(path: str, language: str, masks: int) -> list[tuple[str, int, int]]:
    """Keeps the first pairs of the set's seeded order, and gives their targets."""
    study = members.create_study(None, "Benchmark", language)
    study.seed = 1
    study.save()
    members.join(study, User.objects.create(username="admin1"), [Role.ADMIN])
    sentences = import_file(study, "Sample", Path(path).name, Path(path).read_bytes())
    jobs.drain()
    _is_done(sentences.work)
    for draw, count in sentences.pairs.order_by("draw").values_list("draw", "target_count"):
        if masks <= 0:
            Target.objects.filter(variant__pair__draw__gte=draw).update(retired_at=timezone.now())
            break
        masks -= count
    return list(Target.objects.current().values_list("variant__text", "start", "end"))


def _list(name: str) -> None:
    with suppress(Refusal):
        resources.add(resources.MODEL, name)
    # An English model may be timed on Italian sentences: they are tagged by now.
    languages = [model.language for model in resources.BUILT_IN if model.name == name]
    if any(languages):
        Study.objects.update(language=languages[0])


def warm_up(name: str) -> None:
    _list(name)
    trial = trials.try_sentence(Membership.objects.get(), "Il modello è pronto.", name)
    wait_for(lambda: _is_done(trial.work), A_DAY)


def start(name: str) -> str:
    _list(name)
    return runs.start_run(SentenceSet.objects.get(), name, surprisal=False).work


def time_run(name: str) -> float:
    for earlier in Run.objects.all():
        runs.delete_run(earlier)
    began = time.perf_counter()
    work = start(name)
    wait_for(lambda: _is_done(work), A_DAY)
    return time.perf_counter() - began


def wait_until(predictions: int) -> None:
    run = Run.objects.latest("pk")
    wait_for(lambda: _is_done(run.work) or run.predictions.count() >= predictions, A_DAY, step=1)
