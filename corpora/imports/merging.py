"""Lays a changed item over the stored one, keeping all that the change does not mention.

The preview does what needs no tagger: `fill_in`, then `merge`. The import does the rest: `recall`,
tagging, then `complete`.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from rapidfuzz.fuzz import ratio

from corpora import regions
from corpora.changes import Mentions
from corpora.designs import Design
from corpora.drafts import Draft
from corpora.imports import extra_cells
from corpora.marking import apply_marks
from corpora.nlp import alignment
from corpora.sentence_drafts import SentenceDraft
from corpora.text import fold
from corpora.words import Word


@dataclass(frozen=True)
class Terms:
    """What holds for every item of a change."""

    # The set's, once it has the change.
    design: Design
    mentions: Mentions
    only_marks: bool


def fill_in(draft: Draft, stored: Draft, terms: Terms) -> None:
    """Gives the draft the stored texts, labels and extra cells that the change leaves out."""
    mentions = terms.mentions
    if mentions.guesses_variant and stored.sentences:
        [(guess, text)] = draft.texts().items()
        texts = stored.texts()
        nearest = max(texts, key=lambda variant: ratio(text, texts[variant]))
        draft.rename_variants({guess: nearest})
    if not mentions.domain:
        draft.domain = stored.domain
    if not mentions.structures:
        draft.structures = stored.structures

    # A sentence that the change gives as another variant has moved there.
    moved = set(draft.texts().items()) - set(stored.texts().items())
    moved_texts = set() if mentions.variants else {text for _, text in moved}
    spoken_of = {*draft.sentences, *mentions.variants}
    for variant, before in stored.sentences.items():
        if variant not in spoken_of and before.text not in moved_texts:
            draft.sentences[variant] = SentenceDraft(before.text, is_filled_in=True)
            draft.is_curated = False
    draft.sentences = terms.design.in_order(draft.sentences)
    unchanged = _unchanged(draft, stored)
    draft.extra = extra_cells.of_item(draft, stored, terms.design, mentions)
    is_only_sentence_joined = len(stored.sentences) == len(unchanged) == 1 < len(draft.sentences)
    if is_only_sentence_joined:
        extra_cells.keep_measures_with_their_sentence(draft, stored, terms.design, mentions)

    for variant in unchanged:
        sentence = draft.sentences[variant]
        if sentence.is_filled_in or not (sentence.regions or mentions.regions):
            sentence.regions = stored.sentences[variant].regions


def merge(draft: Draft, stored: Draft, terms: Terms) -> None:
    """Keeps the stored curation of each sentence that the change leaves as it was."""
    draft.former_links = list(stored.former_links)
    if draft.texts() != stored.texts():
        wording = _wording(stored)
        others = [former for former in stored.former_links if former[0] != wording]
        draft.former_links = [*others, (wording, stored.links())]
    unchanged = _unchanged(draft, stored)
    for variant in unchanged:
        sentence, before = draft.sentences[variant], stored.sentences[variant]
        sentence.applied_marks = before.applied_marks
        extra_cells.keep_on_words_and_regions(sentence, before, before.word_cells, terms.mentions)
    if draft.is_curated:
        for variant in unchanged:
            _keep_history(draft.sentences[variant], stored.sentences[variant])
        return

    draft.keeps_choices = not (terms.only_marks and _chooses_anew(draft, stored))
    keeps_links = unchanged == draft.sentences.keys() == stored.sentences.keys()
    for variant in unchanged:
        sentence, before = draft.sentences[variant], stored.sentences[variant]
        _keep_words(sentence, before)
        if draft.keeps_choices and sentence.marks == before.applied_marks:
            sentence.marks = []
        # Marks in one variant do not take back those of a sentence that the file leaves out.
        has_own_marks = sentence.is_filled_in and bool(before.applied_marks)
        is_chosen_anew = not (draft.keeps_choices or has_own_marks)
        apply_marks(sentence, only=is_chosen_anew)
        if is_chosen_anew:
            _forget_clicks(sentence)
        keeps_links &= _spans(sentence.words) == _spans(before.words)
    draft.is_curated = keeps_links


def _wording(item: Draft) -> dict[str, str]:
    return {
        variant: hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
        for variant, text in item.texts().items()
    }


def _unchanged(draft: Draft, stored: Draft) -> set[str]:
    return {variant for variant, _ in draft.texts().items() & stored.texts().items()}


def _chooses_anew(draft: Draft, stored: Draft) -> bool:
    """Whether marks that name the only targets say anything that the item has not had from them."""
    for variant, sentence in draft.sentences.items():
        before = stored.sentences.get(variant, SentenceDraft(""))
        if sentence.text == before.text:
            are_same = sentence.marks == before.applied_marks
        else:
            forms = [sentence.text[start:end] for start, end in sentence.marks]
            are_same = forms == [before.text[start:end] for start, end in before.applied_marks]
        if sentence.marks and not (are_same and _has_only_marks(stored)):
            return True
    return False


def _has_only_marks(item: Draft) -> bool:
    """As when marks named its only targets."""
    has_marks = any(sentence.applied_marks for sentence in item.sentences.values())
    has_unmasked_word = any(word.choice is False for _, word in item.words())
    return item.is_all_chosen() and (has_marks or has_unmasked_word)


def _forget_clicks(sentence: SentenceDraft) -> None:
    for word in sentence.words:
        word.earlier_choices = ()


def _keep_history(sentence: SentenceDraft, before: SentenceDraft) -> None:
    """A brief export lacks what would undo hand work, and that is no change."""
    stored = {(word.start, word.end): word for word in before.words}
    for word in sentence.words:
        if same := stored.get((word.start, word.end)):
            if (word.analysis, word.is_given) == (same.analysis, same.is_given):
                word.take_analysis(same)
            if word.choice == same.choice:
                word.take_choice(same)


def _keep_words(sentence: SentenceDraft, before: SentenceDraft) -> None:
    """The words that a file gives, as a treebank does, come before the stored analyses."""
    given = sentence.words
    if given and _spans(given) != _spans(before.words):
        _carry_over(before, sentence)
        return
    sentence.words = [replace(word) for word in before.words]
    for word, gold in zip(sentence.words, given, strict=False):
        if gold.is_given and not (word.is_given and word.analysis == gold.analysis):
            word.take_analysis(gold)


def _spans(words: Iterable[Word]) -> list[tuple[int, int]]:
    return [(word.start, word.end) for word in words]


def recall(
    draft: Draft, retired: Mapping[tuple[str, str, str], SentenceDraft]
) -> dict[str, SentenceDraft]:
    """Gives each sentence that returns to an earlier wording its words of then.

    Returns those wordings as they were stored, by variant.
    """
    recalled = {}
    for variant, sentence in draft.sentences.items():
        if not sentence.words and (earlier := retired.get((draft.code, variant, sentence.text))):
            sentence.words, sentence.applied_marks = earlier.words, earlier.applied_marks
            recalled[variant] = earlier
    return recalled


def complete(
    draft: Draft, stored: Draft | None, recalled: Mapping[str, SentenceDraft], terms: Terms
) -> None:
    """Settles the regions, cells, choices and links of an item whose sentences all have words."""
    stored = stored or Draft(draft.code, draft.domain, {})
    unchanged = _unchanged(draft, stored)
    reworded = [variant for variant in draft.sentences if variant not in unchanged]
    for variant in reworded:
        before, earlier = stored.sentences.get(variant), recalled.get(variant)
        _carry_regions_and_cells(draft.sentences[variant], before, earlier, terms.mentions)
    if draft.is_curated:
        return

    # The new start of each stored word that is kept, by its variant and its old start.
    kept = {
        (variant, word.start): word.start
        for variant, word in stored.words()
        if variant in unchanged
    }
    for variant in reworded:
        sentence = draft.sentences[variant]
        if before := stored.sentences.get(variant):
            starts = _carry_over(before, sentence, overrides=variant in recalled)
            kept.update(((variant, old), new) for old, new in starts.items())
        if variant not in recalled and _has_only_marks(stored):
            for word in sentence.words:
                word.choice = bool(word.choice)
        apply_marks(sentence, only=terms.only_marks and not draft.keeps_choices)
    # Their targets may have been judged as they are analysed.
    settled = {*unchanged, *recalled}
    alignment.link(draft, terms.design.baseline, _earlier(draft, stored, kept, settled))


def _carry_regions_and_cells(
    sentence: SentenceDraft,
    before: SentenceDraft | None,
    earlier: SentenceDraft | None,
    mentions: Mentions,
) -> None:
    """From the wording that it replaces, and for the rest from the `earlier` one that returns."""
    keeps_regions = not (sentence.regions or mentions.regions)
    if earlier and keeps_regions:
        sentence.regions = earlier.regions
    if before and (before.regions or before.word_cells):
        rewording = regions.Rewording(before, sentence)
        if keeps_regions and not sentence.regions:
            sentence.regions = rewording.regions()
        extra_cells.keep_on_words_and_regions(sentence, before, rewording.word_cells(), mentions)
    if earlier:
        extra_cells.keep_on_words_and_regions(sentence, earlier, earlier.word_cells, mentions)


def _carry_over(
    before: SentenceDraft, after: SentenceDraft, *, overrides: bool = False
) -> dict[int, int]:
    """Gives kept words their choices and corrections. Returns their starts, new by old.

    With `overrides`, these replace any that the words have, since they are the later work.
    """
    old, new = ([fold(each.form(word)) for word in each.words] for each in (before, after))
    starts = {}
    for i, j in alignment.kept_spellings(old, new).items():
        source, word = before.words[i], after.words[j]
        starts[source.start] = word.start
        if overrides or word.choice is None:
            word.take_choice(source)
        if source.is_given and (overrides or not word.is_given):
            word.take_analysis(source)
        elif overrides:
            word.undo_correction()
    return starts


def _earlier(
    draft: Draft, stored: Draft, kept: dict[alignment.Place, int], settled: Collection[str]
) -> alignment.Earlier:
    """Two kept words stay linked, or apart, as they were. Only a new word looks for its like."""
    kept_links = [
        {
            variant: kept[variant, start]
            for variant, start in link.items()
            if (variant, start) in kept
        }
        for link in stored.links()
    ]
    places = {(variant, start) for (variant, _), start in kept.items()}
    earlier = alignment.Earlier(places, kept_links, settled)
    for wording, links in draft.former_links:
        if wording == _wording(draft):
            earlier.former_links = links
    return earlier
