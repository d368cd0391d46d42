"""Collecting answers by a link. What could identify a person or let one in is `transient`."""

import secrets
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.utils import timezone

from cloze.models.answers import Group, Participant
from corpora.models import Target

# One transaction can count as many afresh, which erasing a person relies on.
MOST_GAPS_PER_PERSON = 200
MOST_PARTICIPANTS = 5_000
LONGEST_TEXT = 20_000
LONGEST_LINE = 300
LONGEST_BUTTON = 60
LONGEST_RECRUITER_ID = 100


def from_one_to(most: int) -> list[Any]:
    return [MinValueValidator(1), MaxValueValidator(most)]


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Collection(models.Model):
    """How one group's answers are collected, and what the admin wrote for its participants."""

    group = models.OneToOneField(Group, models.CASCADE, related_name="collection")
    gaps_per_person = models.PositiveIntegerField(
        "gaps for each person",
        default=40,
        validators=from_one_to(MOST_GAPS_PER_PERSON),
        help_text="Nobody gets two gaps of one item, so with fewer items a list is shorter.",
    )
    answers_per_gap = models.PositiveIntegerField(
        "answers wanted for each gap", default=30, validators=from_one_to(MOST_PARTICIPANTS)
    )
    most_participants = models.PositiveIntegerField(
        default=1_000,
        validators=from_one_to(MOST_PARTICIPANTS),
        help_text="Those who left or were excluded count too.",
    )
    needs_recruiter_id = models.BooleanField(
        "admit only people whose link has a PROLIFIC_PID", default=False
    )

    # An empty text stands for the built-in one. See `cloze.collecting.texts`.
    title = models.CharField(max_length=LONGEST_LINE, blank=True)
    consent = models.TextField(
        "consent text",
        max_length=LONGEST_TEXT,
        help_text="It cannot be changed once someone has agreed to it.",
    )
    instructions = models.TextField(
        max_length=LONGEST_TEXT, help_text="Shown after the consent text, and under each gap."
    )
    agree_label = models.CharField("button to agree", max_length=LONGEST_BUTTON, blank=True)
    answer_label = models.CharField(
        "label of the answer box", max_length=LONGEST_BUTTON, blank=True
    )
    next_label = models.CharField("button to answer", max_length=LONGEST_BUTTON, blank=True)
    skip_label = models.CharField("button to leave a blank", max_length=LONGEST_BUTTON, blank=True)
    retry_text = models.CharField(
        "when an answer was not saved",
        max_length=LONGEST_LINE,
        blank=True,
    )
    refusal_text = models.CharField(
        "when someone cannot take part",
        max_length=LONGEST_LINE,
        blank=True,
        help_text="The reason follows it.",
    )
    thanks = models.TextField("text at the end", max_length=LONGEST_TEXT, blank=True)
    completion_code = models.CharField(max_length=LONGEST_LINE, blank=True)
    completion_address = models.CharField(
        max_length=2_000,
        blank=True,
        validators=[URLValidator(["https", "http"])],
        help_text="Where people go at the end, such as Prolific's address for completed studies.",
    )
    # The last participant's number. It only rises, so an erased person's is never given again.
    arrivals = models.PositiveIntegerField(default=0)


class ChosenGap(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="chosen_gaps")
    target = models.ForeignKey(Target, models.CASCADE, related_name="+")


class Attendance(models.Model):
    """When a participant consented and finished."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="attendance")
    consented_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    # How many of their answers have gone into the group's cloze probabilities.
    answers_counted = models.PositiveIntegerField(default=0)


class Link(models.Model):
    """Made when a collection is first opened."""

    transient = True

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="link")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    is_open = models.BooleanField(default=False)


class Seat(models.Model):
    """What lets a participant go on: who they are, their list, and their place in it."""

    transient = True

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="seats")
    attendance = models.OneToOneField(Attendance, models.CASCADE, related_name="seat")
    # A digest of their cookie, which differs from set to set.
    browser = models.CharField(max_length=64, db_index=True)
    recruiter_id = models.CharField(max_length=LONGEST_RECRUITER_ID, blank=True)
    target_ids = models.JSONField()
    # Of the first gap that they have not answered, from 0.
    position = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField(default=timezone.now)
