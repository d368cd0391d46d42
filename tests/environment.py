"""Loaded before Django's settings, to keep the tests quick, and away from any real data."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

import platformdirs

from benchmarks.notices import announce
from tests import servers

if "--postgres" in sys.argv:
    # Inherited by the processes that share the tests.
    os.environ["TEST_ON_POSTGRES"] = "1"
home = tempfile.mkdtemp(prefix="lacuna-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
# Pipelines are kept from run to run. A kept wordnet would change suggestions, so none is.
downloads = Path(home, "downloads")
downloads.mkdir()
pipelines = platformdirs.user_cache_path("lacuna-tests") / "spacy"
if not pipelines.exists():
    announce(
        f"The tests will fetch spaCy pipelines from conda-forge into {pipelines}, and language "
        "models into the Hugging Face cache. Anything else is named before it is installed."
    )
    pipelines.mkdir(parents=True, exist_ok=True)
(downloads / "spacy").symlink_to(pipelines)
os.environ.update(
    LACUNA_HOME=home,
    LACUNA_DOWNLOADS=str(downloads),
    LACUNA_URL="",
    BROKER_URL="",
    LACUNA_DOWNLOAD_WORDNETS="0",
    DATABASE_URL=servers.postgres().new_database() if os.getenv("TEST_ON_POSTGRES") else "",
    # Playwright's event loop makes Django take test code for asynchronous.
    DJANGO_ALLOW_ASYNC_UNSAFE="1",
)

# The tests start Python hundreds of times, and each would compile the product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# torch, NumPy and gpboost would each take every core, in every one of the tests' processes.
if processes := os.getenv("PYTEST_XDIST_WORKER_COUNT"):
    cores_each = (os.cpu_count() or 1) // int(processes)
    os.environ.setdefault("OMP_NUM_THREADS", str(max(cores_each, 1)))


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Run on PostgreSQL, not SQLite.")
