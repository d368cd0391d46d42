from pathlib import Path

from corpora import importing
from studies import jobs
from tests.corpora import factories

PAPER = Path(__file__).parents[2] / "workflows/starter/pairs.csv"


def test_a_file_becomes_a_ready_set(study):
    sentence_set = importing.import_file(study, "Paper", "pairs.csv", PAPER.read_bytes())
    assert not sentence_set.is_ready
    jobs.drain()
    sentence_set.refresh_from_db()
    assert sentence_set.is_ready, jobs.status(sentence_set.work)
    assert sentence_set.pair_count == 18
    assert factories.ready_set(study).target_count == 12
