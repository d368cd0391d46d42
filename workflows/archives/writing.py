"""A study as one ZIP file. docs/data.md describes the format."""

import json
import shutil
import zipfile
from typing import IO

from django.core.files.storage import default_storage
from django.utils import timezone

from cloze.models import Group
from corpora.bulk import batches
from corpora.models import Banding, SentenceSet, Upload
from predictions.models import Run
from studies import jobs
from studies.errors import Conflict
from studies.models import Job
from studies.snapshots import consistent_reads
from workflows.archives import tables

FORMAT = 3
MANIFEST = "manifest.json"

# Dates are the only values that JSON lacks. Django's own encoder would drop their microseconds.
encode = json.JSONEncoder(ensure_ascii=False, default=lambda moment: moment.isoformat()).encode


def require_settled(study_id: int) -> None:
    """Refuses while a change is stored only in part, since an archive has no jobs to finish it.

    A run may be unfinished: it can be resumed from what the archive holds.
    """
    sets = list(SentenceSet.objects.filter(study=study_id).order_by("pk"))
    uploads = Upload.objects.filter(study=study_id, state__in=Upload.UNDER_WAY)
    importing = set(uploads.values_list("sentence_set", flat=True))
    statuses = jobs.statuses(each.work for each in sets)
    for each in sets:
        if not each.is_ready or each.pk in importing:
            raise Conflict(
                f"An import into “{each.name}” is not finished, so an archive would not be whole. "
                "Wait for it, or resume or discard it on the set's page."
            )
        if not statuses[each.work].is_done:
            raise Conflict(
                f"A change to “{each.name}” is not applied to all its items, so an archive would "
                "not be whole. Wait for it, or resume it on the set's page."
            )
    for group in Group.objects.filter(sentence_set__study=study_id):
        if not jobs.status(group.work).is_done:
            raise Conflict(
                f"The answers of “{group.name}” are not all counted, so an archive would not be "
                "whole. Wait for that, or resume it on the group's page."
            )
    if Banding.objects.filter(study=study_id, is_applied=False).exists():
        raise Conflict(
            "The frequency bands are not applied to all targets, so an archive would not be whole. "
            "Wait for that, or apply the cut-offs again on the bands' page."
        )


def write(study_id: int, destination: IO[bytes]) -> None:
    described = {}
    with (
        consistent_reads(),
        zipfile.ZipFile(destination, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
    ):
        require_settled(study_id)
        for table in tables.archived():
            rows, count = table.rows(study_id).order_by("pk"), 0
            with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as out:
                for batch in batches(rows.values_list(*table.fields).iterator(), 2000):
                    out.write("".join(f"{encode(row)}\n" for row in batch).encode())
                    count += len(batch)
            described[table.name] = {"columns": list(table.stored_columns), "rows": count}
            for column in table.file_columns:
                for name in set(rows.values_list(column, flat=True)) - {""}:
                    with (
                        default_storage.open(name) as stored,
                        archive.open(f"files/{name}", "w") as out,
                    ):
                        shutil.copyfileobj(stored, out)
        manifest = {
            "lacuna_archive": FORMAT,
            "written_at": timezone.now(),
            "tables": described,
            "cancelled_runs": _cancelled_runs(study_id),
        }
        archive.writestr(MANIFEST, encode(manifest))


def _cancelled_runs(study_id: int) -> list[int]:
    """Only their jobs say so, and an archive has no jobs."""
    runs = list(Run.objects.filter(sentence_set__study=study_id).order_by("pk"))
    statuses = jobs.statuses(run.work for run in runs)
    return [run.pk for run in runs if statuses[run.work].state == Job.State.CANCELLED]
