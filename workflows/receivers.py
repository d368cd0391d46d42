from typing import Any

from django.dispatch import receiver

from studies.signals import hour_passed
from workflows import erasure


@receiver(hour_passed)
def keep_house(**_: Any) -> None:
    erasure.schedule()
