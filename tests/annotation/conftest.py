import pytest


@pytest.fixture
def study(study):
    """With a fixed seed, so that samples and shuffles are the same each time."""
    study.seed = 1
    study.save()
    return study
