"""What a participant does: arrive, consent, and answer one gap after another."""

import hashlib
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from cloze.collecting import counting, lists, progress
from cloze.models import Answer, Attendance, Collection, Group, Link, Participant, Seat
from cloze.models.collecting import LONGEST_RECRUITER_ID
from cloze.tally import LONGEST_ANSWER
from corpora.models import Target
from corpora.text import visible
from studies.errors import Conflict, Refusal
from studies.models import Study
from studies.quick_transactions import quick_transaction

# Neither limit goes by address: a class shares one, and none is stored.
MOST_ARRIVALS_A_MINUTE = 300
MOST_ANSWERS_A_MINUTE = 100
MINUTE = timedelta(minutes=1)
RECRUITER_ID = re.compile(rf"[\w.@-]{{1,{LONGEST_RECRUITER_ID}}}", re.ASCII)
CLOSED = gettext_lazy("This link is closed.")
FULL = gettext_lazy("This study has all the participants that it can take at present.")


class TooFast(Refusal):
    status = 429


@dataclass(frozen=True)
class Visit:
    """One request to a link."""

    collection: Collection
    study_id: int
    language: str
    is_open: bool
    # As in `Seat`.
    browser: str
    recruiter_id: str


@dataclass(frozen=True)
class Turn:
    """All that a participant's page may know of a gap."""

    # An answer names it, so that one from a stale tab cannot land in another gap.
    name: str
    number: int
    total: int
    before: str
    after: str


def visit_to(token: str, cookie: str, recruiter_id: str) -> Visit | None:
    links = Link.objects.select_related("collection__group").annotate(
        study_id=F("collection__group__sentence_set__study"),
        language=F("collection__group__sentence_set__study__language"),
        study_deleted_at=F("collection__group__sentence_set__study__deleted_at"),
        set_archived_at=F("collection__group__sentence_set__archived_at"),
    )
    link = links.filter(token=token).first()
    if not link or link.study_deleted_at:
        return None
    set_id = link.collection.group.sentence_set_id
    return Visit(
        collection=link.collection,
        study_id=link.study_id,
        language=link.language,
        is_open=link.is_open and not link.set_archived_at,
        browser=hashlib.sha256(f"{set_id} {cookie}".encode()).hexdigest(),
        recruiter_id=recruiter_id.strip().lower(),
    )


def seat_of(visit: Visit) -> Seat | None:
    """With another recruiter's id in the link, another person is at the same browser."""
    seats = Seat.objects.filter(collection=visit.collection, browser=visit.browser)
    if visit.recruiter_id:
        if not RECRUITER_ID.fullmatch(visit.recruiter_id):
            raise Refusal(
                gettext("The PROLIFIC_PID in this link is not an id. Ask for the link again.")
            )
        seats = seats.filter(recruiter_id=visit.recruiter_id)
    return seats.select_related("attendance").last()


def require_open(visit: Visit) -> None:
    if not visit.is_open:
        raise Conflict(CLOSED)


def require_place(visit: Visit) -> None:
    """Refuses a newcomer for all that can be told cheaply, before they read the consent text."""
    collection = visit.collection
    require_open(visit)
    # Another link to the same sentences would show them another variant.
    in_the_set = Seat.objects.filter(
        collection__group__sentence_set=collection.group.sentence_set_id
    )
    if visit.recruiter_id:
        if in_the_set.filter(recruiter_id=visit.recruiter_id).exists():
            raise Conflict(
                gettext(
                    "This id has already taken part. To go on, use the link and the browser "
                    "that you began with."
                )
            )
    elif collection.needs_recruiter_id:
        raise Refusal(gettext("This link lacks your PROLIFIC_PID. Open the study from Prolific."))
    elif in_the_set.filter(browser=visit.browser).exists():
        raise Conflict(gettext("You have already seen these sentences, through another link."))
    if collection.group.participants.count() >= collection.most_participants:
        raise Conflict(FULL)


@quick_transaction()
def join(visit: Visit) -> Seat:
    """Records a person's consent, and deals their list. A second click finds the first's seat."""
    Study.touch(visit.study_id)
    if seat := seat_of(visit):
        return seat
    require_place(visit)
    collection = visit.collection
    recent = collection.seats.filter(attendance__consented_at__gt=timezone.now() - MINUTE)
    if recent.count() >= MOST_ARRIVALS_A_MINUTE:
        raise TooFast(gettext("Too many people are arriving at once. Try again in a minute."))
    target_ids = _deal(collection)

    collection.refresh_from_db(fields=["arrivals"])
    collection.arrivals += 1
    collection.save(update_fields=["arrivals"])
    participant = Participant.objects.create(group=collection.group, number=collection.arrivals)
    return Seat.objects.create(
        collection=collection,
        attendance=Attendance.objects.create(participant=participant),
        browser=visit.browser,
        recruiter_id=visit.recruiter_id,
        target_ids=target_ids,
    )


def _deal(collection: Collection) -> list[int]:
    gaps = progress.current_gaps(collection)
    expected = progress.answers_by_gap(collection) + progress.promised_by_gap(collection)
    if all(expected[gap.target_id] >= collection.answers_per_gap for gap in gaps):
        raise Conflict(FULL)
    return lists.deal(gaps, expected, collection.gaps_per_person, random.Random())


def current_turn(visit: Visit, seat: Seat) -> Turn | None:
    """None at the end of the list, which is shown even when the link is closed."""
    if seat.attendance.finished_at:
        return None
    if turn := next(_turns_left(visit, seat), None):
        require_open(visit)
        return turn
    with transaction.atomic():
        Study.touch(visit.study_id)
        _finish(visit, seat)
    return None


def answer(visit: Visit, seat: Seat, turn_name: str, text: str) -> Turn | None:
    """Saves the answer and returns the next turn. A repeated or stale answer changes nothing."""
    turns = _turns_left(visit, seat)
    turn = next(turns, None)
    if not turn or turn.name != turn_name:
        return current_turn(visit, seat)
    require_open(visit)
    if len(text) > LONGEST_ANSWER:
        message = gettext("An answer may have %(most)s characters at most.")
        raise Refusal(message % {"most": LONGEST_ANSWER})
    now = timezone.now()
    minutes_begun = (now - seat.attendance.consented_at) // MINUTE + 1
    if turn.number > MOST_ANSWERS_A_MINUTE * minutes_begun:
        message = gettext("You may give %(most)s answers a minute at most.")
        raise TooFast(message % {"most": MOST_ANSWERS_A_MINUTE})

    # Read before the transaction, which holds up every other writer.
    following = next(turns, None)
    with quick_transaction():
        Study.touch(visit.study_id)
        unmoved = Seat.objects.filter(pk=seat.pk, position=seat.position)
        if unmoved.update(position=turn.number, seen_at=now):
            Answer.objects.create(
                group=visit.collection.group,
                participant_id=seat.attendance.participant_id,
                target_id=seat.target_ids[turn.number - 1],
                text=visible(text).strip(),
            )
            if not following:
                _finish(visit, seat)
    return following


def _turns_left(visit: Visit, seat: Seat) -> Iterator[Turn]:
    """Passes over any gap that was edited or unmasked since the list was dealt."""
    sees_both_sides = visit.collection.group.saw == Group.Saw.BOTH
    for position in range(seat.position, len(seat.target_ids)):
        target = Target.objects.filter(pk=seat.target_ids[position], retired_at=None)
        for text, start, end in target.values_list("sentence__text", "start", "end"):
            yield Turn(
                name=f"{seat.pk}-{position}",
                number=position + 1,
                total=len(seat.target_ids),
                before=text[:start],
                after=text[end:] if sees_both_sides else "",
            )


def _finish(visit: Visit, seat: Seat) -> None:
    unfinished = Attendance.objects.filter(pk=seat.attendance_id, finished_at=None)
    if unfinished.update(finished_at=timezone.now()):
        counting.count_if_nobody_is_answering(visit.collection)
