from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from annotation.guidelines import built_in, default_guidelines
from annotation.scale import OwnScale, PaperScale, Scale
from studies.models import Membership, Study

MOST_ANNOTATORS = 20
LARGEST_BUDGET = 1_000_000
OVERLAP = [MinValueValidator(1), MaxValueValidator(MOST_ANNOTATORS)]


class Plan(models.Model):
    """How a study is graded. A study that has no row has these defaults."""

    class Suggestions(models.TextChoices):
        UNSHARED = "unshared", "Hide them on targets that annotators share"
        ALWAYS = "always", "Show them on every target"
        NEVER = "never", "Never show them"

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    overlap = models.PositiveSmallIntegerField(
        "annotators for every target", default=1, validators=OVERLAP
    )
    sample_overlap = models.PositiveSmallIntegerField(
        "annotators for the sample", default=2, validators=OVERLAP
    )
    sample_percent = models.PositiveSmallIntegerField(
        "size of the sample, in %", default=20, validators=[MaxValueValidator(100)]
    )
    # The budget. See `annotation.budget`.
    item_budget = models.PositiveIntegerField(
        "items to grade in each set",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(LARGEST_BUDGET)],
    )
    word_percent = models.PositiveSmallIntegerField(
        "words to grade in each item, in %",
        default=100,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
    )
    suggestions = models.CharField(max_length=8, choices=Suggestions, default=Suggestions.UNSHARED)
    # The release of Lacuna whose rules made the suggestions, if that is known.
    suggestions_release = models.CharField(max_length=20, blank=True)
    # The admin's own. With none, annotators read the built-in ones.
    guidelines = models.TextField(default=default_guidelines, max_length=20_000, blank=True)
    # In place of Table 1's, by the name of the row.
    values = models.JSONField(default=dict)
    # See `scale.OwnSteps`. With none, the scale is Table 1.
    own_steps = models.JSONField(default=list)

    @classmethod
    def of(cls, study_id: int) -> "Plan":
        # Most requests read it, and the ORM would take longer to write this than to run it.
        sql = f"SELECT * FROM {cls._meta.db_table} WHERE study_id = %s"
        return next(iter(cls.objects.raw(sql, [study_id])), None) or cls(study_id=study_id)

    @property
    def scale(self) -> Scale:
        return self.scale_in("en")

    def scale_in(self, language: str) -> Scale:
        """The language is that of Table 1's examples."""
        return OwnScale(self.own_steps) if self.own_steps else PaperScale(self.values, language)

    @property
    def shown_guidelines(self) -> str:
        return self.guidelines or built_in(is_table_1=not self.own_steps)

    @property
    def has_budget(self) -> bool:
        return self.item_budget is not None or self.word_percent < 100

    @property
    def overlap_in_sample(self) -> int:
        return max(self.overlap, self.sample_overlap)

    def shows_suggestions(self, lot: int) -> bool:
        """For a case with this lot.

        Sharing goes by the plan and not by today's team, so that someone who starts alone can be
        compared with whoever joins.
        """
        if self.suggestions != self.Suggestions.UNSHARED:
            return self.suggestions == self.Suggestions.ALWAYS
        planned = self.overlap_in_sample if lot < self.sample_percent else self.overlap
        return planned == 1


class LeftOut(models.Model):
    """An annotator whose judgements are kept, and count for nothing."""

    member = models.OneToOneField(Membership, models.CASCADE, related_name="left_out")


class Summary(models.Model):
    """The team's figures as a worker last computed them."""

    transient = True

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    data_version = models.PositiveBigIntegerField()
    computed_at = models.DateTimeField()
    figures = models.JSONField()
    # The code and the scale behind the figures. With any others they are of no use.
    made_with = models.TextField(default="")

    @property
    def is_current(self) -> bool:
        return self.data_version == self.study.data_version
