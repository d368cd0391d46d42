"""Small graded studies, and their reports."""

import csv
import io

import pandas as pd

from annotation.models import Judgement
from annotation.resolution import ScoreSource
from benchmarks import synthetic
from predictions.models import Candidate, Run
from reports import snapshot
from reports.analysis import tidy
from reports.analysis.dictionary import Part
from reports.presentation import document
from reports.selection import Selection
from reports.terms import Filters
from studies import jobs
from studies.models import Membership, Study
from tests.predictions.factories import run as another_run


def synthetic_run(targets=120, graded=1.0, **options):
    """The run and its researcher."""
    ids = synthetic.build(targets, graded=graded, **options)
    return Run.objects.get(pk=ids["run"]), Membership.objects.get(user=ids["lead"])


def judge(run, member, step=3, **where):
    """Judges the run's candidate words, past the queue. `step` may be a dict by word."""
    words = Candidate.objects.filter(prediction__run=run, kind="word").filter(
        **{f"prediction__target__{name}": value for name, value in where.items()}
    )
    Study.touch(member.study_id)
    Judgement.objects.bulk_create(
        (
            Judgement(
                target_id=target,
                word=word,
                member=member,
                step=step.get(word, 1) if isinstance(step, dict) else step,
            )
            for target, word in words.values_list("prediction__target", "word")
        ),
        ignore_conflicts=True,
    )


def rival_of(run, **settings):
    """Another run, which hits half of the words and otherwise has fragments: nothing to grade."""

    def candidates(target):
        return ["##ora", target.word] if target.word < "m" else ["##ora"]

    return another_run(run.sentence_set, candidates, **settings)


def report(*runs, source=ScoreSource.ANNOTATORS, **filters):
    return snapshot.read(Selection(list(runs), source, Filters(**filters)), list(Part))


def findings(of):
    [section] = document.compose(of, [document.FINDINGS]).sections
    paragraphs = (block for block in section.blocks if block.kind == "paragraph")
    return " ".join(f"{each.lead} {each.text}" for each in paragraphs)


def table(of, name):
    """A table as it is downloaded."""
    header, rows = tidy.sheet(of, name)
    return pd.DataFrame(list(rows), columns=header)


def fetch(client, url, **query):
    """Asks the API, lets the worker build the answer, and asks again."""
    response = client.get(url, query)
    if response.status_code == 202:
        jobs.drain([jobs.Queue.REPORTS])
        response = client.get(response["Location"])
    return response


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
