"""Sets with named variants, regions and measures, made with no tagger and no file layout."""

import re

from corpora import browsing, loading
from corpora.designs import Design
from corpora.drafts import Draft
from corpora.extra_columns import variant_column
from corpora.files import exported
from corpora.masking import CONTENT_WORDS
from corpora.nlp import alignment
from corpora.sentence_drafts import Region, WordCells
from tests.corpora import factories

ORDERS = Design(("SVO", "OSV", "clitic dislocation", "VOS"), "SVO")
FACTORS = {
    "first": dict(zip(ORDERS.variants, "aabb", strict=True)),
    "end": dict(zip(ORDERS.variants, "xyxy", strict=True)),
}
# Each part is a region's name and its words.
ITEMS = [
    {
        "SVO": "S:Il cane|V:morde|O:il postino.",
        "OSV": "O:Il postino|S:il cane|V:morde.",
        "clitic dislocation": "O:Il postino,|V:lo morde|S:il cane.",
        "VOS": "V:Morde|O:il postino|S:il cane.",
    },
    {
        "SVO": "S:La nonna|V:legge|O:la lettera|T:oggi.",
        "OSV": "O:La lettera|S:la nonna|V:legge|T:adesso.",
        "clitic dislocation": "O:La lettera,|V:la legge|S:la nonna|T:adesso.",
        "VOS": "V:Legge|O:la lettera|S:la nonna|T:oggi.",
    },
    {"OSV": "O:Il latte|S:il gatto|V:beve.", "VOS": "V:Beve|O:il latte|S:il gatto."},
]


def sentence(parts):
    """A word's `rt` is 100 times its length, and a region's `n400` is minus its length."""
    named = [part.split(":") for part in parts.split("|")]
    made = factories.sentence(" ".join(words for _, words in named))
    start = 0
    for name, words in named:
        made.regions.append(Region(name, start, start + len(words)))
        made.region_cells[name] = {"n400": f"-{len(words)}"}
        start += len(words) + 1
    for written in re.finditer(r"\S+", made.text):
        made.word_cells.append(WordCells(*written.span(), {"rt": str(100 * len(written[0]))}))
    return made


def file(items=ITEMS, design=ORDERS, masking=CONTENT_WORDS):
    """As a set's export. Each sentence's `rating` is its length, with a decimal comma."""
    drafts = []
    for number, item in enumerate(items, 1):
        sentences = {variant: sentence(parts) for variant, parts in item.items()}
        draft = Draft(str(number), "general", design.in_order(sentences))
        for variant, text in draft.texts().items():
            draft.extra[variant_column("rating", variant)] = f"{len(text)},5"
        alignment.link(draft, design.baseline)
        drafts.append(draft)
    extras = [variant_column("rating", variant) for variant in design.variants]
    export = exported.ExportColumns(design, extras, masking, is_brief=False)
    return factories.as_csv([export.header(), *export.rows(drafts)])


def ready_set(study, name="Orders", **contents):
    upload = factories.preview(study, file(**contents), f"{name}.csv", sentence_set=None)
    assert upload.report.can_import, upload.report.problems
    return factories.imported(upload)


def drafts(sentence_set):
    return loading.load(list(browsing.search(sentence_set)))
