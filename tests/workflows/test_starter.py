from annotation.models import Judgement
from studies import accounts, jobs
from studies.models import Job
from tests.studies.test_accounts import sign_up
from workflows import starter


def test_the_owner_finds_the_papers_pairs_with_credit_two_runs_and_no_judgements(db):
    study = starter.create()
    jobs.drain([jobs.Queue.GENERAL])
    client, _ = sign_up(accounts.owner_link(), "owner")
    page = client.get(f"/studies/{study.pk}/").text
    assert all(text in page for text in ("18 pairs", "Delmonte", "UmBERTo", "XLM-R"))
    assert Job.objects.filter(queue=jobs.Queue.PREDICTIONS, state="waiting").count() == 2
    assert not Judgement.objects.exists()
