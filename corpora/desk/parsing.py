"""The parser's trees, made in a worker for the sentences that the desk is about to show."""

from collections.abc import Sequence
from dataclasses import astuple

from django.conf import settings

from corpora import bulk
from corpora.models import Parse, Sentence, SentenceSet
from corpora.nlp import pipelines
from corpora.reordering import tokens
from studies import jobs, resources

PART = 100


def work(sentence_set: SentenceSet) -> str:
    return f"parsing-{sentence_set.pk}"


def request(sentence_set: SentenceSet, sentence_ids: Sequence[int]) -> jobs.Status:
    """Adds nothing while earlier work is under way or has failed. Callers ask until it is done."""
    group = work(sentence_set)
    if jobs.status(group).is_done:
        parts = [
            parse.job(
                group=group,
                study_id=sentence_set.study_id,
                total=len(part),
                priority=jobs.Priority.SOMEONE_WAITS,
                set_id=sentence_set.pk,
                sentence_ids=part,
            )
            for part in bulk.batches(sentence_ids, PART)
        ]
        jobs.enqueue(*parts)
    return jobs.status(group)


@jobs.handler("corpora.parse")
def parse(attempt: jobs.Attempt, set_id: int, sentence_ids: list[int]) -> None:
    study = SentenceSet.objects.get(pk=set_id).study
    name = resources.choose(resources.PIPELINE, study.language, study.pipeline).name
    nlp = pipelines.load(name, settings.DOWNLOADS, parser=True)
    parser = f"spaCy {pipelines.describe(nlp)}"
    parses = []
    for sentence in Sentence.objects.filter(pk__in=sentence_ids, parse=None):
        tree = tokens.parse(sentence.text, nlp) if nlp.has_pipe("parser") else []
        parses.append(Parse(sentence=sentence, tokens=list(map(astuple, tree)), parser=parser))
    with attempt.finishing():
        Parse.objects.bulk_create(parses, ignore_conflicts=True)
