from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from reports import builds
from studies.models import Study


@receiver(post_delete, sender=Study)
def erase_reports(**_: Any) -> None:
    transaction.on_commit(builds.sweep)
