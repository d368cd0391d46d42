"""Workers end when they are idle, and start again for whatever needs them."""

import sqlite3
import time
from contextlib import closing

import psutil
import pytest
import requests
from django.db import OperationalError
from django.urls import reverse

from benchmarks import addresses
from benchmarks.installation import wait_for, workers_of
from config import children, listening, waking
from config.supervisor import Supervisor
from studies import child_processes, jobs
from studies.jobs import calls, pulse, running
from studies.models import Job, Resource, User
from tests import factories

# A job that needs no library, as a worker that crashed an hour ago would have left it.
ABANDONED_JOB = """
    INSERT INTO studies_job (kind, arguments, "group", queue, priority, state, attempts, lease,
        worker, done, total, note, error)
    VALUES ('workflows.tidy_up', '{}', 'abandoned', 'general', 5, 'running', 1, 'x',
        'elsewhere:1:', 0, 0, '', '')
"""
ENDS_WITH_ITS_INPUT = "import sys; sys.stdin.read()"


def test_a_real_site_sleeps_and_wakes_for_a_job_that_came_with_no_call(migrated_installation):
    site = migrated_installation
    site.environment |= {"LACUNA_IDLE_SECONDS": "2", "LACUNA_LEASE_SECONDS": "4"}
    server = site.serve()
    path = site.home / "lacuna.sqlite3"
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:

        def is_done(group):
            sql = "SELECT 1 FROM studies_job WHERE \"group\" = ? AND state = 'done'"
            return database.execute(sql, [group]).fetchall()

        wait_for(lambda: is_done("housekeeping"))
        assert workers_of(server).keys() <= {"long"}
        wait_for(lambda: not workers_of(server))

        database.execute(ABANDONED_JOB)
        wait_for(lambda: is_done("abandoned"))

    supervisor = psutil.Process(server.pid)
    wait_for(lambda: len(supervisor.children()) == 1)
    (web,) = supervisor.children()
    wait_for(lambda: len(web.children()) == 1)
    (last,) = wait_for(web.children)
    wait_for(lambda: set(web.children()) - {last})
    with requests.Session() as one_visitor, requests.Session() as another:

        def is_at_full_strength():
            assert one_visitor.get(site.owner_link).ok
            assert another.get(site.owner_link).ok
            return len(web.children()) == 2

        wait_for(is_at_full_strength)
    assert "WARNING" not in site.log.read_text()


@jobs.handler("tests.note")
def note(attempt):
    with attempt.finishing():
        Resource.objects.create(kind="model", name="noted")


def enqueue_note():
    jobs.enqueue(note.job(group="note", study_id=None))


@pytest.fixture
def worker_code(tmp_path, monkeypatch):
    """What each child runs in place of Lacuna."""
    script = tmp_path / "child.py"
    script.write_text(ENDS_WITH_ITS_INPUT)
    monkeypatch.setattr(child_processes, "ROOT", tmp_path)
    start = child_processes.start
    monkeypatch.setattr(
        child_processes, "start", lambda _, *rest, **options: start("child", *rest, **options)
    )
    monkeypatch.setattr(children, "PAUSE_FOR_EACH_CRASH", 0)
    return script


@pytest.fixture
def supervisor(db, settings, tmp_path, worker_code):
    settings.HOME = tmp_path
    with listening.listen("127.0.0.1", 0) as listener:
        supervisor = Supervisor(listener)
        yield supervisor
        supervisor.stop()


def go_round(supervisor):
    supervisor.review_workers()
    for worker in supervisor.workers:
        worker.tend()
    return [worker.queue for worker in supervisor.workers if worker.process]


def test_a_call_wakes_its_worker_at_once_and_no_other(
    supervisor, django_capture_on_commit_callbacks
):
    assert go_round(supervisor) == []
    with django_capture_on_commit_callbacks(execute=True):
        enqueue_note()
    for worker in supervisor.workers:
        worker.tend()
    assert [worker.queue for worker in supervisor.workers if worker.process] == ["general"]


def test_a_worker_stays_while_it_has_a_job_and_for_the_idle_time_after(supervisor):
    general = supervisor.workers[0]
    enqueue_note()
    go_round(supervisor)
    first = general.process
    general.needed_until = time.monotonic()
    go_round(supervisor)
    jobs.drain()
    go_round(supervisor)
    assert general.process is first

    general.needed_until = time.monotonic()
    assert go_round(supervisor) == []
    assert first.poll() is not None


def test_a_job_claimed_as_its_worker_is_ended_runs_once_and_loses_no_attempt(
    supervisor, monkeypatch
):
    general = supervisor.workers[0]
    calls.call_worker("general")
    go_round(supervisor)
    general.needed_until = time.monotonic()
    monkeypatch.setattr(running, "NAME", running.worker_name(general.process.pid))
    enqueue_note()
    cut_short = running.claim(["general"])

    general.sleep_if_idle()
    assert Job.objects.values_list("state", "attempts").get() == ("waiting", 0)
    assert go_round(supervisor) == ["general"]
    running.run(cut_short)
    jobs.drain()
    assert Resource.objects.filter(name="noted").count() == 1


def test_pages_tell_a_sleeping_worker_from_a_missing_one(supervisor, client_of):
    owner = client_of(User.objects.create(username="owner", is_owner=True))
    go_round(supervisor)
    enqueue_note()
    assert not jobs.status("note").no_worker
    page = owner.get(reverse("studies:site")).text
    assert "until there is work: general, long, predictions, reports." in page
    assert "No worker" not in page

    supervisor.stop()
    assert jobs.status("note").no_worker
    assert "No worker is running" in owner.get(reverse("studies:site")).text


def test_a_worker_that_keeps_crashing_is_reported_until_it_is_heard_from(supervisor, worker_code):
    worker_code.write_text("raise SystemExit(1)")
    enqueue_note()
    wait_for(lambda: go_round(supervisor) and jobs.status("note").no_worker, 20, step=0.01)
    pulse.beat(["general"])
    assert not jobs.status("note").no_worker


def test_a_worker_that_hangs_is_reported(supervisor):
    enqueue_note()
    go_round(supervisor)
    supervisor.workers[0].started_at -= children.SECONDS_TO_START
    go_round(supervisor)
    assert jobs.status("note").no_worker


def test_a_dead_child_is_started_again_though_the_database_is_unwritable(worker_code, monkeypatch):
    def unwritable(*_, **__):
        raise OperationalError("attempt to write a readonly database")

    monkeypatch.setattr(pulse, "release", unwritable)
    child = children.Child(["web"])
    child.tend()
    first = child.process
    first.kill()
    first.wait()
    wait_for(lambda: child.tend() or child.process not in (None, first), 20, step=0.01)
    child.stop()


def test_a_page_wakes_the_worker_that_its_next_step_needs(study, admin, client_of):
    page = reverse("predictions:try", args=[study.pk])
    calls.take_call("predictions")
    client_of(factories.member(factories.study(), "admin")).get(page)
    assert not calls.take_call("predictions")
    client_of(admin).get(page)
    assert calls.take_call("predictions")


def test_every_page_that_wakes_a_worker_exists():
    assert waking.NEXT_STEP_NEEDS.keys() <= {name for name, _ in addresses.routes()}
