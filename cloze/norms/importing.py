"""A file of norms, from its arrival to its answers in a group."""

from dataclasses import asdict
from datetime import timedelta
from functools import partial
from pathlib import PurePath
from typing import Any
from uuid import uuid4

from django.core.files.base import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from cloze import groups
from cloze.candidates import CHUNK, refresh_later
from cloze.models import Answer, Group, NormsUpload
from cloze.models.answers import LONGEST_NAME
from cloze.norms import columns, previews
from cloze.norms.previews import Preview
from corpora import bulk
from corpora.files import tables
from corpora.models import SentenceSet
from corpora.text import tidy
from studies import jobs
from studies.errors import Conflict, Refusal
from studies.models import Study

KEPT_FOR = timedelta(days=7)
ANSWER_FIELDS = ["group_id", "target_id", "text", "count", "share"]


def uploads_of(study: Study) -> QuerySet[NormsUpload]:
    uploads = NormsUpload.objects.filter(sentence_set__study=study)
    return uploads.select_related("sentence_set__study").order_by("pk")


def preview_of(upload: NormsUpload) -> Preview | None:
    return Preview(**upload.preview) if upload.preview else None


def start(sentence_set: SentenceSet, file: File[Any], saw: str, name: str = "") -> NormsUpload:
    """Has a worker preview the file. The group is named after it, unless a name is given."""
    tables.check_size(file.size)
    file_name = tidy(PurePath(file.name or "").name)[-255:]
    name = (tidy(name) or file_name.partition(".")[0] or "People")[:LONGEST_NAME].strip()
    upload = NormsUpload(sentence_set=sentence_set, name=name, saw=saw, file_name=file_name)
    _existing_group(upload)
    upload.file.save(uuid4().hex, file, save=False)
    with transaction.atomic():
        forgotten = uploads_of(sentence_set.study).filter(created_at__lt=timezone.now() - KEPT_FOR)
        for each in forgotten:
            discard(each)
        upload.save()
        _read_soon(upload)
    return upload


def _existing_group(upload: NormsUpload) -> Group | None:
    """The group of the upload's name. Refuses if that cannot take these answers."""
    group = upload.sentence_set.groups.filter(name=upload.name).first()
    if group and group.saw != upload.saw:
        raise Refusal(
            f"The group “{group.name}” saw {group.get_saw_display().lower()}. "
            "Give people who saw something else another name."
        )
    if group and not groups.is_imported(group):
        raise Refusal(
            f"The group “{group.name}” has participants of its own. Give the norms another name."
        )
    return group


def _read_soon(upload: NormsUpload) -> None:
    jobs.forget(upload.work)
    study_id, urgent = upload.sentence_set.study_id, jobs.Priority.SOMEONE_WAITS
    jobs.enqueue(
        preview_job.job(group=upload.work, study_id=study_id, priority=urgent, upload_id=upload.pk)
    )


def _locked(upload: NormsUpload) -> NormsUpload:
    """Takes the study's lock, and reads the upload afresh."""
    Study.touch(upload.sentence_set.study_id)
    if fresh := NormsUpload.objects.filter(pk=upload.pk).first():
        return fresh
    raise Conflict("This file has been imported or discarded.")


@transaction.atomic
def choose_columns(upload: NormsUpload, roles: dict[str, str]) -> NormsUpload:
    """Reads the file again with a column, or "" for none, for any of `columns.ROLES`."""
    columns.check_roles(roles)
    upload = _locked(upload)
    if upload.group:
        raise Conflict("This file is already being imported.")
    upload.roles, upload.preview = roles, None
    upload.save(update_fields=["roles", "preview"])
    _read_soon(upload)
    return upload


@transaction.atomic
def confirm(upload: NormsUpload) -> Group:
    """Has a worker store the answers. They take the place of the group's own in the same gaps."""
    upload = _locked(upload)
    if upload.group:
        return upload.group
    preview = preview_of(upload)
    if preview is None:
        raise Conflict("The file is still being read. Wait for its preview.")
    if not preview.can_import:
        raise Refusal(preview.problem or "None of the file's gaps is in this set.")
    sentence_set = upload.sentence_set
    group = _existing_group(upload) or groups.create_group(sentence_set, upload.name, upload.saw)
    upload.group = group
    upload.save(update_fields=["group"])
    jobs.enqueue(
        import_job.job(group=group.work, study_id=sentence_set.study_id, upload_id=upload.pk)
    )
    return group


@transaction.atomic
def discard(upload: NormsUpload) -> None:
    jobs.forget(upload.work)
    transaction.on_commit(partial(upload.file.storage.delete, str(upload.file.name)))
    upload.delete()


@jobs.handler("cloze.preview")
def preview_job(attempt: jobs.Attempt, upload_id: int) -> None:
    if upload := NormsUpload.objects.filter(pk=upload_id).first():
        preview, _ = previews.read(upload)
        with attempt.finishing():
            NormsUpload.objects.filter(pk=upload_id).update(preview=asdict(preview))


@jobs.handler("cloze.import")
def import_job(attempt: jobs.Attempt, upload_id: int) -> None:
    """Stores a few gaps at a time, each with all its answers, so that saves can come between."""
    upload = NormsUpload.objects.filter(pk=upload_id).first()
    if upload is None or (group := upload.group) is None:
        return
    _, matched = previews.read(upload)
    # Up to here the file can be discarded. From here on, all of it is stored.
    with attempt.writing():
        _locked(upload)
    for gaps in bulk.batches(matched, CHUNK):
        target_ids = [gap.target_id for gap in gaps]
        rows = [(group.pk, gap.target_id, *answer) for gap in gaps for answer in matched[gap]]
        with attempt.writing():
            Study.touch(upload.sentence_set.study_id)
            group.answers.filter(target__in=target_ids).delete()
            bulk.insert(Answer, ANSWER_FIELDS, rows)
            refresh_later(group, target_ids)
    with attempt.finishing():
        discard(upload)
