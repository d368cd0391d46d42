from django.db import models
from django.utils import timezone

from corpora.models.sentences import SentenceSet
from studies.models import Study


class Upload(models.Model):
    """A sentence file on its way into a set."""

    transient = True

    class State(models.TextChoices):
        READING = "reading"
        PREVIEW = "preview"
        IMPORTING = "importing"
        DISCARDING = "discarding"

    UNDER_WAY = (State.IMPORTING, State.DISCARDING)

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    # The set that it goes into. A new one is made when the import starts.
    sentence_set = models.ForeignKey(SentenceSet, models.CASCADE, null=True, related_name="uploads")
    set_version = models.PositiveIntegerField(default=0)
    name = models.CharField(max_length=120)
    credit = models.TextField(blank=True)
    file_name = models.CharField(max_length=255)
    file = models.FileField(upload_to="sentences")
    # The fields of `files.sentences.Options`.
    options = models.JSONField(default=dict)
    removes_missing = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.READING)
    # The fields of `previews.Preview`.
    preview = models.JSONField(default=dict)
    # What has tagged its sentences so far.
    tagger = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def work(self) -> str:
        return f"upload-{self.pk}"


class PendingPair(models.Model):
    """A pair as its upload would leave it."""

    transient = True

    class Change(models.TextChoices):
        CHANGED = "changed"
        REMOVED = "removed"
        RESTORED = "restored"
        NEW = "new"
        SAME = "same", "Unchanged"

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pairs", db_index=False)
    # Its place in the preview, where changes come first.
    number = models.PositiveIntegerField()
    change = models.CharField(max_length=8, choices=Change)
    code = models.CharField(max_length=200)
    position = models.PositiveIntegerField()
    draw = models.FloatField()
    # As `Draft.dump` writes it.
    draft = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["upload", "number"], name="pending_in_order")]
