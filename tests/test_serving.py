import pytest

from benchmarks.installation import wait_for
from studies import jobs
from studies.models import Job


def enqueue_unknown_job():
    jobs.enqueue(Job(kind="unknown", group="probe", queue="general", priority=0))


def probe_state():
    return jobs.status("probe").state


@pytest.mark.parametrize("set_up", ["installation", "team_installation"])
def test_a_real_worker_takes_a_job_through_the_broker(request, set_up):
    site = request.getfixturevalue(set_up)
    site.serve()
    site.call(enqueue_unknown_job)
    assert wait_for(lambda: site.call(probe_state) == "failed", 30)
