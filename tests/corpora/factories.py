import csv
import io
import re
from pathlib import Path

from django.core.files.base import ContentFile

from corpora import exporting
from corpora.designs import PAPER as PAPER_DESIGN
from corpora.drafts import Draft
from corpora.files import exported, writing
from corpora.imports import commit, uploads
from corpora.nlp import alignment
from corpora.sentence_drafts import SentenceDraft
from corpora.words import Word
from studies import jobs

PAPER = Path(__file__).parents[2] / "workflows/starter/pairs.csv"
PAIRS = [
    ("poetry", "Dorme il gatto nero.", "Il gatto nero dorme."),
    ("newswire", "La riforma approva il governo.", "Il governo approva la riforma."),
]


def sentence(text):
    """Words of four letters or more are nouns, and so targets."""
    return SentenceDraft(
        text,
        [
            Word(*m.span(), m[0].lower(), "NOUN" if len(m[0]) > 3 else "DET", "Number=Sing")
            for m in re.finditer(r"\w+'?", text)
        ],
    )


def draft(non_canonical, canonical=None, code="1", domain="poetry"):
    texts = zip(PAPER_DESIGN.variants, (non_canonical, canonical), strict=True)
    made = Draft(code, domain, {variant: sentence(text) for variant, text in texts if text})
    alignment.link(made, "canonical")
    return made


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def tagged_file(pairs):
    """A file that needs no tagger. Its pairs' ids are 1, 2 and so on."""
    drafts = [draft(a, b, str(n), domain) for n, (domain, a, b) in enumerate(pairs, 1)]
    export = exported.ExportColumns()
    return as_csv([export.header(), *export.rows(drafts)])


def ready_set(study, pairs=PAIRS, name="Pairs"):
    """Imports (domain, non-canonical, canonical) rows with no spaCy. Either text may be None."""
    sentence_set = commit.import_file(study, name, "pairs.csv", tagged_file(pairs))
    jobs.drain([jobs.Queue.GENERAL])
    sentence_set.refresh_from_db()
    return sentence_set


def preview(study, data, name="pairs.csv", **settings):
    upload = uploads.start(study, ContentFile(data, name), **settings)
    jobs.drain([jobs.Queue.GENERAL])
    upload.refresh_from_db()
    return upload


def imported(upload):
    sentence_set = commit.confirm(upload)
    jobs.drain([jobs.Queue.GENERAL])
    assert jobs.status(sentence_set.work).is_done, jobs.status(sentence_set.work)
    sentence_set.refresh_from_db()
    return sentence_set


def targets(sentence_set, variant=None):
    """Those of the baseline, unless another variant is named."""
    variant = variant or sentence_set.design.baseline
    current = sentence_set.targets.current().filter(sentence__variant=variant)
    return list(current.order_by("sentence__item__position", "start"))


def words(sentence_set, variant=None):
    return [target.word for target in targets(sentence_set, variant)]


def twin_of(target):
    """The same word in the pair's other variant, or None."""
    same_word = target.sentence_set.targets.current().filter(
        sentence__item=target.sentence.item_id, alignment=target.alignment
    )
    return same_word.exclude(pk=target.pk).first()


def twin_word(target):
    twin = twin_of(target)
    return twin and twin.word


def export_of(sentence_set, kind):
    writing.write_table(out := io.BytesIO(), kind, exporting.SHEET, *exporting.table(sentence_set))
    return out.getvalue()
