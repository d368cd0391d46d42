"""What the tests install is announced first, through pytest's capture and its processes."""

import subprocess
import sys

from studies.child_processes import ROOT

# A machine with no Chromium and no packages. Its apt-get and its conda-forge install nothing.
TEST_THAT_INSTALLS = """
import os
import rattler
from benchmarks import browser
from tests import servers

def test_installing(tmp_path, monkeypatch):
    async def pretend(*_, **__):
        (tmp_path / "servers").mkdir(exist_ok=True)

    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(rattler, "solve", pretend)
    monkeypatch.setattr(rattler, "install", pretend)
    browser.executable(str(tmp_path / "no-chromium"))
    servers.installed(["caddy"], tmp_path / "servers")
"""


def test_a_person_is_told_before_the_tests_install_anything(tmp_path):
    (tmp_path / "test_installing.py").write_text(TEST_THAT_INSTALLS)
    (tmp_path / "apt-get").write_text('#!/bin/sh\necho "pretend apt-get $1"\n')
    (tmp_path / "apt-get").chmod(0o755)
    environment = {
        "PATH": str(tmp_path),
        "PYTHONPATH": str(ROOT),
        "HOME": str(tmp_path),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    options = ["-q", "-p", "xdist.plugin", "-p", "tests.environment", "-n", "1"]
    finished = subprocess.run(
        [sys.executable, "-m", "pytest", *options],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert "1 passed" in finished.stdout, finished.stdout
    in_order = [
        "will fetch spaCy pipelines from conda-forge",
        "Installing the system package “chromium”",
        "pretend apt-get update",
        "pretend apt-get install",
        "Fetching caddy from conda-forge",
    ]
    assert sorted(in_order, key=finished.stderr.index) == in_order
