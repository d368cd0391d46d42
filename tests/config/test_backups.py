import itertools
import os
import sqlite3
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler

from benchmarks.installation import Installation, wait_for
from config import backups, environment, startup
from studies import members
from studies.errors import Refusal
from studies.models import Study
from tests import servers


def add_study(name):
    members.create_study(None, name, "it")
    default_storage.save(f"uploads/{name}.txt", ContentFile(name))


def study_names():
    return list(Study.objects.order_by("pk").values_list("name", flat=True))


@pytest.mark.slow
@pytest.mark.parametrize("set_up", ["migrated_installation", "team_installation"])
def test_backup_and_restore_on_a_running_site(request, set_up, tmp_path):
    site, backup = request.getfixturevalue(set_up), tmp_path / "backup.zip"
    site.environment["PATH"] = f"{servers.program('pg_dump').parent}:{os.environ['PATH']}"
    site.serve()
    site.call(add_study, "kept")
    assert site.command("backup", backup).returncode == 0
    assert backup.stat().st_mode & 0o077 == 0
    site.call(add_study, "later")
    (site.home / "files/uploads/kept.txt").unlink()

    restored = site.command("restore", backup)
    assert restored.returncode == 0, restored.stderr
    site.call(add_study, "after")
    assert site.call(study_names) == ["kept", "after"]
    assert (site.home / "files/uploads/kept.txt").read_text() == "kept"
    assert requests.get(site.owner_link).ok

    (replaced,) = (site.home / "backups").iterdir()
    site.command("restore", replaced)
    assert site.call(study_names) == ["kept", "later"]


def test_an_upgrade_backs_up_the_embedded_database_first(installation, tmp_path):
    installation.command("migrate", "contenttypes")
    assert not (installation.home / "backups").exists()
    installation.command("migrate")
    (backup,) = (installation.home / "backups").iterdir()
    copy = sqlite3.connect(zipfile.ZipFile(backup).extract("database.sqlite3", tmp_path))
    assert set(copy.execute("SELECT app FROM django_migrations")) == {("contenttypes",)}

    backup.write_bytes(backup.read_bytes()[:-100])
    assert "not a whole backup" in installation.command("restore", backup).stderr
    assert installation.call(study_names) == []


@pytest.fixture(params=["sqlite", "postgres-15"])
def database(request, tmp_path, settings, monkeypatch, django_db_blocker):
    """A small site of its own in this process. The server is older than pg_dump, as is usual."""
    url = ""
    if request.param == "postgres-15":
        url = servers.postgres(version=15).new_database()
        monkeypatch.setenv("PATH", str(servers.program("pg_dump").parent), prepend=":")
    monkeypatch.setenv("DATABASE_URL", url)
    settings.HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    handler = ConnectionHandler({"default": environment.database(tmp_path)})
    real, connections["default"] = connections["default"], handler["default"]
    with django_db_blocker.unblock():
        MigrationRecorder(connection).record_applied("studies", "0001_initial")
        for table in ("studies_study", "saves"):
            execute(f"CREATE TABLE {table} (number bigint)")
        execute("INSERT INTO studies_study VALUES (0)")
        yield handler
        handler.close_all()
    connections["default"] = real


def execute(statement, *values, using=connection):
    with using.cursor() as cursor:
        cursor.execute(statement, values)
        return {row[0] for row in cursor.fetchall()} if cursor.description else None


def saves():
    return execute("SELECT number FROM saves")


only_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def test_every_save_during_a_restore_is_in_the_site_or_the_undo_copy(database, tmp_path):
    acknowledged, numbers, is_over = [], itertools.count(), threading.Event()

    def keep_saving():
        own = database["default"]
        while not is_over.wait(0.005):
            number = next(numbers)
            try:
                execute("BEGIN IMMEDIATE" if own.vendor == "sqlite" else "BEGIN", using=own)
                # Reading before writing is what can deadlock with a restore.
                execute("SELECT count(*) FROM saves", using=own)
                execute("UPDATE studies_study SET number = number + 1", using=own)
                execute("INSERT INTO saves VALUES (%s)", number, using=own)
                execute("COMMIT", using=own)
                acknowledged.append(number)
            except DatabaseError:
                own.close()
        own.close()

    def wait_for_more_saves():
        enough = len(acknowledged) + 10
        wait_for(lambda: len(acknowledged) > enough, 20, step=0.01)

    backups.back_up(tmp_path / "backup.zip")
    with ThreadPoolExecutor(6) as threads:
        try:
            for _ in range(6):
                threads.submit(keep_saving)
            wait_for_more_saves()
            backups.restore(tmp_path / "backup.zip")
            wait_for_more_saves()
        finally:
            is_over.set()

    in_the_site = saves()
    (undo_copy,) = (tmp_path / "backups").iterdir()
    backups.restore(undo_copy)
    assert in_the_site | saves() == set(acknowledged)
    assert not in_the_site & saves()


def test_ids_are_not_given_out_again_after_a_restore(database, tmp_path):
    rows = MigrationRecorder(connection).migration_qs
    backups.back_up(tmp_path / "backup.zip")
    gone = rows.create(app="corpora", name="0001_initial")
    backups.restore(tmp_path / "backup.zip")
    assert rows.create(app="corpora", name="0001_initial").pk > gone.pk
    assert rows.count() == 2


def test_a_backup_restores_to_an_empty_database(database, tmp_path):
    execute("INSERT INTO saves VALUES (1)")
    backups.back_up(tmp_path / "backup.zip")
    for table in connection.introspection.table_names():
        execute(f"DROP TABLE {table}")
    with pytest.raises(Refusal, match="empty"):
        backups.back_up(tmp_path / "worthless.zip")
    backups.restore(tmp_path / "backup.zip")
    assert saves() == {1}


def test_a_restore_that_cannot_be_undone_or_is_too_new_changes_nothing(database, tmp_path):
    backups.back_up(tmp_path / "older.zip")
    recorder = MigrationRecorder(connection)
    recorder.record_applied("studies", "9999_next")
    backups.back_up(tmp_path / "newer.zip")
    recorder.record_unapplied("studies", "9999_next")
    execute("INSERT INTO saves VALUES (1)")

    with pytest.raises(Refusal, match="newer release"):
        backups.restore(tmp_path / "newer.zip")
    (tmp_path / "backups").write_text("A file, where the undo copy's folder would be")
    with pytest.raises(FileExistsError):
        backups.restore(tmp_path / "older.zip")
    assert saves() == {1}


@only_sqlite
@pytest.mark.parametrize("bytes_left", [10, 5000, -4096])
def test_a_truncated_database_is_set_aside_and_recovered(database, tmp_path, bytes_left):
    execute("INSERT INTO saves VALUES (1)")
    backups.back_up(tmp_path / "backup.zip")
    connection.close()
    file = tmp_path / "lacuna.sqlite3"
    file.write_bytes(damaged := file.read_bytes()[:bytes_left])

    with pytest.raises(Refusal, match="damaged"):
        call_command("backup", tmp_path / "worthless.zip")
    with startup.lock_home("Running"), pytest.raises(Refusal, match="Stop Lacuna"):
        backups.restore(tmp_path / "backup.zip")
    backups.restore(tmp_path / "backup.zip")
    assert saves() == {1}
    (kept,) = tmp_path.glob("backups/damaged-*/lacuna.sqlite3")
    assert kept.read_bytes() == damaged


@only_sqlite
def test_a_nearly_full_disk_can_be_backed_up(database, tmp_path, monkeypatch):
    monkeypatch.setattr(startup, "LEAST_FREE_MB", 10**12)
    call_command("backup", tmp_path / "backup.zip")
    assert zipfile.ZipFile(tmp_path / "backup.zip").namelist() == ["database.sqlite3"]


@only_sqlite
def test_a_killed_backup_leaves_nothing(database, tmp_path):
    # Nobody writes to this pipe, so the backup stops on it halfway.
    (tmp_path / "files").mkdir()
    os.mkfifo(tmp_path / "files/pipe")
    (destination := tmp_path / "elsewhere").mkdir()
    with Installation(tmp_path) as site:
        backup = site.start("backup", str(destination / "backup.zip"))
        wait_for(lambda: list(destination.glob("*/backup.zip")), 60)
        backup.kill()
        assert wait_for(lambda: not list(destination.iterdir()), 10)
