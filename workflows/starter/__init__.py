"""The study that a new site opens with: the paper's 18 pairs, and no judgements."""

from pathlib import Path

from django.db import transaction

from corpora.imports import commit
from studies import members
from studies.models import Study
from workflows.starter import downloads

PAIRS = Path(__file__).with_name("pairs.csv")
CREDIT = (
    "Sentences from Rodolfo Delmonte and Nicolò Busetto, “Measuring Similarity by Linguistic "
    "Features rather than Frequency”. The newswire ones are from the Venice Italian Treebank."
)


@transaction.atomic
def create() -> Study:
    study = members.create_study(None, "Starter study", "it")
    study.is_starter = True
    study.save(update_fields=["is_starter"])
    pairs = commit.import_file(study, "The paper’s pairs", PAIRS.name, PAIRS.read_bytes(), CREDIT)
    downloads.request(pairs)
    return study
