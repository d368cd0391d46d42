from django.db import models

from studies.models.studies import Study


class Job(models.Model):
    """Outstanding work. This table is the record of it; the broker only wakes workers."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=60)
    arguments = models.JSONField(default=dict)
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="jobs")
    group = models.CharField(max_length=120, db_index=True)
    queue = models.CharField(max_length=20)
    priority = models.SmallIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.CharField(max_length=32, blank=True)
    worker = models.CharField(max_length=200, blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    note = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    started_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "priority", "id"], name="next_job")]


class Worker(models.Model):
    """A worker process. Its jobs are leased to it for as long as it keeps being seen."""

    name = models.CharField(max_length=200, primary_key=True)
    queues = models.JSONField(default=list)
    seen_at = models.DateTimeField()
