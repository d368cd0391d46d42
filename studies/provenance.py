"""What was done to a study's data, stored when it is done, for the methods section.

    provenance.record(study_id, WorkStep.PREDICTION, len(targets), about=run, packages=["torch"])

Work that is done in parts makes one record, for as long as its versions and details are the same.
"""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from functools import cache
from importlib import metadata
from typing import Protocol

from django.db.models import F, QuerySet
from django.utils import timezone

from studies.languages import ENGLISH
from studies.models import Provenance, Study
from studies.release import VERSION

installed_version = cache(metadata.version)


class WorkStep(StrEnum):
    """These values are stored: keep them stable."""

    TAGGING = "tagging"
    DRAFTING = "drafting"
    COUNTING = "counting"
    PREDICTION = "prediction"
    SURPRISAL = "surprisal"
    CONTEXT_COSINE = "context_cosine"
    SUGGESTION = "suggestion"


class Subject(Protocol):
    """A set or a run."""

    @property
    def created_at(self) -> datetime: ...


def versions(packages: Iterable[str]) -> dict[str, str]:
    """Of these packages in this process, and of Lacuna."""
    return {"Lacuna": VERSION} | {name: installed_version(name) for name in packages}


def analysis_packages(study: Study) -> list[str]:
    """Those that analyse this study's words. Its language may lack a pipeline or a lemmatiser."""
    is_used = {
        "spacy": study.pipeline,
        "simplemma": study.profile.lemmatiser,
        "lemminflect": study.pipeline and study.language == ENGLISH,
    }
    return [package for package, used in is_used.items() if used]


def record(
    study_id: int,
    step: WorkStep,
    amount: int,
    *,
    about: Subject | None = None,
    packages: Iterable[str] = (),
    **details: str | int | bool,
) -> None:
    """Call it in the transaction that stores the work, with the study locked."""
    if not amount:
        return
    used, now = versions(packages), timezone.now()
    for earlier in records(study_id, step, about):
        if (earlier.versions, earlier.details) == (used, details):
            same_work = Provenance.objects.filter(pk=earlier.pk)
            same_work.update(amount=F("amount") + amount, ended_at=now)
            return
    Provenance.objects.create(
        study_id=study_id,
        step=step,
        subject_created_at=about.created_at if about else None,
        versions=used,
        details=details,
        amount=amount,
        began_at=now,
        ended_at=now,
    )


def records(study_id: int, step: WorkStep, about: Subject | None = None) -> QuerySet[Provenance]:
    """The oldest first. Work done by the first release has none."""
    subject = about.created_at if about else None
    found = Provenance.objects.filter(study=study_id, step=step, subject_created_at=subject)
    return found.order_by("began_at", "pk")
