from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from corpora.models import Banding, ListUpload, Upload


@receiver(post_delete, sender=Upload)
@receiver(post_delete, sender=ListUpload)
@receiver(post_delete, sender=Banding)
def delete_file(instance: Upload | ListUpload | Banding, **_: Any) -> None:
    if name := instance.file.name:
        transaction.on_commit(partial(instance.file.storage.delete, name))
