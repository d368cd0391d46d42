"""What people answered, and what an admin decided about it."""

from django.db import models
from django.utils import timezone

from corpora.models import SentenceSet, Target
from predictions.models import Run

LONGEST_NAME = 80


class Group(models.Model):
    """People who filled the gaps of one set under the same conditions."""

    class Saw(models.TextChoices):
        BOTH = "both", "Both sides of the gap"
        LEFT = "left", "Only the words before the gap"

    sentence_set = models.ForeignKey(SentenceSet, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=LONGEST_NAME)
    saw = models.CharField(max_length=4, choices=Saw)
    # Holds the group's five commonest words for each gap, as a model's run holds its own.
    run = models.OneToOneField(Run, models.CASCADE, related_name="group")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence_set", "name"], name="one_group")]

    @property
    def work(self) -> str:
        return f"group-{self.pk}"

    def saw_the_same_as(self, run: Run) -> bool:
        """People see one sentence, so a run in running text never saw the same."""
        kind = Run.Kind.MASKED if self.saw == self.Saw.BOTH else Run.Kind.LEFT_TO_RIGHT
        return run.kind == kind and run.context == Run.Context.SENTENCE


class Participant(models.Model):
    """One person of a group. Deleting the row erases their answers."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="participants")
    number = models.PositiveIntegerField()
    # Their answers are kept, and count for nothing.
    is_excluded = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "number"], name="one_participant")]

    @property
    def pseudonym(self) -> str:
        return self.pseudonym_of(self.number)

    @staticmethod
    def pseudonym_of(number: int) -> str:
        return f"P{number}"


class AnswerQuerySet(models.QuerySet["Answer"]):
    def counted(self) -> "AnswerQuerySet":
        return self.exclude(participant__is_excluded=True)


class Answer(models.Model):
    """What one participant typed in a gap, or what several people did in imported norms."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="answers", db_index=False)
    target = models.ForeignKey(Target, models.CASCADE, related_name="+")
    # None in imported norms.
    participant = models.ForeignKey(Participant, models.CASCADE, null=True, related_name="answers")
    # As it was typed. Empty for a blank.
    text = models.TextField(blank=True)
    # How many people gave it. Norms that do not say have their share instead, from 0 to 1.
    count = models.PositiveIntegerField(null=True, default=1)
    share = models.FloatField(null=True)

    objects = AnswerQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "target"], name="one_answer")]
        indexes = [models.Index(fields=["group", "target"], name="answers_by_gap")]


class Merge(models.Model):
    """In one gap, a misspelling counts as the word that was meant. Both are folded."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="merges", db_index=False)
    target = models.ForeignKey(Target, models.CASCADE, related_name="+")
    word = models.TextField()
    # Never itself merged into another.
    meant = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "target", "word"], name="one_merge")
        ]
