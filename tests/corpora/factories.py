import csv
import io
import re

from corpora import alignment, importing
from corpora.drafts import ORDERS, Draft, Sentence, Word
from corpora.files import exported
from studies import jobs

PAIRS = [
    ("poetry", "Dorme il gatto nero.", "Il gatto nero dorme."),
    ("newswire", "La riforma approva il governo.", "Il governo approva la riforma."),
]


def sentence(text):
    """Words of four letters or more are nouns, and so targets."""
    return Sentence(
        text,
        [
            Word(*m.span(), m[0].lower(), "NOUN" if len(m[0]) > 3 else "DET", "Number=Sing")
            for m in re.finditer(r"\w+'?", text)
        ],
    )


def draft(non_canonical, canonical=None, code="1", domain="poetry"):
    texts = zip(ORDERS, (non_canonical, canonical), strict=True)
    made = Draft(code, domain, {order: sentence(text) for order, text in texts if text})
    alignment.link(made)
    return made


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def tagged_file(pairs):
    """A file that needs no tagger. Its pairs' ids are 1, 2 and so on."""
    drafts = [draft(a, b, str(n), domain) for n, (domain, a, b) in enumerate(pairs, 1)]
    return as_csv([exported.header([]), *exported.rows(drafts, [], ["", "", ""])])


def ready_set(study, pairs=PAIRS, name="Pairs"):
    """Imports (domain, non-canonical, canonical) rows with no spaCy. Either text may be None."""
    sentence_set = importing.import_file(study, name, "pairs.csv", tagged_file(pairs))
    jobs.drain([jobs.Queue.GENERAL])
    sentence_set.refresh_from_db()
    return sentence_set
