"""What an admin does with a collection and its participants."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from cloze import candidates, groups, tally
from cloze.collecting import counting, texts
from cloze.collecting.choosing import Choice, chosen_target_ids
from cloze.models import Attendance, ChosenGap, Collection, Group, Link, Participant
from cloze.signals import participant_erased
from corpora.models import SentenceSet
from studies.errors import Conflict
from studies.models import Study

NUMBERS = ["gaps_per_person", "answers_per_gap", "most_participants", "needs_recruiter_id"]
TEXTS = ["title", "consent", "instructions", "thanks", "completion_code", "completion_address"]
SHORT_TEXTS = [
    "agree_label",
    "answer_label",
    "next_label",
    "skip_label",
    "retry_text",
    "refusal_text",
]
SETTINGS = [*NUMBERS, *TEXTS, *SHORT_TEXTS]


def collections_of(study: Study) -> QuerySet[Collection]:
    collections = Collection.objects.filter(group__sentence_set__study=study)
    return collections.select_related("group__sentence_set__study", "link").order_by("pk")


def link_of(collection: Collection) -> Link | None:
    return getattr(collection, "link", None)


def create(
    sentence_set: SentenceSet, name: str, saw: str, choice: Choice, **settings: Any
) -> Collection:
    """With a group of its own, and no link until it is opened."""
    target_ids = chosen_target_ids(sentence_set, saw, choice)
    with transaction.atomic():
        group = groups.create_group(sentence_set, name, saw)
        collection = Collection.objects.create(group=group, **texts.without_built_in(settings))
        ChosenGap.objects.bulk_create(
            ChosenGap(collection=collection, target_id=pk) for pk in target_ids
        )
    return collection


@transaction.atomic
def change(collection: Collection, **settings: Any) -> None:
    Study.touch(collection.group.sentence_set.study_id)
    stored = Collection.objects.filter(pk=collection.pk)
    if "consent" in settings and collection.group.participants.exists():
        agreed_to = stored.get().consent
        # Browsers and scripts end their lines differently.
        if settings["consent"].splitlines() != agreed_to.splitlines():
            raise Conflict(
                "People have agreed to the consent text, so it cannot be changed. "
                "Make another link for another text."
            )
    stored.update(**texts.without_built_in(settings))


@transaction.atomic
def set_open(collection: Collection, is_open: bool) -> None:
    sentence_set = collection.group.sentence_set
    Study.touch(sentence_set.study_id)
    if is_open:
        if sentence_set.archived_at:
            raise Conflict(f"“{sentence_set.name}” is archived. Bring it back to collect answers.")
        Link.objects.get_or_create(collection=collection)
    else:
        counting.count_new_answers(Attendance.objects.filter(participant__group=collection.group))
    Link.objects.filter(collection=collection).update(is_open=is_open)


@transaction.atomic
def set_excluded(participant: Participant, is_excluded: bool) -> None:
    Study.touch(participant.group.sentence_set.study_id)
    Participant.objects.filter(pk=participant.pk).update(is_excluded=is_excluded)
    candidates.refresh(participant.group, _answered_by(participant))


@transaction.atomic
def erase(participant: Participant) -> None:
    """Their id, their answers, and every stored file that was made from those."""
    group = participant.group
    Study.touch(group.sentence_set.study_id)
    target_ids = _answered_by(participant)
    participant.delete()
    _drop_unused_merges(group, target_ids)
    candidates.refresh(group, target_ids)
    participant_erased.send(Participant, study_id=group.sentence_set.study_id)


def _answered_by(participant: Participant) -> list[int]:
    return list(participant.answers.values_list("target", flat=True))


def _drop_unused_merges(group: Group, target_ids: list[int]) -> None:
    """A merge would keep a misspelling that only the erased person typed."""
    language = group.sentence_set.study.language
    for merge in group.merges.filter(target__in=target_ids):
        texts = group.answers.filter(target=merge.target_id).values_list("text", flat=True)
        if merge.word not in {tally.word_of(text, language) for text in texts}:
            merge.delete()
