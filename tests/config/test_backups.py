import os
import sqlite3
import zipfile

import pytest
import requests
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from studies import members
from studies.models import Study
from tests import servers


def add_study(name):
    members.create_study(None, name, "it")
    default_storage.save(f"uploads/{name}.txt", ContentFile(name))


def study_names():
    return list(Study.objects.order_by("pk").values_list("name", flat=True))


@pytest.mark.parametrize("set_up", ["installation", "team_installation"])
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
