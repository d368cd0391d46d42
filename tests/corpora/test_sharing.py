"""A large import's tagging, shared with a real second process."""

import signal
from concurrent.futures import wait

import psutil
import pytest

from benchmarks.bench_import import PAPER, pairs_file
from benchmarks.installation import wait_for
from corpora import loading
from corpora.imports import commit
from corpora.nlp import sharing, tagging
from studies import jobs
from studies.jobs import running
from tests import factories

PAIRS = 300


@pytest.fixture
def small_scale(monkeypatch):
    """Three parts of two chunks are a large import."""
    monkeypatch.setattr(commit, "PART", 100)
    monkeypatch.setattr(sharing, "SENTENCES_WORTH_A_PROCESS", 400)
    monkeypatch.setattr(sharing, "NICENESS", 0)
    monkeypatch.setattr(sharing, "has_second_core", lambda: True)
    yield
    sharing.tagger.stop()


def start_import(pairs=PAIRS):
    return commit.import_file(factories.study(), "Pairs", "pairs.csv", pairs_file(PAPER, pairs))


def store_one_part():
    running.run(running.claim([jobs.Queue.GENERAL]))


def finished(sentence_set):
    jobs.drain([jobs.Queue.GENERAL])
    sentence_set.refresh_from_db()
    assert sentence_set.is_ready
    return loading.load(list(sentence_set.items.order_by("position"))), sentence_set.tagger


def second_process():
    return psutil.Process(sharing.tagger.process.pid)


def test_the_results_are_the_same_however_the_second_process_fares(db, small_scale, monkeypatch):
    with monkeypatch.context() as one_core:
        one_core.setattr(sharing, "has_second_core", lambda: False)
        alone = start_import()
        store_one_part()
        assert not sharing.tagger.process
        expected = finished(alone)

    shared = start_import()
    store_one_part()
    process = second_process()
    answers = wait(sharing.tagger.asked.values()).done
    assert not any(answer.exception() for answer in answers)
    with monkeypatch.context() as untaggable:
        # The second part is tagged already, so the worker gets by with no tagger.
        untaggable.setattr(tagging, "analyse", None)
        store_one_part()
    assert finished(shared) == expected
    wait_for(lambda: not process.is_running(), 20)

    for mishap in (signal.SIGSTOP, signal.SIGKILL):
        troubled = start_import()
        store_one_part()
        process = second_process()
        process.send_signal(mishap)
        assert finished(troubled) == expected
        wait_for(lambda process=process: not process.is_running(), 20)


def test_a_small_import_starts_no_process(db, small_scale):
    start_import(pairs=150)
    store_one_part()
    assert not sharing.tagger.process
