"""Exports and imports of archives, as background work."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from annotation.suggestions import work as suggestions
from annotation.tasks import requeue
from semantics import measures
from studies import jobs, members
from studies.errors import Refusal
from studies.models import Role, Study, User
from workflows import erasure
from workflows.archives import reading, writing
from workflows.models import Export, Import


def latest_export(study: Study) -> Export:
    return Export.objects.filter(study=study).first() or Export(study=study)


@transaction.atomic
def request_export(study: Study) -> Export:
    export, _ = Export.objects.get_or_create(study=study)
    jobs.forget(export.work)
    jobs.enqueue(write_export.job(group=export.work, study_id=study.pk))
    return export


@jobs.handler("workflows.export", jobs.Queue.LONG)
def write_export(attempt: jobs.Attempt) -> None:
    export = Export.objects.select_related("study").get(study=attempt.job.study_id or 0)
    outdated = export.file.name
    # Taken first: a change made while writing must show the archive as outdated.
    export.data_version, export.written_at = export.study.data_version, timezone.now()
    with TemporaryFile(dir=settings.HOME) as scratch:
        writing.write(export.study_id, scratch)
        export.file.save(f"{uuid4().hex}.zip", File(scratch), save=False)
    with attempt.finishing():
        export.save()
    if outdated:
        export.file.storage.delete(outdated)


def request_import(user: User, file: "File[bytes]") -> Import:
    if file.size > reading.LARGEST:
        raise Refusal(f"An archive may be {reading.LARGEST // 10**9} GB at most.")
    total = reading.Reader(file).total
    arriving = Import(user=user)
    arriving.file.save(f"{arriving.key.hex}.zip", file, save=False)
    with transaction.atomic():
        arriving.save()
        jobs.enqueue(
            read_import.job(group=arriving.work, study_id=None, total=total, key=arriving.key.hex)
        )
    return arriving


@jobs.handler("workflows.import", jobs.Queue.LONG)
def read_import(attempt: jobs.Attempt, key: str) -> None:
    arriving = Import.objects.select_related("user").get(key=key)
    if arriving.study_id:
        erasure.erase(arriving.study_id)

    @contextmanager
    def short_transaction() -> Iterator[None]:
        with attempt.writing():
            yield
            attempt.progress(reader.done)
            Import.objects.filter(key=key).update(study=reader.study_id)

    with arriving.file.open("rb") as file:
        reader = reading.Reader(file)
        try:
            reader.store(short_transaction)
        except Refusal:
            if reader.study_id:
                erasure.erase(reader.study_id)
            raise
    with attempt.finishing():
        _open(Study.objects.get(pk=reader.study_id or 0), arriving.user)
        Import.objects.filter(key=key).update(is_done=True, file="")
    arriving.file.delete(save=False)


def _open(study: Study, admin: User) -> None:
    """Shows the study to whoever imported it. An unfinished run waits for their Resume."""
    study.deleted_at = None
    study.save(update_fields=["deleted_at"])
    members.join(study, admin, Role.values)
    requeue(study.pk)
    suggestions.catch_up(study)
    measures.catch_up(study)
