"""An admin's corrections to a set."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from corpora import refreshing, storing
from corpora.drafts import CATEGORIES, Draft, Word, other
from corpora.models import Pair, SentenceSet
from corpora.text import fold, tidy
from studies.errors import Conflict, Refusal

FEATURE = re.compile(r"[A-Z][A-Za-z0-9\[\]]*=[A-Z0-9][A-Za-z0-9,]*")


class Unconfirmed(Conflict):
    """The change touches judgements, so it is made only when asked for again with `confirmed`."""


def _judgements(count: int) -> str:
    return f"{count:,} judgement{'' if count == 1 else 's'}"


@contextmanager
def _changing(pair: Pair, confirmed: bool) -> Iterator[Draft]:
    with transaction.atomic():
        sentence_set = pair.sentence_set
        storing.lock(sentence_set)
        storing.require_idle(sentence_set)
        pair.refresh_from_db()
        if pair.retired_at:
            raise Conflict("This pair has been removed from the set.")
        [draft] = storing.load([pair])
        yield draft
        changes = storing.store(sentence_set, [pair], [draft])
        if not confirmed:
            _ask_first(changes)
        storing.announce(sentence_set, changes)


def _ask_first(changes: storing.Changes) -> None:
    if count := storing.judgements_on(changes.retired):
        raise Unconfirmed(
            f"This takes {_judgements(count)} out of reports. None is deleted: each counts again "
            "if its word becomes a target again."
        )
    if count := storing.judgements_on(changes.reanalysed):
        raise Unconfirmed(
            f"This word has {_judgements(count)}, given beside its present analysis. None is "
            "changed, so see whether the new analysis calls for other steps."
        )


def _word(draft: Draft, order: str, start: int, form: str) -> Word:
    """`form` shows that the caller has the present text in mind."""
    sentence = draft.sentences.get(order)
    for word in sentence.words if sentence else []:
        if word.start == start and draft.sentences[order].form(word) == form:
            return word
    raise Conflict(f"The sentence has no word “{form}” there now. Reload the pair.")


def change_word(
    pair: Pair,
    order: str,
    start: int,
    word: str,
    *,
    confirmed: bool = False,
    **wanted: Any,
) -> None:
    """`wanted` may have `masked`, `lemma`, `category`, `morphology` and `twin`, a start or None."""
    with _changing(pair, confirmed) as draft:
        chosen = _word(draft, order, start, word)
        if "twin" in wanted:
            _link(draft, order, chosen, wanted["twin"])
        twin = draft.twin(order, chosen)
        analysis = tuple(wanted.get(name, getattr(chosen, name)) for name in storing.ANALYSIS)
        if analysis != chosen.analysis:
            lemma, chosen.category, morphology = analysis
            chosen.lemma, chosen.morphology = tidy(lemma), _features(morphology)
            chosen.is_given = True
            if twin and fold(draft.sentences[other(order)].form(twin)) == fold(word):
                twin.take_analysis(chosen)
        if "masked" in wanted:
            chosen.choice = (twin or chosen).choice = wanted["masked"]


def _features(morphology: str) -> str:
    features = sorted(set(morphology.replace("|", " ").split()), key=str.lower)
    if not all(FEATURE.fullmatch(feature) for feature in features):
        raise Refusal("Write morphology as in Universal Dependencies: Gender=Fem|Number=Plur.")
    return "|".join(features)


def _link(draft: Draft, order: str, word: Word, twin_start: int | None) -> None:
    if (twin := draft.twin(order, word)) is not None:
        twin.twin = word.twin = None
    if twin_start is None:
        return
    facing = draft.sentences[other(order)].words if other(order) in draft.sentences else []
    starts = [candidate.start for candidate in facing]
    if twin_start not in starts:
        raise Refusal(f"No word of the other variant starts at {twin_start}.")
    word.twin = starts.index(twin_start)
    twin = facing[word.twin]
    if rival := draft.twin(other(order), twin):
        rival.twin = None
    twin.twin = draft.sentences[order].words.index(word)


def remove_pair(pair: Pair, *, confirmed: bool = False) -> None:
    with _changing(pair, confirmed) as draft:
        draft.sentences.clear()


@transaction.atomic
def change_set(sentence_set: SentenceSet, *, confirmed: bool = False, **wanted: Any) -> None:
    """`wanted` may have `name`, `credit`, `categories` and `archived`."""
    storing.lock(sentence_set)
    sentence_set.name = wanted.get("name", sentence_set.name)
    sentence_set.credit = wanted.get("credit", sentence_set.credit)
    was_archived = sentence_set.archived_at is not None
    moves = wanted.get("archived", was_archived) != was_archived
    if moves and was_archived:
        sentence_set.archived_at = None
    categories = [
        name for name in CATEGORIES if name in wanted.get("categories", sentence_set.categories)
    ]
    if set(categories) != set(sentence_set.categories):
        storing.require_idle(sentence_set)
        _choose_categories(sentence_set, categories, confirmed)
    if moves and not was_archived:
        storing.require_idle(sentence_set)
        sentence_set.archived_at = timezone.now()
    storing.announce(sentence_set, storing.Changes(), whole_set=moves)


def _choose_categories(sentence_set: SentenceSet, categories: list[str], confirmed: bool) -> None:
    dropped = set(sentence_set.categories) - set(categories)
    leaving = sentence_set.targets.current().filter(category__in=dropped)
    if not confirmed and (count := storing.count_judgements(leaving)):
        raise Unconfirmed(
            f"This takes up to {_judgements(count)} out of reports. None is deleted: each counts "
            "again if its category is masked again."
        )
    sentence_set.categories = categories
    refreshing.start(sentence_set.work, sentence_set.study, [sentence_set])
