"""Stored items as drafts. `storing` goes the other way."""

import json
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F, Q, TextField
from django.db.models.functions import Cast

from corpora.drafts import Draft
from corpora.models import Item, Sentence
from corpora.sentence_drafts import Region, SentenceDraft
from corpora.words import load_words

# Regions come as text, because decoding the many that are empty would take longer than the query.
TEXT: list[str | Cast] = ["text", Cast("regions", TextField())]
NO_REGIONS = "[]"
ANALYSIS = ["analysis__words", "analysis__marks", "analysis__cells"]


def load(items: Sequence[Item], *, with_words: bool = True) -> list[Draft]:
    """Each of one set's items as it is, and a removed one as it last was."""
    if not items:
        return []
    is_present = Q(retired_at=None)
    went_with_its_item = Q(retired_at=F("item__retired_at"))
    rows = Sentence.objects.filter(is_present | went_with_its_item, item__in=[i.pk for i in items])
    columns = [*TEXT, *ANALYSIS] if with_words else TEXT
    sentences: dict[int, dict[str, SentenceDraft]] = defaultdict(dict)
    for item_id, variant, *stored in rows.values_list("item", "variant", *columns):
        sentences[item_id][variant] = _sentence(*stored)

    design = items[0].sentence_set.design
    drafts = []
    for item in items:
        in_order = design.in_order(sentences[item.pk])
        draft = Draft(item.code, item.domain, in_order, item.structures, item.extra)
        draft.former_links = item.former_links
        if with_words:
            # The variants may have been put in another order since the words were numbered.
            draft.number_words()
        drafts.append(draft)
    return drafts


def add_desk_data(items: Sequence[Item], drafts: Sequence[Draft]) -> None:
    """Gives the present sentences their trees and offered drafts, which few callers need."""
    by_item = {item.pk: draft for item, draft in zip(items, drafts, strict=True)}
    rows = Sentence.objects.filter(item__in=list(by_item), retired_at=None).with_desk_data()
    columns = ["item", "variant", "text", "tree__conllu", "offered_draft"]
    for item_id, variant, text, tree, offered_draft in rows.values_list(*columns):
        sentence = by_item[item_id].sentences.get(variant)
        # The item may have been edited since its draft was loaded.
        if sentence and sentence.text == text:
            sentence.tree, sentence.offered_draft = tree or "", offered_draft


def load_retired(items: Sequence[Item]) -> dict[tuple[str, str, str], SentenceDraft]:
    """Every earlier wording of the items' sentences, by the item's code, the variant and text."""
    rows = Sentence.objects.filter(item__in=items).exclude(retired_at=None)
    earlier = {}
    for code, variant, *stored in rows.values_list("item__code", "variant", *TEXT, *ANALYSIS):
        sentence = _sentence(*stored)
        earlier[code, variant, sentence.text] = sentence
    return earlier


def _sentence(text: str, regions: str, *analysis: str) -> SentenceDraft:
    sentence = SentenceDraft(text)
    if regions != NO_REGIONS:
        sentence.regions = [Region(*region) for region in json.loads(regions)]
    if analysis:
        words, marks, cells = analysis
        sentence.words, sentence.applied_marks = load_words(words), json.loads(marks)
        sentence.load_cells(cells)
    return sentence
