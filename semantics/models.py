from django.db import models

from studies.models import Study


class WordnetChoice(models.Model):
    """A study with no such row has its language's default."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="wordnet_choice")
    name = models.CharField(max_length=300)
