"""An annotator's own work: saving it, and finding it again."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext

from annotation import history
from annotation.models import Card, Change, Judgement
from annotation.queue import counting, fast_sql
from annotation.saves import Gone, Overtaken, Save, Values
from corpora import bulk
from corpora.text import fold
from studies.errors import Refusal
from studies.models import Membership, Study
from studies.quick_transactions import quick_transaction

State = Card.State
Kind = Change.Kind
# Longer than this on one target is a break, and would spoil the pace.
LONGEST_SECONDS = 120
FILTERS = {
    "flagged": Q(is_flagged=True),
    "skipped": Q(state=State.SKIPPED),
    "commented": ~Q(comment=""),
}
# One annotator's judgements of one target, by word.
OwnJudgements = dict[str, fast_sql.JudgementRow]


class Receipt(NamedTuple):
    card: Card
    # How the card stands after the save.
    now: Values


@quick_transaction()
def save_card(
    member: Membership,
    card_id: int,
    save: Save,
    seconds: float = 0,
    carried: Mapping[str, int] | None = None,
) -> Receipt:
    """Changes a card's `steps`, `is_flagged` or `comment`. None for `steps` skips its target.

    Work is accepted whenever it comes, even if it has since gone to a colleague.
    `carried` has the member's own earlier steps that their screen offered, by word.
    """
    Study.touch(member.study_id)
    card = fast_sql.own_card(member, card_id)
    if card is None:
        raise Http404 if save.saw is None else Gone
    save.check_target(card.case)
    earlier = _own_judgements(card)
    stored_steps = {word: earlier[word].step if word in earlier else None for word in card.words}
    before = {"steps": stored_steps, "is_flagged": card.is_flagged, "comment": card.comment}
    if save.saw is None:
        _check_steps(card, save, kept={})
    if save.is_spent(card):
        return Receipt(card, before)
    save.check_scale(fast_sql.scale_of(card))
    if save.overtaken(before):
        raise Overtaken(before)
    if save.saw is not None:
        _check_steps(card, save, kept=earlier)

    marks = save.marks(card)
    steps = _not_overtaken(save.changes.get("steps") or {}, earlier, marks["version"])
    now = {**before, **save.changes, "steps": stored_steps | steps}
    state = _state_after(card, save)
    if carried and steps:
        _record_carried(card, carried)
    _store_judgements(card, steps, earlier, marks["version"])
    entries: list[history.Entry] = [
        *((Kind.JUDGEMENT, word, stored_steps[word], step) for word, step in steps.items()),
        (Kind.SKIP, "", card.state == State.SKIPPED, state == State.SKIPPED),
        (Kind.FLAG, "", card.is_flagged, now["is_flagged"]),
        (Kind.COMMENT, "", card.comment, now["comment"]),
    ]
    history.record(member, entries, card.case.target_id)
    fast_sql.store_changed(
        card,
        state=state,
        is_flagged=now["is_flagged"],
        comment=now["comment"],
        seconds=card.seconds if card.state == State.SAVED else min(LONGEST_SECONDS, seconds),
        saved_at=timezone.now(),
        **marks,
    )
    if state == State.SKIPPED:
        fast_sql.store_changed(card.case, is_returned=True)
    counting.recount([card.case])
    return Receipt(card, now)


def own_work(member: Membership, search: str = "", only: str = "") -> QuerySet[Card]:
    """Latest first. `search` looks in sentences, candidates and comments; `only` is in FILTERS."""
    work = member.cards.filter(FILTERS.get(only, Q()), state__in=Card.FINISHED)
    if search:
        work = work.filter(Q(search__contains=fold(search)) | Q(comment__icontains=search))
    return work.prefetch_related("case").order_by("-pk")


def _own_judgements(card: Card) -> OwnJudgements:
    target_id = card.case.target_id
    everyones = fast_sql.judgements([target_id])[target_id]
    return {each.word: each for each in everyones if each.person == card.member.number}


def _check_steps(card: Card, save: Save, kept: OwnJudgements) -> None:
    """With the judgements that are `kept`, the save's steps must cover the card's words exactly."""
    steps = save.changes.get("steps")
    if steps is None:
        return
    unknown = set(steps) - set(card.words)
    lacking = set(card.words) - {*steps, *kept}
    if unknown or lacking:
        message = gettext("Give one step for each of these words: %(words)s.")
        raise Refusal(message % {"words": ", ".join(card.words)})


def _not_overtaken(
    steps: Mapping[str, int], earlier: OwnJudgements, version: int
) -> dict[str, int]:
    """A word can come to someone on two cards. The later of their saves holds."""
    return {
        word: step
        for word, step in steps.items()
        if word not in earlier or earlier[word].version < version
    }


def _state_after(card: Card, save: Save) -> str:
    """A skip never takes back judgements."""
    if "steps" not in save.changes or card.state == State.SAVED:
        return card.state
    return State.SKIPPED if save.changes["steps"] is None else State.SAVED


def _record_carried(card: Card, carried: Mapping[str, int]) -> None:
    """The screen offers steps that the server had yet to get when it handed the card out."""
    rows = [
        row | {"carried": carried[row["word"]]} if row["word"] in carried else row
        for row in card.rows
    ]
    fast_sql.store_changed(card, rows=rows)


def _store_judgements(
    card: Card, steps: Mapping[str, int], earlier: OwnJudgements, version: int
) -> None:
    """New ones go in as spares, and `counting.recount` gives each a place if there is one."""
    on_screen = {row["word"]: row for row in card.rows}
    origin = {
        "target_id": card.case.target_id,
        "member_id": card.member_id,
        "purpose": card.purpose,
        "is_spare": True,
        "saved_at": timezone.now(),
    }
    new, changed = [], []
    for word, step in steps.items():
        # A carried step takes the suggestion's place on the screen.
        carried = on_screen[word].get("carried")
        suggested = on_screen[word]["suggested"] if carried is None else None
        if old := earlier.get(word):
            # What was once seen stays on record.
            suggested = old.suggested if suggested is None else suggested
            carried = old.carried if carried is None else carried
            changed.append((step, suggested, carried, version, None, old.pk))
        else:
            new.append((step, suggested, carried, version, word, *origin.values()))
    fields = ["step", "suggested", "carried", "version"]
    bulk.insert(Judgement, [*fields, "word", *origin], new)
    # An imported judgement becomes its member's own, which undoing the import leaves alone.
    bulk.update(Judgement, [*fields, "grade_import_id"], changed)
