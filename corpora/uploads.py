"""A sentence file from its upload to its preview. No set changes here."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import PurePath
from typing import Any
from uuid import uuid4

from django.core.files.base import ContentFile, File
from django.db import transaction

from corpora import bulk, comparison, planning
from corpora.files import tables
from corpora.models import Pair, PendingPair, SentenceSet, Upload
from corpora.planning import Change, Entry, Preview
from corpora.text import tidy
from studies import jobs
from studies.errors import Conflict
from studies.models import Study

# Up to these sizes a file is read within the request. Beyond, the web process would grow.
QUICK_BYTES = 3 * tables.MB
QUICK_PAIRS = 2_000
PENDING_FIELDS = ["upload_id", "number", "change", "code", "position", "draw", "draft"]


def receive(study: Study, file: File[Any], name: str = "", **fields: Any) -> Upload:
    tables.check_size(file.size)
    file_name = tidy(PurePath(file.name or "").name)[-255:]
    name = tidy(name) or file_name.partition(".")[0] or "Sentences"
    upload = Upload(study=study, name=name[:120], file_name=file_name, **fields)
    upload.file.save(uuid4().hex, file)
    return upload


def start(study: Study, file: File[Any], name: str = "", **fields: Any) -> Upload:
    """Previews a file. Unless a `sentence_set` is given, even None, its likely set is found."""
    upload = receive(study, file, name, **fields)
    _read_soon(upload, guess_set="sentence_set" not in fields)
    return upload


def pasted(text: str) -> File[Any]:
    return ContentFile(text.encode(), name="Pasted sentences")


def start_edit(pair: Pair, record: dict[str, Any]) -> Upload:
    """Previews one pair's new texts, domain and structures, as a corrected file of one row."""
    row = {"id": pair.code, **record}
    roles = {role: f"={role}" for role in row}
    content = json.dumps([{roles[role]: value for role, value in row.items()} | pair.extra])
    file = ContentFile(content.encode(), name="Edited pair.json")
    into = pair.sentence_set
    return start(into.study, file, into.name, sentence_set=into, options={"roles": roles})


def revise(upload: Upload, **fields: Any) -> None:
    """Reads the file again with other settings."""
    with transaction.atomic():
        require_open(upload)
        for name, value in fields.items():
            setattr(upload, name, value)
        upload.state, upload.preview = Upload.State.READING, {}
        upload.save()
        jobs.forget(upload.work)
    _read_soon(upload, guess_set=False)


def require_open(upload: Upload) -> None:
    """Locks the upload's row for the transaction."""
    still = Upload.objects.select_for_update().exclude(state__in=Upload.UNDER_WAY)
    if not still.filter(pk=upload.pk).first():
        raise Conflict("This file has already been imported or discarded.")


def read_now(upload: Upload, *, guess_set: bool) -> None:
    preview, entries = planning.plan(upload, guess_set=guess_set)
    with transaction.atomic():
        require_open(upload)
        _save(upload, preview, entries, transaction.atomic)


def _read_soon(upload: Upload, *, guess_set: bool) -> None:
    sets = SentenceSet.objects.filter(study=upload.study, pair_count__gt=QUICK_PAIRS)
    meets_large_set = (sets if guess_set else sets.filter(pk=upload.sentence_set_id or 0)).exists()
    if meets_large_set or _is_large(upload):
        jobs.enqueue(
            read.job(
                group=upload.work,
                study_id=upload.study_id,
                priority=jobs.Priority.SOMEONE_WAITS,
                upload_id=upload.pk,
                guess_set=guess_set,
            )
        )
    else:
        read_now(upload, guess_set=guess_set)


def _is_large(upload: Upload) -> bool:
    with upload.file.open("rb") as file:
        data = file.read(QUICK_BYTES + 1)
    # What a packed file holds, and the room that a sheet takes, cannot be told from its size.
    return len(data) > QUICK_BYTES or data.startswith((tables.GZIP, tables.ZIP))


@jobs.handler("corpora.read")
def read(attempt: jobs.Attempt, upload_id: int, guess_set: bool) -> None:
    if upload := Upload.objects.filter(pk=upload_id, state=Upload.State.READING).first():
        _save(upload, *planning.plan(upload, guess_set=guess_set), attempt.writing)


def _save(
    upload: Upload,
    preview: Preview,
    entries: list[Entry],
    writing: Callable[[], AbstractContextManager[Any]],
) -> None:
    new = [entry.draft for entry in entries if entry.change == Change.NEW]
    draws = comparison.draws(new, upload.study.seed)
    rows = (
        (
            upload.pk,
            number,
            e.change.value,
            e.draft.code,
            e.position,
            draws.get(e.draft.code, 0),
            e.draft.dump(),
        )
        for number, e in enumerate(entries)
    )
    with writing():
        upload.pairs.all().delete()
    for batch in bulk.batches(rows, 5_000):
        with writing():
            bulk.insert(PendingPair, PENDING_FIELDS, batch)
    with writing():
        upload.state, upload.preview = Upload.State.PREVIEW, asdict(preview)
        upload.save()
