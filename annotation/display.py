"""Cards and cases as the screens and the API show them.

A card is built from its annotator's own work alone, and holds no id but its own.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext, gettext_noop

from annotation import carrying
from annotation.models import Card, Case, Judgement, Plan, Purpose, Ruling
from annotation.queue import words
from annotation.suggestions import evidence
from corpora.models import Target
from predictions.models import Candidate
from semantics.science.analysis import WordAnalysis
from studies.models import Membership, Study

Shown = dict[str, Any]
REASONS = {
    Candidate.Kind.FRAGMENT: gettext_noop("word fragment"),
    Candidate.Kind.NO_WORD: gettext_noop("not a word"),
}


def for_annotator(member: Membership, cards: Sequence[Card]) -> list[Shown]:
    target_ids = [card.case.target_id for card in cards]
    targets = _targets(target_ids)
    contexts = _contexts(member.study_id, targets)
    own_steps: dict[int, dict[str, int]] = defaultdict(dict)
    judged = Judgement.objects.filter(member=member, target__in=target_ids)
    for target_id, word, step in judged.values_list("target", "word", "step"):
        own_steps[target_id][word] = step

    shown = []
    for card in cards:
        target, steps = targets[card.case.target_id], own_steps[card.case.target_id]
        own = {
            "id": card.pk,
            "fingerprint": card.case.fingerprint,
            "word_key": carrying.word_key(card, target.alignment, target.word),
            "state": card.state,
            "is_practice": card.purpose == Purpose.PRACTICE,
            "is_revisit": not set(steps) <= set(card.words),
            "rows": [_shown_row(row, steps.get(row["word"])) for row in card.rows],
            "is_flagged": card.is_flagged,
            "comment": card.comment,
            "version": card.version,
        }
        shown.append(contexts[target.pk] | own)
    return shown


def _shown_row(row: Shown, step: int | None) -> Shown:
    in_words = evidence.in_words(row["evidence"])
    return row | {"evidence": in_words, "carried": row.get("carried"), "step": step}


def feedback(card: Card) -> dict[str, Any] | None:
    """The right answers, once a practice target has been tried."""
    if (card.purpose, card.state) != (Purpose.PRACTICE, Card.State.SAVED):
        return None
    answers = Ruling.objects.filter(target=card.case.target_id, word__in=card.words)
    return {"answers": dict(answers.values_list("word", "step")), "note": card.case.note}


def for_admin(study: Study, cases: Sequence[Case]) -> list[Shown]:
    target_ids = [case.target_id for case in cases]
    contexts, spellings = _contexts(study.pk, _targets(target_ids)), words.spellings(target_ids)
    rulings = words.steps_of(Ruling.objects.filter(target__in=target_ids))
    votes = _votes(target_ids)
    cards = defaultdict(list)
    handed_out = Card.objects.filter(case__target__in=target_ids).select_related("member")
    for card in handed_out.order_by("pk"):
        cards[card.case_id].append(card)

    shown = []
    for case in cases:
        passed_over = _passed_over(cards[case.pk]) if case.is_skipped else set()
        rows = [
            {
                "word": word,
                "text": text,
                "step": rulings.get((case.target_id, word)),
                "judgements": votes[case.target_id, word],
                "is_skipped": word in passed_over,
            }
            for word, text in spellings[case.target_id].items()
        ]
        own = {
            "id": case.target_id,
            "fingerprint": case.fingerprint,
            "rows": rows,
            "remarks": _remarks(cards[case.pk]),
            "is_excluded": case.is_excluded,
            "purpose": case.purpose,
            "comment": case.note,
            "version": case.version,
        }
        shown.append(contexts[case.target_id] | own)
    return shown


def _votes(target_ids: Collection[int]) -> dict[tuple[int, str], list[Shown]]:
    """The judgements that count, by target and word."""
    votes = defaultdict(list)
    counted = Judgement.objects.counted().filter(target__in=target_ids).order_by("member__number")
    for target_id, word, name, step in counted.values_list(
        "target", "word", "member__name", "step"
    ):
        votes[target_id, word].append({"annotator": name, "step": step})
    return votes


def _passed_over(cards: list[Card]) -> set[str]:
    """The words that were skipped, or met only as practice or a check."""
    fruitless = [
        card
        for card in cards
        if card.state == Card.State.SKIPPED or card.purpose != Purpose.GRADING
    ]
    return {word for card in fruitless for word in card.words}


def _remarks(cards: list[Card]) -> list[Shown]:
    return [
        {
            "annotator": card.member.name,
            "is_skipped": card.state == Card.State.SKIPPED,
            "is_flagged": card.is_flagged,
            "comment": card.comment,
        }
        for card in cards
        if card.state == Card.State.SKIPPED or card.is_flagged or card.comment
    ]


def _targets(target_ids: Collection[int]) -> dict[int, Any]:
    """By id. They are plain rows, which are much quicker to make than models."""
    found = Target.objects.filter(pk__in=target_ids).values_list(
        *("pk", "sentence__text", "start", "end", "word", "alignment"),
        *("lemma", "category", "morphology"),
        named=True,
    )
    return {target.pk: target for target in found}


def _contexts(study_id: int, targets: Mapping[int, Any]) -> dict[int, Shown]:
    """Each target in its sentence, with the candidates that a rule settles."""
    scale = Plan.of(study_id).scale
    settled = defaultdict(set)
    by_rule = words.missed_candidates(list(targets)).filter(kind__in=list(REASONS))
    for target_id, text, kind in by_rule.values_list("prediction__target", "text", "kind"):
        # “[UNK]” or “<unk>” would give the model away.
        is_token = kind == Candidate.Kind.NO_WORD and any(map(str.isalpha, text))
        shown = gettext("(unknown)") if is_token else Candidate(text=text, kind=kind).display
        settled[target_id].add((shown, gettext(REASONS[Candidate.Kind(kind)])))
    return {
        target.pk: {
            "before": target.sentence__text[: target.start],
            "word": target.word,
            "after": target.sentence__text[target.end :],
            "analysis": _analysis(target),
            "scale": scale.fingerprint,
            "settled": [{"text": text, "reason": why} for text, why in sorted(settled[target.pk])],
        }
        for target in targets.values()
    }


def _analysis(target: Any) -> str:
    """A word that nothing has tagged is in the category X, which would tell a person nothing."""
    if target.category == "X":
        return ""
    analysis = WordAnalysis(target.lemma, target.category, target.morphology)
    return evidence.in_words(evidence.of_word(analysis))
