"""A set as a file that imports again unchanged, and the template to start one from."""

import io
from collections.abc import Iterator
from dataclasses import replace

from django.http import FileResponse

from corpora import browsing, bulk, loading
from corpora.drafts import Draft
from corpora.files import exported, writing
from corpora.files.tables import MOST_COLUMNS
from corpora.models import Sentence, SentenceSet
from studies.errors import Conflict

SHEET = "Sentences"


def template(kind: str) -> FileResponse:
    header, *rows = exported.TEMPLATE
    kind = kind if kind in writing.FORMATS else "csv"
    file = io.BytesIO()
    writing.write_table(file, kind, SHEET, header, rows)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"sentences-template.{kind}")


def table(sentence_set: SentenceSet) -> tuple[list[str], writing.Rows]:
    """The header and the rows."""
    if not sentence_set.is_ready:
        raise Conflict("The set's import is not finished.")
    design, masking = sentence_set.design, sentence_set.masking
    named_parts = [*sentence_set.regions, *sentence_set.word_columns]
    current = Sentence.objects.filter(item__sentence_set=sentence_set, retired_at=None)
    export = exported.ExportColumns(
        design,
        sentence_set.columns,
        masking,
        sentence_set.credit,
        sentence_set.tagger,
        is_brief=exported.is_brief(design, named_parts, masking),
        has_desk_data=current.with_desk_data().exists(),
    )
    if len(export.header()) > MOST_COLUMNS:
        # It could not be imported again.
        export = replace(export, has_desk_data=False)
    return export.header(), export.rows(_drafts(sentence_set))


def _drafts(sentence_set: SentenceSet) -> Iterator[Draft]:
    ids = list(browsing.search(sentence_set).values_list("pk", flat=True))
    for batch in bulk.batches(ids, 200):
        items = browsing.items_by_id(sentence_set, batch)
        drafts = loading.load(items)
        loading.add_desk_data(items, drafts)
        yield from drafts
    if not SentenceSet.objects.filter(pk=sentence_set.pk, version=sentence_set.version).exists():
        raise Conflict("The set changed while it was being exported. Export it again.")
