import os
import subprocess
import sys

import psutil
import pytest

from benchmarks.installation import wait_for
from studies.child_processes import ROOT
from studies.second_process import SecondProcess

PARENT_THAT_IS_KILLED = """
import os, time
from studies.second_process import SecondProcess
process = SecondProcess()
pid = process.submit(os.getpid).result()
process.submit(time.sleep, 600)
print(pid, flush=True)
time.sleep(600)
"""


def test_it_yields_to_others_and_ends_when_it_has_no_more_work():
    process = SecondProcess(niceness=19, idle_seconds=1)
    pid, niceness = process.submit(os.getpid), process.submit(os.nice, 0)
    assert pid.result() != os.getpid()
    assert niceness.result() == 19
    wait_for(lambda: process.exit_status == 0, 20)
    assert not psutil.pid_exists(pid.result())


def test_an_error_fails_its_future_and_the_later_ones():
    process = SecondProcess()
    for future in [process.submit(int, "x"), process.submit(os.getpid)]:
        with pytest.raises(RuntimeError, match="ended with the status 1"):
            future.result()


def test_it_ends_in_mid_work_when_its_parent_is_killed():
    command = [sys.executable, "-c", PARENT_THAT_IS_KILLED]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as parent:
        orphan = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    wait_for(lambda: not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE, 20)
