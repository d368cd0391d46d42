from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import pre_migrate
from django.dispatch import receiver

from config import backups


@receiver(pre_migrate)
def back_up_before_upgrade(app_config: AppConfig, plan: list[Any], **details: Any) -> None:
    # Sent once for each app, before any of them migrates.
    is_upgrade = app_config.name == "studies" and plan and MigrationRecorder(connection).has_table()
    if is_upgrade and connection.vendor == "sqlite":
        backups.back_up_before("upgrade")
