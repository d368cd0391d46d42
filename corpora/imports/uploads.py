"""A file or an edit, from its arrival to its preview. No set changes here."""

import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import PurePath
from typing import Any
from uuid import uuid4

from django.core.files.base import ContentFile, File
from django.db import transaction

from corpora import bulk, loading
from corpora.changes import ItemEdit, editable_fields
from corpora.files import tables
from corpora.files.options import Options
from corpora.imports import compare, preview
from corpora.imports.preview import Change, Entry
from corpora.limits import LONGEST_TITLE
from corpora.models import Item, PendingItem, SentenceSet, Upload
from corpora.models.uploads import Preview
from corpora.staleness import own_changes
from corpora.text import tidy
from studies import jobs
from studies.errors import Conflict, Refusal
from studies.models import Study

# Up to these sizes a file is read within the request. Beyond, the web process would grow.
QUICK_BYTES = 3 * tables.MB
QUICK_LINES = 25_000
QUICK_PAIRS = 2_000
PENDING_FIELDS = ["upload_id", "number", "change", "code", "position", "draw", "draft"]


def receive(study: Study, file: File[Any], name: str = "", **settings: Any) -> Upload:
    tables.check_size(file.size)
    file_name = tidy(PurePath(file.name or "").name)[-255:]
    name = tidy(name) or _unused_set_name(study, file_name.partition(".")[0] or "Sentences")
    upload = Upload(study=study, name=name[:LONGEST_TITLE], file_name=file_name)
    _configure(upload, settings)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    upload.digest = digest.hexdigest()
    upload.file.save(uuid4().hex, file)
    return upload


def _unused_set_name(study: Study, wanted: str) -> str:
    """Menus, reports and files of grades tell sets apart by their names alone."""
    taken = set(study.sets.values_list("name", flat=True))
    name, number = wanted[:LONGEST_TITLE], 1
    while name in taken:
        number += 1
        suffix = f" ({number})"
        name = wanted[: LONGEST_TITLE - len(suffix)] + suffix
    return name


def start(study: Study, file: File[Any] | None = None, text: str = "", **settings: Any) -> Upload:
    """Previews a file or a text. With no `sentence_set`, not even None, its likely set is found."""
    if bool(file) == bool(text.strip()):
        raise Refusal("Give either a file or some sentences.")
    upload = receive(study, file or ContentFile(text.encode(), "Pasted sentences"), **settings)
    _read_soon(upload)
    return upload


def start_edit(item: Item, /, seen: dict[str, Any] | None = None, **wanted: Any) -> Upload:
    """Previews new values for any of the item's `editable_fields`."""
    item = Item.objects.select_related("sentence_set").get(pk=item.pk)
    [stored] = loading.load([item], with_words=False)
    design = item.sentence_set.design
    present = editable_fields(stored, design)
    if unknown := wanted.keys() - present.keys():
        raise Refusal(f"The set has no variant “{min(unknown)[:40]}”.")
    changed = own_changes(wanted, seen, present)
    edit = ItemEdit(
        item.code,
        texts={name: changed[name] for name in design.variants if name in changed},
        domain=changed.get("domain"),
        structures=changed.get("structures"),
        seen=present,
    )
    into = item.sentence_set
    upload = into.uploads.create(
        study=into.study,
        finds_set=False,
        name=into.name,
        file_name=f"Edited {design.item_noun}",
        edit=asdict(edit),
    )
    read_now(upload)
    return upload


def _configure(upload: Upload, settings: dict[str, Any]) -> None:
    """`settings` are fields of the upload, or of its `Options`."""
    upload.finds_set &= "sentence_set" not in settings
    for name, value in settings.items():
        if name in Options.__dataclass_fields__:
            upload.options[name] = value
        else:
            setattr(upload, name, value)


def revise(upload: Upload, **settings: Any) -> None:
    """Reads the file again, with any new settings."""
    with transaction.atomic():
        require_open(upload)
        if not upload.edit:
            _configure(upload, settings)
        upload.state = Upload.State.READING
        upload.save()
        jobs.forget(upload.work)
    _read_soon(upload)


def require_open(upload: Upload) -> None:
    """Locks the upload's row for the transaction."""
    still = Upload.objects.select_for_update().exclude(state__in=Upload.UNDER_WAY)
    if not still.filter(pk=upload.pk).first():
        raise Conflict("This file has already been imported or discarded.")


def read_now(upload: Upload) -> None:
    report, entries = preview.plan(upload)
    with transaction.atomic():
        require_open(upload)
        _save(upload, report, entries, transaction.atomic)


def _read_soon(upload: Upload) -> None:
    sets = SentenceSet.objects.filter(study=upload.study, item_count__gt=QUICK_PAIRS)
    compared = sets if upload.finds_set else sets.filter(pk=upload.sentence_set_id or 0)
    if not upload.edit and (compared.exists() or _is_large(upload)):
        jobs.enqueue(
            read.job(
                group=upload.work,
                study_id=upload.study_id,
                priority=jobs.Priority.SOMEONE_WAITS,
                upload_id=upload.pk,
            )
        )
    else:
        read_now(upload)


def _is_large(upload: Upload) -> bool:
    with upload.file.open("rb") as file:
        data = file.read(QUICK_BYTES + 1)
    # What a packed file holds, and the room that a sheet takes, cannot be told from its size.
    is_packed = data.startswith(tables.GZIP) or tables.is_workbook(data)
    return is_packed or len(data) > QUICK_BYTES or data.count(b"\n") > QUICK_LINES


@jobs.handler("corpora.read")
def read(attempt: jobs.Attempt, upload_id: int) -> None:
    if upload := Upload.objects.filter(pk=upload_id, state=Upload.State.READING).first():
        _save(upload, *preview.plan(upload), attempt.writing)


def _save(
    upload: Upload,
    report: Preview,
    entries: list[Entry],
    writing: Callable[[], AbstractContextManager[Any]],
) -> None:
    new = [entry.draft for entry in entries if entry.change == Change.NEW]
    draws = compare.draws(new, upload.study.seed)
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
        upload.items.all().delete()
    for batch in bulk.batches(rows, 5_000):
        with writing():
            bulk.insert(PendingItem, PENDING_FIELDS, batch)
    with writing():
        upload.state, upload.preview = Upload.State.PREVIEW, asdict(report)
        upload.save()
