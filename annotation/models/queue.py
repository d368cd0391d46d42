import hashlib
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.db.models.lookups import Lookup
from django.utils import timezone

from corpora.models import Target
from studies.models import Membership, Study


class Purpose(models.TextChoices):
    GRADING = "grading"
    PRACTICE = "practice"
    CHECK = "check"


OPEN = Q(is_live=True, is_skipped=False, is_ruled=False, taken__lt=F("wanted"))
DISPUTED = Q(is_live=True) & (Q(spread__gt=0) | Q(is_skipped=True) | Q(is_flagged=True))
SKIPPED = DISPUTED & Q(is_skipped=True)


class Lists(Lookup[Any]):
    """Whether a JSON list holds a number. Django's `contains` does not work on SQLite."""

    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, _ = self.process_lhs(compiler, connection)
        return f"{column} @> to_jsonb(%s::integer)", [self.rhs]

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        column, _ = self.process_lhs(compiler, connection)
        # Most lists are empty, and comparing their text is much quicker than parsing it.
        search = f"SELECT 1 FROM json_each({column}) WHERE value = %s"
        return f"({column} != '[]' AND EXISTS ({search}))", [self.rhs]


class CaseQuerySet(models.QuerySet["Case"]):
    def not_barred_to(self, member_number: int) -> "CaseQuerySet":
        return self.exclude(Lists(F("barred"), member_number))


class Case(models.Model):
    """One target's grading as a whole: where it stands, and what the admin decided.

    A target gets one when a run misses it, or when an admin decides on it.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    target = models.OneToOneField(Target, models.CASCADE, related_name="case")
    # Its item's place in the grading order.
    draw = models.FloatField()
    # Seeded, from 0 to 99. Those under the plan's `sample_percent` are the sample.
    lot = models.PositiveSmallIntegerField()
    # The candidate words that need people and have no ruling, each with its spelling.
    words = models.JSONField(default=dict)
    # False while its target is retired, excluded or outside the budget, its set is archived, or no
    # run misses it.
    is_live = models.BooleanField(default=True)
    is_outside_budget = models.BooleanField(default=False)
    is_ruled = models.BooleanField(default=False)
    # How many annotators it is given to. `progress` waits only for those who have begun.
    wanted = models.PositiveSmallIntegerField(default=1)

    # From `tally.Tally`, so that one indexed query finds work.
    # For the word that is furthest behind: its judgements, and those plus the cards that hold it.
    judged = models.PositiveSmallIntegerField(default=0)
    taken = models.PositiveSmallIntegerField(default=0)
    # The numbers of the members who have nothing to add, in order.
    barred = models.JSONField(default=list)
    # The widest disagreement on any word, in steps.
    spread = models.PositiveSmallIntegerField(default=0)
    # No annotator is left to grade it, so it waits for the admin.
    is_skipped = models.BooleanField(default=False)
    is_flagged = models.BooleanField(default=False)
    # Skipped or abandoned, and so at the head of the queue.
    is_returned = models.BooleanField(default=False)

    # The admin's decisions.
    is_excluded = models.BooleanField(default=False)
    purpose = models.CharField(max_length=8, choices=Purpose, default=Purpose.GRADING)
    note = models.TextField(blank=True)
    version = models.PositiveBigIntegerField(default=0)
    # Those of its latest saves. See `saves.Save`.
    save_keys = models.JSONField(default=list)
    reviewed_at = models.DateTimeField(null=True)

    objects = CaseQuerySet.as_manager()

    class Meta:
        db_table = "annotation_item"
        # With the columns of their conditions, so that a count reads nothing else.
        indexes = [
            models.Index(
                fields=[
                    *("study", "-is_returned", "draw", "barred"),
                    *("is_live", "is_skipped", "is_ruled", "taken", "wanted"),
                ],
                condition=OPEN,
                name="open_work",
            ),
            models.Index(
                fields=["study", "-spread", "draw", "is_live", "is_skipped", "is_flagged"],
                condition=DISPUTED,
                name="disputes",
            ),
            models.Index(fields=["study", "purpose", "draw"], name="by_purpose"),
            models.Index(
                fields=["study", "reviewed_at"],
                condition=Q(reviewed_at__isnull=False),
                name="decisions",
            ),
        ]

    @property
    def fingerprint(self) -> str:
        """Tells this target from any other that its ids might come to mean.

        Annotators get it. They never see `draw`, so they cannot work back to the target's id.
        """
        return hashlib.sha256(f"{self.draw!r} {self.target_id}".encode()).hexdigest()[:12]


class Card(models.Model):
    """Some words of one target, handed to one annotator. Its id is all that they see of either."""

    class State(models.TextChoices):
        HELD = "held"
        SAVED = "saved"
        SKIPPED = "skipped"
        # Abandoned, or no longer needed. It can still be saved.
        RELEASED = "released"

    FINISHED = (State.SAVED, State.SKIPPED)

    case = models.ForeignKey(Case, models.CASCADE, related_name="cards", db_column="item_id")
    member = models.ForeignKey(Membership, models.CASCADE, related_name="cards")
    purpose = models.CharField(max_length=8, choices=Purpose, default=Purpose.GRADING)
    state = models.CharField(max_length=8, choices=State, default=State.HELD)
    # Exactly what was shown, in its order. See `row`.
    rows = models.JSONField()
    # The sentence and the words, folded.
    search = models.TextField(blank=True)
    is_flagged = models.BooleanField(default=False)
    comment = models.TextField(blank=True)
    version = models.PositiveBigIntegerField(default=0)
    # Those of its latest saves. See `saves.Save`.
    save_keys = models.JSONField(default=list)
    seconds = models.FloatField(default=0)
    handed_at = models.DateTimeField(default=timezone.now)
    saved_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "annotation_assignment"
        indexes = [
            models.Index(fields=["member", "state", "saved_at", "seconds", "case"], name="own_work")
        ]

    @staticmethod
    def row(word: str, text: str, suggested: int | None = None) -> dict[str, Any]:
        """`is_awaited` is for a suggestion that would be shown if it were ready.

        `evidence` is in codes, as a suggestion's is.
        A row gains `carried` once the member's own step from another variant is offered on it.
        """
        return {
            "word": word,
            "text": text,
            "suggested": suggested,
            "evidence": "",
            "is_awaited": False,
        }

    @property
    def words(self) -> list[str]:
        return [row["word"] for row in self.rows]
