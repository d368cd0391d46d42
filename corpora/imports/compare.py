"""What a change would do to stored items, and the grading order of what it adds."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from corpora.drafts import Draft
from corpora.masking import Masking
from corpora.sentence_drafts import SentenceDraft
from corpora.text import fold


def differences(draft: Draft, stored: Draft) -> list[str]:
    """Each way in which a merged item differs from the stored one, in a word or two."""
    same_text = draft.texts() == stored.texts()

    def differs_in(part: Callable[[SentenceDraft], Any]) -> bool:
        """A new text is reason enough, and has no words yet to compare."""
        return same_text and any(
            part(sentence) != part(stored.sentences[variant])
            for variant, sentence in draft.sentences.items()
        )

    has_new_tree = same_text and any(
        sentence.tree not in ("", stored.sentences[variant].tree)
        for variant, sentence in draft.sentences.items()
    )
    found = {
        "text": not same_text,
        "domain": draft.domain != stored.domain,
        "structures": draft.structures != stored.structures,
        "extra columns": draft.extra != stored.extra,
        "targets, analyses or links": differs_in(lambda each: (each.words, each.marks)),
        "dependency trees": has_new_tree,
        "regions": differs_in(lambda each: each.regions),
        "columns on words or regions": differs_in(
            lambda each: (each.word_cells, each.region_cells)
        ),
    }
    return [what for what, differs in found.items() if differs]


def moves_a_text(draft: Draft, stored: Draft) -> bool:
    """Whether a variant would take the sentence that another has."""
    before = stored.texts()
    return any(
        text != before.get(variant) and text in before.values()
        for variant, text in draft.texts().items()
    )


def sure_targets(draft: Draft, masking: Masking) -> set[tuple[Any, ...]]:
    """The variant, text, offsets and analysis of each word that is sure to be a target."""
    if draft.is_curated:
        targets = draft.targets(masking)
    else:
        # Alignments are not known until every sentence is tagged, so cannot be counted on.
        targets = [
            (variant, word)
            for variant, word in draft.words()
            if draft.is_masked({variant: word}, masking)
        ]
    texts = draft.texts()
    return {
        (variant, texts[variant], word.start, word.end, *word.analysis) for variant, word in targets
    }


def count_dropped_curation(draft: Draft, stored: Draft) -> int:
    """The words that the new texts lack, of those that a person or a treebank has curated."""
    texts = {variant: fold(text) for variant, text in draft.texts().items()}
    return sum(
        fold(stored.sentences[variant].form(word)) not in texts.get(variant, "")
        for variant, word in stored.words()
        if word.is_given or word.choice is not None
    )


def draws(drafts: Sequence[Draft], seed: int) -> dict[str, float]:
    """Each item's place in the grading order, from 0 to 1, by its id.

    A domain's items are shuffled and spread evenly, so any start of the order has each domain in
    proportion.
    """
    lots = defaultdict(list)
    for draft in drafts:
        content = "\n".join([str(seed), draft.code, *draft.texts().values()])
        lot = hashlib.blake2b(content.encode()).digest()
        lots[draft.domain].append((lot, draft.code))
    return {
        code: (rank + int.from_bytes(lot[-4:]) / 2**32) / len(domain)
        for domain in lots.values()
        for rank, (lot, code) in enumerate(sorted(domain))
    }
