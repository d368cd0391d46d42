"""A set as a file that imports again unchanged, and the template to start one from."""

import gzip
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

from django.http import FileResponse
from django.utils.text import slugify

from corpora import browsing, bulk, storing
from corpora.drafts import Draft
from corpora.files import exported, tables, writing
from corpora.models import Pair, SentenceSet
from studies.errors import Conflict

FORMATS = ("csv", "xlsx")


def template(kind: str) -> FileResponse:
    header, *rows = exported.TEMPLATE
    return _download("sentences-template", kind, header, rows)


def export(sentence_set: SentenceSet, kind: str) -> FileResponse:
    if not sentence_set.is_ready:
        raise Conflict("The set's import is not finished.")
    # An empty cell would mean the usual categories.
    categories = "|".join(sentence_set.categories) or "none"
    settings = [categories, sentence_set.credit, sentence_set.tagger]
    rows = exported.rows(_drafts(sentence_set), sentence_set.columns, settings)
    name = slugify(sentence_set.name) or "sentences"
    return _download(name, kind, exported.header(sentence_set.columns), rows)


def _drafts(sentence_set: SentenceSet) -> Iterator[Draft]:
    ids = list(browsing.search(sentence_set).values_list("pk", flat=True))
    for batch in bulk.batches(ids, 200):
        yield from storing.load(list(Pair.objects.filter(pk__in=batch).order_by("position")))
    if not SentenceSet.objects.filter(pk=sentence_set.pk, version=sentence_set.version).exists():
        raise Conflict("The set changed while it was being exported. Export it again.")


def _download(name: str, kind: str, header: Sequence[str], rows: writing.Rows) -> FileResponse:
    kind = kind if kind in FORMATS else "csv"
    with ExitStack() as on_failure:
        file: IO[bytes] = on_failure.enter_context(TemporaryFile())
        if kind == "xlsx":
            writing.write_xlsx(file, {"Sentences": (header, rows)})
        else:
            writing.write_csv(file, header, rows)
        on_failure.pop_all()
    if kind == "csv" and file.tell() > tables.MOST_BYTES:
        file, kind = _gzipped(file), "csv.gz"
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}.{kind}")


def _gzipped(file: IO[bytes]) -> IO[bytes]:
    packed = TemporaryFile()  # noqa: SIM115
    with file, gzip.GzipFile("", "wb", 5, packed) as out:
        file.seek(0)
        shutil.copyfileobj(file, out)
    return packed
