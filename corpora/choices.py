"""How far people's choices of single words depart from a set's masking, for a report's methods."""

from collections import Counter
from collections.abc import Iterator

from corpora import bulk, loading
from corpora.drafts import Draft
from corpora.masking import Masking
from corpora.models import Sentence, SentenceSet
from corpora.words import STORED_CHOICE

ITEMS_AT_ONCE = 500


def count(sentence_set: SentenceSet) -> Counter[str]:
    """`fully_chosen_items`, and the `masked_words` and `unmasked_words` of the other items.

    A click and a file's mark are counted alike, since an export does not tell them apart.
    """
    masking, counts = sentence_set.masking, Counter[str]()
    if not masking.categories:
        # With no rule, there is nothing to depart from.
        return counts
    for item in _items_with_a_choice(sentence_set):
        if item.is_all_chosen() and not masking.overrides_marks:
            counts["fully_chosen_items"] += 1
        else:
            counts += _departures(item, masking)
    return counts


def _items_with_a_choice(sentence_set: SentenceSet) -> Iterator[Draft]:
    sentences = Sentence.objects.filter(
        item__sentence_set=sentence_set, retired_at=None, analysis__words__regex=STORED_CHOICE
    )
    items = list(sentence_set.items.filter(pk__in=sentences.values("item")))
    for batch in bulk.batches(items, ITEMS_AT_ONCE):
        yield from loading.load(batch)


def _departures(item: Draft, masking: Masking) -> Counter[str]:
    """A word counts once for each variant that has it, as targets do."""
    counts = Counter[str]()
    for aligned in item.alignments():
        is_masked = item.is_masked(aligned, masking)
        if is_masked != item.is_masked_by_rule(aligned, masking):
            counts["masked_words" if is_masked else "unmasked_words"] += len(aligned)
    return counts
