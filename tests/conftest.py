import gc
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import hypothesis
import pytest
from django.contrib.auth.management import create_permissions
from django.db import connection
from django.db.models.signals import post_migrate
from rest_framework.test import APIClient

from benchmarks.browser import chromium
from tests import factories, servers, sites

MEMORY_DISK = Path("/dev/shm")

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")

# Django would make its permissions, which Lacuna does not use, after each test that commits.
post_migrate.disconnect(
    create_permissions, dispatch_uid="django.contrib.auth.management.create_permissions"
)


def pytest_collection_finish():
    """Every library is imported by now. The garbage collector need not search them again."""
    gc.freeze()
    # By default it would run after every 700 new objects.
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings):
    """SQLite waits for the disk at each commit, so the tests' database goes in memory if it can."""
    has_room = MEMORY_DISK.is_dir() and shutil.disk_usage(MEMORY_DISK).free > 2**30
    with TemporaryDirectory(dir=MEMORY_DISK if has_room else None) as folder:
        if connection.vendor == "sqlite":
            connection.settings_dict["TEST"]["NAME"] = f"{folder}/test.sqlite3"
        yield


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def study(db):
    return factories.study()


@pytest.fixture
def admin(study):
    return factories.member(study, "admin")


@pytest.fixture
def annotator(study):
    return factories.member(study, "annotator")


@pytest.fixture
def researcher(study):
    return factories.member(study, "researcher")


@pytest.fixture
def client_of():
    """A signed-in client for a member or a user. Posts JSON unless told `format="multipart"`."""

    def sign_in(person):
        client = APIClient()
        client.force_login(getattr(person, "user", person))
        return client

    return sign_in


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Opens a page with its own cookies. A script error or a blocked resource fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        options.setdefault("viewport", {"width": 1366, "height": 768})
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page_of(live_server, new_page, client_of):
    """A page signed in to the test database's site. Its jobs run when the test calls `drain()`."""

    def open_page(person, **options):
        page = new_page(base_url=live_server.url, **options)
        session = client_of(person).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        return page

    return open_page


@pytest.fixture
def installation(tmp_path):
    """The product in its own processes, on SQLite with the embedded broker."""
    with sites.throwaway(tmp_path / "home") as installation:
        yield installation


@pytest.fixture
def migrated_installation(installation):
    """For a test that is not about the first start."""
    sites.copy_migrated_sqlite(installation.home)
    return installation


@pytest.fixture
def redis():
    server = servers.Redis()
    yield server
    server.stop()


@pytest.fixture
def team_installation(tmp_path, redis):
    """The product in its own processes, on a migrated PostgreSQL database and Redis."""
    urls = {"DATABASE_URL": sites.new_migrated_postgres(), "BROKER_URL": redis.url}
    with sites.throwaway(tmp_path / "team", **urls) as installation:
        yield installation
