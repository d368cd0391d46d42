import pytest


@pytest.fixture(autouse=True)
def own_cache(settings, tmp_path):
    settings.HOME = tmp_path
