"""Real workers, databases and brokers, broken in mid-run."""

import os
import signal
import sqlite3
from contextlib import ExitStack, closing
from threading import Thread

import psycopg
import pytest
from pytest import approx

from benchmarks.installation import wait_for
from corpora.models import SentenceSet
from predictions import runs
from studies import jobs, resources
from studies.jobs.queueing import wake
from tests import factories, servers, sites
from tests.corpora.factories import ready_set

pytestmark = pytest.mark.slow

PAIRS = [("poetry", f"Dorme il gatto {n}.", f"Il gatto {n} dorme.") for n in range(80)]
TARGETS = 4 * len(PAIRS)
ENVIRONMENT = {"LACUNA_LEASE_SECONDS": "4", "OMP_NUM_THREADS": "1"}


def prepare(folder):
    study = factories.study()
    ready_set(study, PAIRS)
    # With no tagger, no worker spends its time on suggestions, which nothing here reads.
    study.pipeline = ""
    study.save()
    resources.add(resources.MODEL, folder)


def start(folder):
    """Running text makes many small jobs."""
    candidates_only = {"every_word": False, "context_cosines": False}
    runs.start_run(SentenceSet.objects.get(), folder, context="set", **candidates_only)


def wake_again():
    wake(jobs.Queue.PREDICTIONS, 20)


class Site:
    def __init__(self, installation, model):
        self.installation, self.model = installation, str(model)
        self.run = 0

    def query(self, sql):
        with closing(self.connect()) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else cursor.rowcount

    def start_run(self):
        """Returns as soon as the run exists, which is well before its command has ended."""
        self.run += 1
        Thread(target=self.installation.call, args=[start, self.model]).start()
        wait_for(
            lambda: self.query(f"SELECT 1 FROM predictions_run WHERE id = {self.run}"), step=0.02
        )
        self.its_jobs = f"\"group\" = 'run-{self.run}' AND kind = 'predictions.fill'"

    def stored(self):
        sql = f"SELECT count(*) FROM predictions_prediction WHERE run_id = {self.run}"
        return self.query(sql)[0][0]

    def start_and_reach_the_middle(self):
        self.start_run()
        assert wait_for(self.stored, step=0.01) < TARGETS

    def kill_a_busy_worker(self):
        sql = f"SELECT worker FROM studies_job WHERE {self.its_jobs} AND state = 'running'"
        pid = int(wait_for(lambda: self.query(sql), step=0.002)[0][0].split(":")[1])
        os.kill(pid, signal.SIGKILL)

    def finished_candidates(self):
        sql = f"SELECT id FROM studies_job WHERE {self.its_jobs} AND state != 'done'"
        wait_for(lambda: self.stored() == TARGETS and not self.query(sql), seconds=60)
        return self.query(
            "SELECT target_id, rank, probability FROM predictions_candidate JOIN "
            f"predictions_prediction p ON p.id = prediction_id WHERE run_id = {self.run} "
            "ORDER BY target_id, rank"
        )

    def assert_finishes_with_each_prediction_once(self):
        found = self.finished_candidates()
        assert len({row[:2] for row in found}) == len(found) == 5 * TARGETS
        assert [row[2] for row in found] == approx([row[2] for row in self.undisturbed], abs=1e-5)


class Embedded(Site):
    def connect(self):
        path = self.installation.home / "lacuna.sqlite3"
        return sqlite3.connect(path, timeout=60, isolation_level=None)

    def start(self):
        self.installation.serve()

    def stop_broker(self):
        """The broker is a file that the site's processes share: end them, and lose it."""
        self.installation.stop()
        for path in self.installation.home.glob("broker.sqlite3*"):
            path.unlink()

    start_broker = start


class Team(Site):
    def __init__(self, machines, model, redis):
        super().__init__(machines[0], model)
        self.machines = machines
        self.stop_broker, self.start_broker = redis.stop, redis.start

    def connect(self):
        return psycopg.connect(self.installation.environment["DATABASE_URL"], autocommit=True)

    def start(self):
        for machine in self.machines:
            machine.start("worker", "--queue", "predictions")
        wait_for(lambda: len(self.query("SELECT name FROM studies_worker")) == 2)


@pytest.fixture(scope="module", params=["embedded", "postgres and redis"])
def site(request, tmp_path_factory, tiny_folder):
    with ExitStack() as stack:

        def machine(**urls):
            home = tmp_path_factory.mktemp("home")
            return stack.enter_context(sites.throwaway(home, **ENVIRONMENT, **urls))

        if request.param == "embedded":
            site = Embedded(machine(), tiny_folder)
            sites.copy_migrated_sqlite(site.installation.home)
        else:
            stack.callback((redis := servers.Redis()).stop)
            urls = {"DATABASE_URL": sites.new_migrated_postgres(), "BROKER_URL": redis.url}
            site = Team([machine(**urls), machine(**urls)], tiny_folder, redis)
        site.installation.call(prepare, site.model)
        site.start()
        site.start_run()
        site.undisturbed = site.finished_candidates()
        yield site


def test_tasks_delivered_twice(site):
    site.start_and_reach_the_middle()
    # Both the jobs that are done and those that a worker holds go out again.
    sql = f"UPDATE studies_job SET state = 'waiting' WHERE {site.its_jobs} AND state != 'waiting'"
    assert site.query(sql)
    site.installation.call(wake_again)
    site.assert_finishes_with_each_prediction_once()


def test_the_broker_restarts_and_loses_its_messages(site):
    site.start_and_reach_the_middle()
    site.stop_broker()
    if isinstance(site, Team):
        # Busy workers need no broker, so also start a run whose only message is lost.
        site.assert_finishes_with_each_prediction_once()
        site.start_run()
    site.start_broker()
    site.assert_finishes_with_each_prediction_once()


def test_a_worker_is_killed_in_mid_run(site):
    site.start_and_reach_the_middle()
    if isinstance(site, Team):
        sql = f"SELECT DISTINCT worker FROM studies_job WHERE {site.its_jobs} AND state = 'done'"
        wait_for(lambda: len(site.query(sql)) == 2, seconds=20, step=0.01)
    site.kill_a_busy_worker()
    assert site.stored() < TARGETS
    site.assert_finishes_with_each_prediction_once()
