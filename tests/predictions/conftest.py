import pytest

from studies import resources
from tests.corpora.factories import ready_set
from tests.predictions import factories


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return factories.tiny_model(tmp_path_factory.mktemp("bert"))


@pytest.fixture
def tiny(db, tiny_folder):
    """The name of a tiny model on the site's list."""
    return resources.add(resources.MODEL, str(tiny_folder), "Tiny BERT").name


@pytest.fixture
def sentences(study):
    return ready_set(study)
