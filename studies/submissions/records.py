"""Which forms have been sent, and how each was answered."""

import base64
import hashlib
import json
import time
from dataclasses import asdict, dataclass
from datetime import timedelta

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from studies import tokens
from studies.models import Submission

State = Submission.State

# Enough for a double click. A reload after this shows no secret and signs nobody in.
ANSWER_KEPT_FOR = timedelta(minutes=1)
# A request that has taken this long most likely died with its process.
GIVEN_UP_AFTER = timedelta(minutes=3)
# A waiting request holds one of the server's few threads.
LONGEST_WAIT = timedelta(seconds=1)


@dataclass(frozen=True)
class FormAnswer:
    status: int
    location: str
    page: str
    # The level and text of each message for the page that it redirects to.
    notices: list[tuple[int, str]]
    # Who was signed in afterwards, and a hash that changes with their password.
    user_id: int | None
    password_stamp: str
    began_session: bool


def ticket_of(request: HttpRequest) -> str:
    """A secret that only this very request gives: its address, fields and files."""
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append([field, upload.name, content.hexdigest()])
    described = json.dumps([request.get_full_path(), list(request.POST.lists()), files])
    return salted_hmac("submission ticket", described, algorithm="sha256").hexdigest()


def _record(ticket: str) -> QuerySet[Submission]:
    return Submission.objects.filter(digest=tokens.digest(ticket))


def _cipher(ticket: str) -> Fernet:
    key = salted_hmac("submission answer", ticket, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def claim(ticket: str) -> bool:
    """Whether this request is the one to act. The database picks one of any that come together."""
    try:
        with transaction.atomic():
            _record(ticket).filter(state=State.REFUSED).delete()
            Submission.objects.create(digest=tokens.digest(ticket))
    except IntegrityError:
        return False
    return True


def finish(ticket: str, answer: FormAnswer, *, acted: bool) -> None:
    sealed = _cipher(ticket).encrypt(json.dumps(asdict(answer)).encode())
    state = State.ACTED if acted else State.REFUSED
    _record(ticket).update(state=state, sealed_answer=sealed.decode())


def find(ticket: str) -> Submission | None:
    return _record(ticket).first()


def is_being_answered(submission: Submission | None) -> bool:
    if submission is None or submission.state != State.UNDER_WAY:
        return False
    return submission.received_at > timezone.now() - GIVEN_UP_AFTER


def wait_briefly(ticket: str) -> Submission | None:
    """The submission once it is answered, or as it stands after `LONGEST_WAIT`."""
    deadline = timezone.now() + LONGEST_WAIT
    while is_being_answered(submission := find(ticket)) and timezone.now() < deadline:
        time.sleep(0.05)
    return submission


def recent_answer(ticket: str, submission: Submission) -> FormAnswer | None:
    try:
        opened = _cipher(ticket).decrypt(submission.sealed_answer, ANSWER_KEPT_FOR.seconds)
    except InvalidToken:
        return None
    return FormAnswer(**json.loads(opened))


def forget_old() -> None:
    now = timezone.now()
    # Signing in again outdates every open page, so no form can be sent after this.
    unsendable = now - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Submission.objects.filter(received_at__lt=unsendable).delete()
    settled = Submission.objects.filter(received_at__lt=now - GIVEN_UP_AFTER - ANSWER_KEPT_FOR)
    settled.filter(state=State.REFUSED).delete()
    settled.exclude(sealed_answer="").update(sealed_answer="")
