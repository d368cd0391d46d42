from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from studies import jobs
from studies.models import Study, Worker
from studies.signals import hour_passed
from tests import factories
from tests.workflows.factories import worked_study
from tests.workflows.test_archives import content_of
from workflows.archives import tables


def let_days_pass(study, days):
    Study.objects.filter(pk=study.pk).update(deleted_at=timezone.now() - timedelta(days=days))
    hour_passed.send(Worker)
    jobs.drain()


def test_deletion_takes_the_name_and_can_be_undone_for_thirty_days(study, client_of):
    worked, kept = worked_study(study, 3), worked_study(factories.study(), 3).study
    before, untouched = content_of(study.pk), content_of(kept.pk)
    client, url = client_of(worked.admin), f"/api/studies/{study.pk}/"
    assert "type its name" in client.post(f"{url}delete/", {"name": "yes"}).json()["detail"]
    assert client.post(f"{url}delete/", {"name": study.name}).status_code == 204
    assert client.get(url).status_code == 404
    assert client_of(worked.annotator).post(f"{url}restore/").status_code == 404

    let_days_pass(study, 29)
    assert "will be erased on" in client.get("/").text
    assert client.post(f"{url}restore/").status_code == 200
    assert content_of(study.pk) == before

    file = study.banding.file.name
    let_days_pass(study, 31)
    assert client.post(f"{url}restore/").status_code == 404
    assert not any(table.rows(study.pk).exists() for table in tables.of_a_study())
    assert not default_storage.exists(file)
    assert content_of(kept.pk) == untouched
