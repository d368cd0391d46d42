import signal
import socket
import sqlite3
import sys

import psutil
import pytest
import requests
from django.urls import get_resolver

from benchmarks.installation import Installation, wait_for, workers_of
from studies import jobs
from studies.models import Job
from tests import servers

HEAVY = ("torch", "spacy", "pandas", "scipy", "matplotlib", "tokenizers")


def enqueue_unknown_job():
    jobs.enqueue(Job(kind="unknown", group="probe", queue="general", priority=0))


def all_ended(processes):
    def ended(process):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE

    return wait_for(lambda: all(map(ended, processes)), 20)


def test_the_default_start_is_private_single_and_ends_whole_on_ctrl_c(installation):
    server = installation.serve()
    assert installation.url.startswith("http://127.0.0.1:")
    assert (installation.home / "secret-key").stat().st_mode & 0o077 == 0
    page = requests.get(installation.owner_link)
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert requests.get(f"{installation.url}/static/lacuna.css").ok

    second = installation.command("--port", "0")
    assert second.returncode == 1
    assert "already running" in second.stderr
    assert requests.get(installation.owner_link).ok

    installation.call(enqueue_unknown_job)
    wait_for(lambda: "unknown of probe raised an error" in installation.log.read_text())

    children = psutil.Process(server.pid).children(recursive=True)
    server.send_signal(signal.SIGINT)
    assert server.wait(20) == 0
    assert all_ended(children)


def test_nothing_outlives_a_killed_parent(migrated_installation):
    server = migrated_installation.serve()
    (migrated_installation.home / "general.call").touch()
    wait_for(lambda: workers_of(server))
    children = psutil.Process(server.pid).children(recursive=True)
    server.kill()
    assert all_ended(children)


def test_a_busy_port_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = installation.command("--port", str(taken.getsockname()[1]))
    assert "Address already in use" in refused.stderr
    assert "--port" in refused.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://lab:s3cret@127.0.0.1/lacuna"),
        ("DATABASE_URL", "postgres://lab:s3cret@127.0.0.1:{closed}/lacuna"),
        ("BROKER_URL", "127.0.0.1:6379"),
        ("BROKER_URL", "redis://:s3cret@127.0.0.1:{closed}/0"),
        ("LACUNA_URL", "http://lacuna.test"),
        ("LACUNA_IDLE_SECONDS", "5m"),
    ],
)
def test_a_wrong_setting_stops_the_start_and_names_itself(tmp_path, name, value):
    site = Installation(tmp_path, **{name: value.format(closed=servers.free_port())})
    refused = site.command("web", "--port", "0")
    assert refused.returncode == 1
    assert refused.stderr.startswith("lacuna: ")
    assert name in refused.stderr
    assert "s3cret" not in refused.stderr


def test_a_worker_refuses_a_database_of_another_release(installation):
    assert "lacuna migrate" in installation.command("worker").stderr
    installation.command("migrate", "contenttypes")
    with sqlite3.connect(installation.home / "lacuna.sqlite3") as database:
        database.execute("INSERT INTO django_migrations VALUES (99, 'studies', '9999_next', '')")
    assert "newer release" in installation.command("worker").stderr


def heavy_modules_behind_the_urls():
    assert get_resolver().reverse_dict
    return [name for name in HEAVY if name in sys.modules]


def test_the_web_process_starts_without_the_heavy_libraries(installation):
    assert installation.call(heavy_modules_behind_the_urls) == []


def test_help_lists_our_commands_and_not_djangos(installation):
    listed = installation.command("--help").stdout
    assert all(f"  {name} " in listed for name in ("backup", "predict", "sentences", "synonyms"))
    assert "runserver" not in listed
