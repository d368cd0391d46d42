"""Keeps each item true to the runs, the plan, the team and the work done.

Callers hold the study's lock (`Study.touch`).
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import Case, Exists, F, Model, OuterRef, Q, QuerySet, Value, When

from annotation.models import Assignment, Item, Judgement, Plan, Purpose, Ruling
from annotation.tally import Tally
from corpora.models import SentenceSet, Target
from corpora.text import fold
from predictions.models import Candidate, Prediction
from studies.models import Membership, Study

State = Assignment.State
# The most targets that one transaction should bring up to date.
CHUNK = 500


def team(study_id: int) -> QuerySet[Membership]:
    """Those who are given work."""
    return Membership.objects.active().filter(study=study_id, is_annotator=True, left_out=None)


def seeded(study: Study, *keys: object) -> random.Random:
    return random.Random(repr((study.seed, *keys)))


def missed_candidates(target_ids: Collection[int]) -> QuerySet[Candidate]:
    """Where a run hit its target, the rest of its candidates cannot change the score."""
    return Candidate.objects.filter(prediction__target__in=target_ids, prediction__hit_rank=None)


def spellings(target_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """For each target, the words that no rule settles, each with one of its spellings."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    words = missed_candidates(target_ids).filter(kind=Candidate.Kind.WORD)
    for target_id, word, text in sorted(words.values_list("prediction__target", "word", "text")):
        found[target_id][word] = text
    return found


def steps(rows: QuerySet[Any]) -> dict[tuple[int, str], int]:
    """Rulings, or one person's judgements, by target and word."""
    return {
        (target, word): step for target, word, step in rows.values_list("target", "word", "step")
    }


def sync(study: Study, target_ids: Collection[int]) -> dict[int, Tally]:
    """Works these targets' items out afresh from candidates and rulings, then as `recount`."""
    needed = spellings(target_ids)
    ruled = steps(Ruling.objects.filter(target__in=target_ids))
    known = {item.target_id: item for item in Item.objects.filter(target__in=target_ids)}
    usual, sampled, percent = _quotas(study.pk)
    targets = Target.objects.filter(pk__in={*needed, *known}).values_list(
        "pk", "word", "variant__pair__draw", "retired_at", "sentence_set__archived_at"
    )
    new = []
    for target_id, word, draw, retired_at, archived_at in targets:
        item = known.get(target_id)
        words = {w: text for w, text in needed[target_id].items() if (target_id, w) not in ruled}
        facts = {
            "draw": draw,
            "words": words,
            "is_ruled": not words,
            "is_live": bool(needed[target_id])
            and not (retired_at or archived_at or (item and item.is_excluded)),
        }
        if item:
            update(item, facts)
        else:
            # By spelling, so that twins are in the sample together or not at all.
            lot = seeded(study, "sample", draw, fold(word)).randrange(100)
            wanted = sampled if lot < percent else usual
            new.append(Item(study=study, target_id=target_id, lot=lot, wanted=wanted, **facts))
    Item.objects.bulk_create(new)
    return recount(list(known.values()))


def follow_set(sentence_set: SentenceSet, target_ids: Collection[int] | None) -> None:
    """Takes retired targets and archived sets out of the queue, and puts them back."""
    if target_ids is not None and len(target_ids) <= CHUNK:
        sync(sentence_set.study, target_ids)
        return
    items = Item.objects.filter(target__sentence_set=sentence_set)
    if sentence_set.archived_at:
        items.filter(is_live=True).update(is_live=False)
    else:
        items.filter(is_live=True, target__retired_at__isnull=False).update(is_live=False)
        misses = Prediction.objects.filter(
            target=OuterRef("target"), hit_rank=None, candidates__kind=Candidate.Kind.WORD
        )
        returning = items.filter(is_live=False, is_excluded=False, target__retired_at=None)
        returning.filter(Exists(misses)).update(is_live=True)
    recount(list(Item.objects.filter(pk__in=held(sentence_set.study_id).values("item"))))


def follow_plan(study_id: int) -> None:
    """Applies a change in the team or in how many annotators each target needs."""
    usual, sampled, percent = _quotas(study_id)
    wanted = Case(When(lot__lt=percent, then=Value(sampled)), default=Value(usual))
    items = Item.objects.filter(study=study_id)
    items.exclude(wanted=wanted).update(wanted=wanted)
    members = Membership.objects.filter(study=study_id)
    unsettled = Assignment.objects.filter(member__in=members, state__in=[State.HELD, State.SKIPPED])
    spares = Judgement.objects.filter(member__in=members, is_spare=True)
    affected = {*unsettled.values_list("item__target", flat=True)}
    affected.update(spares.values_list("target", flat=True))
    release(held(study_id).exclude(member__in=team(study_id)))
    recount(list(Item.objects.filter(target__in=affected)))


def held(study_id: int) -> QuerySet[Assignment]:
    members = Membership.objects.filter(study=study_id)
    return Assignment.objects.filter(member__in=members, state=State.HELD)


def release(abandoned: QuerySet[Assignment]) -> None:
    """Puts work back at the head of the queue."""
    if item_ids := list(abandoned.values_list("item", flat=True)):
        abandoned.update(state=State.RELEASED)
        Item.objects.filter(pk__in=item_ids).update(is_returned=True)
        recount(list(Item.objects.filter(pk__in=item_ids)))


def recount(items: Sequence[Item]) -> dict[int, Tally]:
    """Stores where these items stand, and returns their tallies by item.

    Spare judgements take any free places, and holds that are no longer needed are released.
    """
    judgements = _by_first(
        Judgement.objects.filter(target__in=[item.target_id for item in items])
        .order_by("is_spare", "saved_at")
        .values_list(
            "target",
            "pk",
            "member__number",
            "word",
            "step",
            "purpose",
            "is_spare",
            "member__left_out",
        )
    )
    assignments = _by_first(
        Assignment.objects.filter(item__in=[item.pk for item in items])
        .filter(Q(state__in=[State.HELD, State.SKIPPED]) | Q(is_flagged=True))
        .annotate(is_news=Q(item__reviewed_at=None) | Q(saved_at__gt=F("item__reviewed_at")))
        .order_by("pk")
        .values_list(
            "item", "pk", "member__number", "state", "rows", "purpose", "is_flagged", "is_news"
        )
    )
    tallies, promoted, needless = {}, [], []
    for item in items:
        tally = tallies[item.pk] = Tally(item.words, item.wanted)
        for pk, person, word, step, purpose, is_spare, left_out in judgements[item.target_id]:
            counts = purpose == Purpose.GRADING and not left_out
            counts = counts and (not is_spare or tally.has_room(word))
            tally.judge(person, word, step if counts else None)
            if counts and is_spare:
                promoted.append(pk)
        is_flagged = False
        for pk, person, state, rows, purpose, flag, is_news in assignments[item.pk]:
            words = [row["word"] for row in rows]
            is_flagged |= bool(flag and is_news)
            if state == State.SKIPPED:
                tally.skip(person, words)
            elif state == State.HELD:
                is_needed = item.is_live and (
                    tally.hold(person, words)
                    if purpose == Purpose.GRADING
                    else purpose == item.purpose
                )
                if not is_needed:
                    needless.append(pk)
        people = team(item.study_id).values_list("number", flat=True) if tally.skips else []
        update(
            item,
            {
                "judged": tally.judged,
                "taken": tally.taken,
                "barred": Item.bar(tally.barred),
                "spread": tally.spread,
                "is_skipped": tally.needs_admin(people),
                "is_flagged": is_flagged,
            },
        )
    if promoted:
        Judgement.objects.filter(pk__in=promoted).update(is_spare=False)
    if needless:
        Assignment.objects.filter(pk__in=needless).update(state=State.RELEASED)
    return tallies


def update(row: Model, facts: dict[str, Any]) -> None:
    """Writes only what differs."""
    if changed := [name for name, value in facts.items() if getattr(row, name) != value]:
        vars(row).update(facts)
        row.save(update_fields=changed)


def _quotas(study_id: int) -> tuple[int, int, int]:
    """Annotators for a target outside the sample and in it, as far as the team allows; its size."""
    plan, size = Plan.of(study_id), max(1, team(study_id).count())
    sampled = max(plan.overlap, plan.sample_overlap)
    return min(plan.overlap, size), min(sampled, size), plan.sample_percent


def _by_first(rows: Iterable[tuple[Any, ...]]) -> dict[int, list[tuple[Any, ...]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[0]].append(row[1:])
    return groups
