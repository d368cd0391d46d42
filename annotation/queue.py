"""Hands out work, a small block at a time."""

from collections.abc import Collection, Mapping
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation import blocks, items
from annotation.models import Assignment, Item, Plan, Purpose, Ruling, Suggestion
from annotation.models.queue import OPEN
from annotation.turns import taking_turn
from corpora.models import Target
from corpora.text import fold
from studies.models import Membership, Study

State = Assignment.State
# After this long without a save, what someone holds goes to a colleague.
LEASE = timedelta(minutes=30)
# The next block comes when no more than these are left, so that nobody waits for it.
RESERVE = 4
LARGEST_BLOCK = 120


@taking_turn()
def hand_out(member: Membership, seen: Collection[int] = ()) -> list[Assignment]:
    """What the member holds, with a new block if that is little, less those already `seen`."""
    # The study's lock, without outdating its reports.
    Study.objects.select_for_update(no_key=True).get(pk=member.study_id)
    mine = member.assignments.filter(state=State.HELD)
    count = mine.update(handed_at=timezone.now())
    if count <= RESERVE and items.team(member.study_id).filter(pk=member.pk).exists():
        _take_back_abandoned(member.study_id)
        _assign_block(member)
    unseen = [a for a in mine.select_related("item").order_by("pk") if a.pk not in seen]
    _add_suggestions(member.study_id, unseen)
    return unseen


def open_to(member: Membership) -> QuerySet[Item]:
    unfinished = Item.objects.filter(OPEN, study=member.study_id)
    return unfinished.exclude(barred__contains=Item.bar([member.number]))


def _take_back_abandoned(study_id: int) -> None:
    since = timezone.now() - LEASE
    saves = Assignment.objects.filter(
        member=OuterRef("member"), state__in=[State.SAVED, State.SKIPPED], saved_at__gt=since
    )
    items.release(items.held(study_id).filter(~Exists(saves), handed_at__lt=since))


def _assign_block(member: Membership) -> None:
    queue = open_to(member).order_by("-is_returned", "draw")
    head = list(queue.values_list("draw", "target", "target__twin")[:LARGEST_BLOCK])
    if not head:
        return
    twins = blocks.first_pairs(head)
    # A deleted run's words may still be listed, until a worker gets to them.
    drafts = {
        item.target_id: _draft(member, item, {word: item.words[word] for word in words})
        for item, tally in items.sync(member.study, twins)
        if item.is_live and (words := tally.open_to(member.number))
    }
    chance = items.seeded(member.study, member.number, head[0][0])
    block = [
        drafts[pk] for pk in blocks.keep_apart({pk: twins[pk] for pk in sorted(drafts)}, chance)
    ]
    keyed = _with_answers(member)
    if check := next((draft for draft in keyed if draft.purpose == Purpose.CHECK), None):
        block.insert(chance.randrange(len(block) + 1), check)
    practice = [draft for draft in keyed if draft.purpose == Purpose.PRACTICE]
    _store(practice + block)
    for draft in drafts.values():
        items.update(draft.item, {"is_returned": False})
    items.recount([draft.item for draft in drafts.values()])


def _with_answers(member: Membership) -> list[Assignment]:
    """Practice, then checks, whose answers someone else set and which the member has not met."""
    keyed = Item.objects.filter(
        study=member.study_id, purpose__in=[Purpose.PRACTICE, Purpose.CHECK]
    )
    if not keyed.exists():
        return []
    met = Assignment.objects.filter(item=OuterRef("pk"), member__number=member.number).exclude(
        state=State.RELEASED
    )
    own = Ruling.objects.filter(target=OuterRef("target"), member__number=member.number)
    unmet = keyed.filter(~Exists(met), ~Exists(own), is_live=True)
    fresh = list(unmet.order_by("-purpose", "draw", "target")[:LARGEST_BLOCK])
    target_ids = [item.target_id for item in fresh]
    spellings = items.spellings(target_ids)
    ruled = items.steps(Ruling.objects.filter(target__in=target_ids))
    drafts = []
    for item in fresh:
        words = spellings[item.target_id].items()
        if answered := {word: text for word, text in words if (item.target_id, word) in ruled}:
            drafts.append(_draft(member, item, answered, item.purpose))
    return drafts


def _draft(
    member: Membership, item: Item, words: Mapping[str, str], purpose: str = Purpose.GRADING
) -> Assignment:
    # Sorted first, so that no trace of the ranks is left.
    order = sorted(words)
    items.seeded(member.study, member.number, item.draw, item.lot, order).shuffle(order)
    rows = [Assignment.row(word, words[word]) for word in order]
    return Assignment(item=item, member=member, purpose=purpose, rows=rows)


def _store(drafts: list[Assignment]) -> None:
    targets = Target.objects.filter(pk__in=[draft.item.target_id for draft in drafts])
    sentences = dict(targets.values_list("pk", "variant__text"))
    for draft in drafts:
        draft.search = fold("\n".join([sentences[draft.item.target_id], *draft.words]))
    Assignment.objects.bulk_create(drafts)


def _add_suggestions(study_id: int, assignments: list[Assignment]) -> None:
    """Adds those that are ready. The assignment keeps them, as the record of what was shown.

    Checks follow the same rule as other targets, or they would stand out.
    """
    policy = Plan.of(study_id).suggestions
    if policy == Plan.Suggestions.NEVER:
        return
    helped = [
        assignment
        for assignment in assignments
        if assignment.purpose != Purpose.PRACTICE
        and (policy == Plan.Suggestions.ALWAYS or assignment.item.wanted == 1)
    ]
    stored = Suggestion.objects.filter(target__in=[a.item.target_id for a in helped])
    ready = {
        (target_id, word): {"suggested": step, "evidence": evidence, "is_awaited": False}
        for target_id, word, step, evidence in stored.values_list(
            "target", "word", "step", "evidence"
        )
    }
    for assignment in helped:
        target_id = assignment.item.target_id
        rows = [
            row | ready.get((target_id, row["word"]), {"is_awaited": row["suggested"] is None})
            for row in assignment.rows
        ]
        items.update(assignment, {"rows": rows})
