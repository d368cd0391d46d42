"""Targets as the grading screen shows them.

An annotator's card is built from their own work alone, and holds no id but the assignment's.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from annotation import items
from annotation.models import Assignment, Item, Judgement, Purpose, Ruling
from corpora.models import Target
from predictions.models import Candidate
from semantics.science.analysis import Analysis
from studies.models import Membership

Card = dict[str, Any]
REASONS = {Candidate.Kind.FRAGMENT: "word fragment", Candidate.Kind.NO_WORD: "not a word"}


def for_annotator(member: Membership, assignments: Sequence[Assignment]) -> list[Card]:
    target_ids = [assignment.item.target_id for assignment in assignments]
    contexts = _contexts(target_ids)
    own = items.steps(Judgement.objects.filter(member=member, target__in=target_ids))
    return [
        contexts[assignment.item.target_id]
        | {
            "id": assignment.pk,
            "state": assignment.state,
            "is_practice": assignment.purpose == Purpose.PRACTICE,
            "rows": [
                row | {"step": own.get((assignment.item.target_id, row["word"]))}
                for row in assignment.rows
            ],
            "is_flagged": assignment.is_flagged,
            "comment": assignment.comment,
            "version": assignment.version,
        }
        for assignment in assignments
    ]


def feedback(assignment: Assignment) -> dict[str, Any] | None:
    """The right answers, once a practice target has been tried."""
    if (assignment.purpose, assignment.state) != (Purpose.PRACTICE, Assignment.State.SAVED):
        return None
    answers = Ruling.objects.filter(target=assignment.item.target_id, word__in=assignment.words)
    return {"answers": dict(answers.values_list("word", "step")), "note": assignment.item.note}


def for_admin(listed: Sequence[Item]) -> list[Card]:
    target_ids = [item.target_id for item in listed]
    contexts, spellings = _contexts(target_ids), items.spellings(target_ids)
    rulings = items.steps(Ruling.objects.filter(target__in=target_ids))
    judgements, remarks = defaultdict(list), defaultdict(list)
    counted = Judgement.objects.counted().filter(target__in=target_ids).order_by("member__number")
    for target_id, word, name, step in counted.values_list(
        "target", "word", "member__name", "step"
    ):
        judgements[target_id, word].append({"annotator": name, "step": step})
    for work in Assignment.objects.filter(item__in=listed).select_related("member").order_by("pk"):
        is_skipped = work.state == Assignment.State.SKIPPED
        if is_skipped or work.is_flagged or work.comment:
            remarks[work.item_id].append(
                {
                    "annotator": work.member.name,
                    "is_skipped": is_skipped,
                    "is_flagged": work.is_flagged,
                    "comment": work.comment,
                }
            )
    return [
        contexts[item.target_id]
        | {
            "id": item.target_id,
            "rows": [
                {
                    "word": word,
                    "text": text,
                    "step": rulings.get((item.target_id, word)),
                    "judgements": judgements[item.target_id, word],
                }
                for word, text in spellings[item.target_id].items()
            ],
            "remarks": remarks[item.pk],
            "is_excluded": item.is_excluded,
            "purpose": item.purpose,
            "comment": item.note,
            "version": item.version,
        }
        for item in listed
    ]


def _contexts(target_ids: Collection[int]) -> dict[int, Card]:
    """Each target in its sentence, with the candidates that a rule settles."""
    settled = defaultdict(set)
    by_rule = items.missed_candidates(target_ids).filter(kind__in=list(REASONS))
    for target_id, text, kind in by_rule.values_list("prediction__target", "text", "kind"):
        # “[UNK]” or “<unk>” would give the model away.
        is_token = kind == Candidate.Kind.NO_WORD and any(map(str.isalpha, text))
        shown = "(unknown)" if is_token else Candidate(text=text, kind=kind).display
        settled[target_id].add((shown, REASONS[Candidate.Kind(kind)]))
    return {
        target.pk: {
            "before": target.variant.text[: target.start],
            "word": target.word,
            "after": target.variant.text[target.end :],
            "analysis": Analysis(target.lemma, target.category, target.morphology).describe(),
            "settled": [{"text": text, "reason": why} for text, why in sorted(settled[target.pk])],
        }
        for target in Target.objects.filter(pk__in=target_ids).select_related("variant")
    }
