import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import psutil
import pytest

from benchmarks import annotators, synthetic
from benchmarks.installation import wait_for


def set_up_grading():
    made = synthetic.build(2000, annotators=6)
    return made["study"], annotators.sign_in(made["annotators"])


def grade_until_the_server_dies(annotator):
    with suppress(OSError, HTTPException):
        annotator.work(60)


@pytest.mark.slow
@pytest.mark.parametrize("set_up", ["migrated_installation", "team_installation"])
def test_killing_the_web_server_loses_no_acknowledged_judgement(request, set_up):
    site = request.getfixturevalue(set_up)
    children = psutil.Process(site.serve().pid).children()
    (web,) = (child for child in children if "web" in child.cmdline())
    study, sessions = site.call(set_up_grading)
    team = [annotators.Annotator(site.url, study, session) for session in sessions]
    with ThreadPoolExecutor(len(team)) as threads:
        threads.map(grade_until_the_server_dies, team)
        wait_for(lambda: sum(len(each.acknowledged) for each in team) > 100, step=0.01)
        os.killpg(web.pid, signal.SIGKILL)
        # One that was between two requests goes on with the restarted server.
        site.stop()

    found = site.call(annotators.stored)
    assert [each.lost(found) for each in team] == [0] * len(team)
    assert found["surplus"] == 0
    assert not any(each.errors for each in team)
