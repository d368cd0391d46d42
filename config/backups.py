"""Copies of the whole site, its database and its files, made and restored while it runs."""

import logging
import os
import shutil
import sqlite3
import subprocess
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connection
from django.utils import timezone

from studies.errors import Refusal

log = logging.getLogger("lacuna.backups")

DUMPS = {"sqlite": "database.sqlite3", "postgresql": "database.sql"}


def _copy_sqlite(source: Path, destination: Path) -> None:
    with (
        closing(sqlite3.connect(source, timeout=60)) as reader,
        closing(sqlite3.connect(destination, timeout=60)) as writer,
    ):
        reader.backup(writer)


def _postgres(program: str, *arguments: str) -> None:
    if not shutil.which(program):
        raise Refusal(f"This needs {program}. Install PostgreSQL's client programs.")
    (_, *address), secrets = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, arguments
    )
    finished = subprocess.run(
        [program, *address], env=os.environ | (secrets or {}), capture_output=True, text=True
    )
    if finished.returncode:
        raise Refusal(f"{program} failed: {finished.stderr.strip()}")


def back_up(destination: Path, *, with_files: bool = True) -> None:
    if destination.exists():
        raise Refusal(f"{destination} exists. Name a new file.")
    if not destination.parent.is_dir():
        raise Refusal(f"There is no folder {destination.parent}.")
    # Beside the destination, so that only a whole backup ever has its name.
    with TemporaryDirectory(dir=destination.parent) as folder:
        dump, packed = Path(folder, DUMPS[connection.vendor]), Path(folder, "backup.zip")
        if connection.vendor == "sqlite":
            _copy_sqlite(Path(connection.settings_dict["NAME"]), dump)
        else:
            _postgres("pg_dump", "--no-owner", "--no-privileges", f"--file={dump}")
        packed.touch(mode=0o600)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(dump, dump.name)
            for path in sorted(settings.MEDIA_ROOT.rglob("*")) if with_files else []:
                # A running site drops outdated downloads at any moment.
                with suppress(FileNotFoundError):
                    archive.write(path, "files" / path.relative_to(settings.MEDIA_ROOT))
        packed.rename(destination)


def back_up_before(event: str) -> Path:
    folder = settings.HOME / "backups"
    folder.mkdir(exist_ok=True)
    path = folder / f"before-{event}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    back_up(path, with_files=False)
    log.info("The database as it was before this %s is kept in %s", event, path)
    return path


def restore(source: Path) -> None:
    """Replaces the database in one transaction, having first backed it up."""
    with TemporaryDirectory(dir=settings.HOME) as folder:
        try:
            with zipfile.ZipFile(source) as archive:
                archive.extractall(folder)
        except (FileNotFoundError, IsADirectoryError, zipfile.BadZipFile, zlib.error) as error:
            raise Refusal(f"{source} is not a whole backup: {error}") from error
        dump = Path(folder, DUMPS[connection.vendor])
        if not dump.exists():
            raise Refusal(
                f"{source} is not a backup of a {connection.display_name} site. To change "
                "database, export each study's archive and import it."
            )
        if tables := connection.introspection.table_names():
            back_up_before("restore")
        if Path(folder, "files").exists():
            shutil.copytree(Path(folder, "files"), settings.MEDIA_ROOT, dirs_exist_ok=True)
        if connection.vendor == "sqlite":
            _copy_sqlite(dump, Path(connection.settings_dict["NAME"]))
        else:
            names = ", ".join(map(connection.ops.quote_name, tables))
            clearing = [f"--command=DROP TABLE {names} CASCADE"] if tables else []
            _postgres("psql", "-X1", "--set=ON_ERROR_STOP=1", *clearing, f"--file={dump}")
    connection.close()
