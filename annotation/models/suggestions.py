from django.db import models

from corpora.models import Target


class Suggestion(models.Model):
    """The step that a worker proposes for a candidate word, analysed in its target's place."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="suggestions")
    word = models.TextField()
    step = models.PositiveSmallIntegerField()
    # In codes. See `annotation.suggestions.evidence`.
    evidence = models.TextField()
    lemma = models.TextField()
    category = models.CharField(max_length=8)
    # Null in a suggestion of the first release, which cannot be dealt out for a chance level.
    morphology = models.TextField(null=True)  # noqa: DJ001
    # The wordnet that was asked, if the study had one.
    wordnet = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["target", "word"], name="one_suggestion")]
