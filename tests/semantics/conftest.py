import pytest


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path):
    settings.WORDNETS = tmp_path / "wordnets"
    settings.MEDIA_ROOT = tmp_path / "files"
