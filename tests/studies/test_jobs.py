from datetime import timedelta

import pytest
from django.utils import timezone

from studies import jobs
from studies.errors import Refusal
from studies.jobs import pulse, running, turns
from studies.models import Job, Resource, Worker
from tests import factories

pytestmark = pytest.mark.django_db


@jobs.handler("tests.store")
def store(attempt, name):
    with attempt.finishing():
        Resource.objects.create(kind="model", name=name)


@jobs.handler("tests.fail")
def fail(attempt, refuse):
    raise Refusal("No such model.") if refuse else KeyError("oops")


def storing(name, **options):
    return store.job(group="group", study_id=None, total=10, name=name, **options)


def stored():
    return list(Resource.objects.order_by("pk").values_list("name", flat=True))


def test_urgent_jobs_go_first_and_the_rest_in_order():
    jobs.enqueue(storing("a"), storing("b"), storing("c", priority=jobs.Priority.SOMEONE_WAITS))
    jobs.drain()
    assert stored() == ["c", "a", "b"]
    assert jobs.status("group") == jobs.Status("group", "done", done=30, total=30)


def test_a_worker_taken_for_dead_cannot_write_after_its_successor():
    jobs.enqueue(storing("a"))
    slow = running.claim(jobs.Queue)
    pulse.sweep()
    successor = running.claim(jobs.Queue)
    running.run(slow)
    assert stored() == []
    running.run(successor)
    assert stored() == ["a"]


def test_a_live_worker_keeps_its_job_and_a_silent_one_loses_it():
    jobs.enqueue(storing("a"))
    running.claim(jobs.Queue)
    Worker.objects.create(name=running.NAME, queues=["general"], seen_at=timezone.now())
    pulse.sweep()
    assert Job.objects.get().state == "running"
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=5))
    pulse.sweep()
    assert Job.objects.get().state == "waiting"


def test_a_job_that_keeps_killing_workers_fails_with_the_cause():
    jobs.enqueue(storing("a"))
    while running.claim(jobs.Queue):
        pulse.sweep()
    assert Job.objects.get().attempts == 3
    assert "worker stopped" in jobs.status("group").error


def test_stopping_the_site_costs_no_attempt():
    jobs.enqueue(storing("a"))
    for _ in range(5):
        running.claim(jobs.Queue)
        pulse.release(None, crashed=False)
    jobs.drain()
    assert stored() == ["a"]


@pytest.mark.parametrize(
    ("refuse", "attempts", "cause"), [(True, 1, "No such model."), (False, 3, "KeyError")]
)
def test_a_failure_stops_its_group_and_keeps_the_cause(refuse, attempts, cause):
    jobs.enqueue(fail.job(group="group", study_id=None, refuse=refuse), storing("a"))
    jobs.drain()
    assert Job.objects.get(kind="tests.fail").attempts == attempts
    assert jobs.status("group").state == "failed"
    assert cause in jobs.status("group").error
    assert stored() == []


def test_cancelling_stops_a_running_job_and_resuming_finishes_the_rest():
    jobs.enqueue(storing("a"), storing("b"), storing("c"))
    running.run(running.claim(jobs.Queue))
    interrupted = running.claim(jobs.Queue)
    jobs.cancel("group")
    running.run(interrupted)
    assert (jobs.status("group").state, stored()) == ("cancelled", ["a"])
    jobs.retry("group")
    jobs.drain()
    assert stored() == ["a", "b", "c"]


def test_waiting_work_says_when_no_worker_serves_its_queue():
    jobs.enqueue(storing("a"))
    pulse.beat(["predictions"])
    assert jobs.status("group").no_worker
    pulse.beat(["general"])
    assert not jobs.status("group").no_worker


def work_of(study, *names, queue=jobs.Queue.GENERAL, **options):
    work = [store.job(group=names[0], study_id=study.pk, name=name, **options) for name in names]
    for job in work:
        job.queue = queue
    jobs.enqueue(*work)


@pytest.mark.parametrize("queue", jobs.Queue)
def test_studies_take_turns_whatever_the_urgency_of_the_others_work(queue, monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", {})
    urgent = jobs.Priority.SOMEONE_WAITS
    work_of(factories.study(), "a1", "a2", "a3", "a4", queue=queue, priority=urgent)
    running.run(running.claim([queue]))
    work_of(factories.study(), "b1", "b2", queue=queue)
    jobs.drain([queue])
    assert stored() == ["a1", "b1", "a2", "b2", "a3", "a4"]


def test_a_turn_with_a_model_lasts_until_time_is_up_or_someone_waits():
    queue, turn = jobs.Queue.PREDICTIONS, turns.StudyTurn()

    def run_next():
        running.run(running.claim([queue], turn))

    work_of(factories.study(), "a1", "a2", "a3", queue=queue)
    work_of(factories.study(), "b1", "b2", queue=queue)
    run_next()
    run_next()
    turn.ends_at = 0
    run_next()
    work_of(factories.study(), "c1", queue=queue, priority=jobs.Priority.SOMEONE_WAITS)
    run_next()
    assert stored() == ["a1", "a2", "b1", "c1"]
