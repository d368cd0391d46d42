from django.db import models

from studies.models.studies import Language


class Resource(models.Model):
    """A model, pipeline or wordnet that the site's owner has added to the built-in ones."""

    class Kind(models.TextChoices):
        MODEL = "model", "Masked language model"
        PIPELINE = "pipeline", "spaCy pipeline"
        WORDNET = "wordnet", "Wordnet"

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=300)
    label = models.CharField(max_length=120)
    language = models.CharField(max_length=2, choices=Language, blank=True)

    class Meta:
        ordering = ["kind", "label"]
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="one_resource")]
