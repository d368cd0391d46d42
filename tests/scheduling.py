"""Starts the slow tests first, so that no process is left with one while the others have ended."""

import os
from collections import defaultdict
from itertools import cycle

import pytest

# A test that uses one of these starts the product's processes.
SLOW_FIXTURES = {"installation", "migrated_installation", "team_installation"}


def is_slow(test):
    return test.get_closest_marker("slow") or SLOW_FIXTURES.intersection(test.fixturenames)


# After pytest-django's own sorting, which would leave most slow tests to the end.
@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """xdist cuts the list into equal shares. Whoever ends first takes from the end of another's."""
    processes = int(os.getenv("PYTEST_XDIST_WORKER_COUNT", "1"))
    if processes == 1:
        return
    slow_by_file, quick = defaultdict(list), []
    for test in items:
        if is_slow(test):
            slow_by_file[test.path].append(test)
        else:
            quick.append(test)

    shares = [[] for _ in range(processes)]
    # A file's slow tests stay together, since they may share a site.
    for share, slow_tests in zip(cycle(shares), slow_by_file.values()):
        share += slow_tests
    for share in shares:
        room = max(len(items) // processes - len(share), 0)
        share += quick[:room]
        del quick[:room]
    items[:] = [test for share in [*shares, quick] for test in share]
