from typing import Any

from django.dispatch import receiver

from corpora.models import SentenceSet
from corpora.signals import targets_changed
from predictions import runs
from predictions.models import Run


@receiver(targets_changed)
def keep_runs_up(sentence_set: SentenceSet, **_: Any) -> None:
    for run in Run.objects.filter(sentence_set=sentence_set).order_by("created_at"):
        runs.catch_up(run)
