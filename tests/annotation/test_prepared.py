import pytest

from annotation.queue import prepared
from studies.models import Study


def test_a_query_that_loses_an_argument_is_refused(study):
    def this_study(study_id):
        return Study.objects.filter(pk=study_id).values_list("pk")

    def next_study(study_id):
        return this_study(study_id + 1)

    assert prepared.column(this_study, study.pk) == [study.pk]
    with pytest.raises(ValueError, match="next_study"):
        prepared.column(next_study, study.pk - 1)
