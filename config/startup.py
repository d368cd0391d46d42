"""What must hold before the site starts. Each refusal says how to mend it."""

import shutil

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import AcquireReturnProxy, FileLock, Timeout

from config.celery import app
from config.logs import without_secrets
from studies.errors import DiskFull, Refusal
from studies.jobs import Queue

LEAST_FREE_MB = 20


def lock_home() -> AcquireReturnProxy:
    try:
        return FileLock(settings.HOME / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise Refusal(
            f"Lacuna is already running on {settings.HOME}. Use that one, stop it, or set "
            "LACUNA_HOME to another folder."
        ) from None


def check_database() -> None:
    if shutil.disk_usage(settings.HOME).free < LEAST_FREE_MB * 2**20:
        raise DiskFull(
            f"The disk that holds {settings.HOME} is full. Free at least {LEAST_FREE_MB} MB."
        )
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise Refusal(
            "Cannot open the database. Check DATABASE_URL, and that its server is running. "
            f"({without_secrets(str(error))})"
        ) from None


def check_broker() -> None:
    try:
        with app.connection_for_write(connect_timeout=5) as broker:
            # Also makes the embedded broker's tables, before several processes race to.
            for queue in Queue:
                broker.ensure_connection(max_retries=0).default_channel.queue_declare(queue)
    except Exception as error:
        raise Refusal(
            "Cannot reach the broker. Check BROKER_URL, and that its server is running. "
            f"({without_secrets(str(error))})"
        ) from None


def needs_migration() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if set(loader.applied_migrations) - set(loader.disk_migrations):
        raise Refusal("This database comes from a newer release. Upgrade Lacuna to open it.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def migrate() -> None:
    if needs_migration():
        call_command("migrate", verbosity=0)


def check_migrated() -> None:
    if needs_migration():
        raise Refusal("The database is not up to date. Run “lacuna migrate”, then start again.")


def check_ready() -> None:
    check_database()
    check_broker()
    check_migrated()
