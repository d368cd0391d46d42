from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from corpora.models import Target
from semantics.science.presets import PRESETS, Preset
from semantics.science.questions import Question, SynonymScore
from studies import languages
from studies.models import Study


def new_key() -> str:
    return uuid4().hex


class WordnetChoice(models.Model):
    """A study with no such row has its language's default."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="wordnet_choice")
    name = models.CharField(max_length=300)


class Built(models.Model):
    """What a worker builds into a folder. With no study, all studies in its language have it."""

    # Too large for a study's archive, which has the values and answers that came from it.
    transient = True

    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="+")
    language = models.CharField(max_length=languages.LONGEST_CODE)
    key = models.CharField(max_length=32, default=new_key, unique=True)
    name = models.SlugField(max_length=70)
    label = models.CharField(max_length=200)
    is_ready = models.BooleanField(default=False)
    # A corpus's running words, or the words that a space or a thesaurus knows.
    words = models.PositiveBigIntegerField(null=True)

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label

    @property
    def work(self) -> str:
        return f"similarity-{self.key}"

    @property
    def is_shared(self) -> bool:
        """The site's owner added it, for every study."""
        return self.study_id is None

    @property
    def home(self) -> Path:
        return Path(settings.MEDIA_ROOT, "similarity", self.key)

    @property
    def upload(self) -> Path:
        return self.home / "upload"

    @property
    def folder(self) -> Path:
        return self.home / "built"


class Corpus(Built):
    pass


class Method(Built):
    preset = models.CharField(max_length=20, choices=[(p.name, p.label) for p in PRESETS.values()])
    # For a report's methods section.
    description = models.TextField()
    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="methods")
    model = models.CharField(max_length=300, blank=True)
    # The keys of the methods that it fuses or retrofits.
    parts = models.JSONField(default=list)
    wordnet = models.CharField(max_length=300, blank=True)
    uses_wordnet = models.BooleanField(default=False)

    @property
    def kind(self) -> Preset:
        return PRESETS[self.preset]


class SelectedSimilarity(models.Model):
    """A method that a study has selected for its reports. It outlives the method."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="similarities")
    method_key = models.CharField(max_length=32)
    # A column's name in downloads.
    name = models.CharField(max_length=80)
    label = models.CharField(max_length=200)
    description = models.TextField()
    uses_wordnet = models.BooleanField()

    class Meta:
        # Archives name a table as the database does.
        db_table = "semantics_measure"
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_measure")]

    def values(self, sentence_set_id: int) -> models.QuerySet:
        """(target's id, candidate word, value), for the pairs that the method knows."""
        known = self.pairs.filter(target__sentence_set=sentence_set_id, value__isnull=False)
        return known.values_list("target", "word", "value")


class SimilarityValue(models.Model):
    similarity = models.ForeignKey(
        SelectedSimilarity,
        models.CASCADE,
        related_name="pairs",
        db_index=False,
        db_column="measure_id",
    )
    target = models.ForeignKey(Target, models.CASCADE, related_name="+")
    word = models.TextField()
    # Null where the method does not know one of the words.
    value = models.FloatField(null=True)

    class Meta:
        db_table = "semantics_measuredpair"
        constraints = [
            models.UniqueConstraint(
                fields=["similarity", "target", "word"], name="one_measured_pair"
            )
        ]


class SynonymTest(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="synonym_tests")
    name = models.CharField(max_length=200)
    # Each is the fields of a `Question`.
    questions = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def work(self) -> str:
        return f"synonyms-{self.pk}"

    @property
    def asked(self) -> list[Question]:
        return [Question(*fields) for fields in self.questions]


class Sitting(models.Model):
    """One method's answers to a synonym test."""

    test = models.ForeignKey(SynonymTest, models.CASCADE, related_name="sittings")
    method_key = models.CharField(max_length=32)
    label = models.CharField(max_length=200)
    # For each question, the similarity of each choice, or null.
    similarities = models.JSONField()
    # Each is the fields of a `SynonymScore`.
    tallies = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test", "method_key"], name="one_sitting")]

    @property
    def scores(self) -> list[SynonymScore]:
        return [SynonymScore(*fields) for fields in self.tallies]

    @property
    def overall(self) -> SynonymScore:
        return self.scores[-1]

    @property
    def answers(self) -> list[dict[str, Any]]:
        return [
            {
                **question._asdict(),
                "outcome": question.outcome(values),
                "choices": [
                    {"word": choice, "similarity": value}
                    for choice, value in zip(question.choices, values, strict=True)
                ],
            }
            for question, values in zip(self.test.asked, self.similarities, strict=True)
        ]
