import pytest

from tests.annotation import factories as grading
from tests.corpora import factories
from tests.predictions.factories import run


@pytest.fixture
def pairs(study):
    return factories.ready_set(study)


@pytest.fixture
def graded(pairs, annotator):
    """Each of the set's twelve targets has one judgement."""
    run(pairs, ["casa"])
    assert len(grading.grade(annotator)) == 12
    return pairs
