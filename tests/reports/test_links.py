"""Every link of a report leads to the words that give its number."""

import numpy as np
import pandas as pd
import pytest
from django.http import QueryDict

from annotation.resolution import ScoreSource
from corpora.designs import SINGLE
from reports import word_store
from reports.presentation.document import compose
from reports.requesting import checked
from reports.span_listing import listing
from reports.word_queries import NUMBERS, WordsSerializer
from tests.annotation.factories import pairs
from tests.corpora.factories import ready_set
from tests.predictions.factories import run as another_run
from tests.reports.designed import graded_run, with_units
from tests.reports.factories import judge, report, rival_of, synthetic_run
from tests.reports.test_statistics import SCIPY


def points(words, unit):
    """Each point's score, and its other value."""
    if unit == "candidate":
        candidates = [each for word in words for each in word["candidates"]]
        return [(each["value"], each["point"]) for each in candidates if each["point"] is not None]
    if unit == "target":
        return [(word["score"], word["value"]) for word in words]
    sentences = pd.DataFrame(words).groupby("sentence")[["score", "value"]]
    return (sentences.mean() if unit == "weighted" else sentences.sum()).round(9).to_numpy()


def recomputed(words, asked, cell):
    kind, unit = asked["number"], asked.get("unit", "target")
    values, others = ([word[name] for word in words] for name in ("value", "other_value"))
    bands = [word["band"] for word in words]
    if kind == "count":
        return len(points(words, unit)) if words else 0
    if kind in SCIPY and "against" in asked:
        return SCIPY[kind](values, others).statistic
    if kind in SCIPY:
        return SCIPY[kind](*np.array(points(words, unit), float).T).statistic
    if kind == "masked_ratio":
        # Tokens are no targets, so only the cell can say how many there are.
        return len(words) / int(cell.aside.split("/")[1])
    if kind == "frequency_ratio":
        outside = bands.count("very_low") + bands.count("rare")
        return (bands.count("low") + 2 * outside) / bands.count("high")
    if kind == "coefficient":
        return coefficient(pd.DataFrame(words))
    return {
        "sum": lambda: sum(values),
        "mean": lambda: np.mean(values),
        "difference": lambda: np.mean(values) - np.mean(others),
        "accuracy": lambda: 100 * np.mean(np.greater(values, others)),
        "ratio": lambda: sum(values) / sum(others),
    }[kind]()


def coefficient(words):
    """Frequency's alone and beside pieces, and that of pieces: the cell is one of them."""
    fixed = pd.get_dummies(words[["variant", "domain"]]).assign(constant=1).astype(float)
    alone, both = (
        np.linalg.lstsq(np.column_stack([words[terms], fixed]), words.score)[0]
        for terms in (["value"], ["value", "pieces"])
    )
    return [alone[0], both[0], both[1]]


def follow_every_link(made, folder):
    """Returns the kinds of number that were checked."""
    word_store.write(made, path := folder / "words.sqlite3")
    kinds, listed = set(), {}
    document = compose(made)
    for block in (block for section in document.sections for block in section.blocks):
        if block.kind == "figure":
            assert len(listing(path, checked(WordsSerializer, QueryDict(block.words)))), block.name
    for table in document.tables:
        for cell in {cell for row in table.rows + table.totals for cell in row if cell.words}:
            asked = checked(WordsSerializer, QueryDict(cell.words))
            selection = cell.words.partition("number=")[0]
            if selection not in listed:
                found = listing(path, asked)
                listed[selection] = words = found[0:10_000]
                assert len(words) == len(found)
                check = check_spans if "level" in asked else check_words
                check(words, found)
            shown = cell.text.replace("−", "-").replace(",", "")
            rounding = 0.5001 * 10 ** -len(shown.partition(".")[2])
            errors = np.abs(np.array(recomputed(listed[selection], asked, cell)) - float(shown))
            assert errors.min() <= rounding, (table.title, cell)
            kinds.add(asked["number"])
    return kinds


def check_spans(spans, found):
    assert all(span["before"] + span["word"] + span["after"] == span["text"] for span in spans)
    for span in spans if found.is_compared else []:
        baseline = span["baseline"]
        assert (baseline["item"], baseline["region"]) == (span["item"], span["region"])
        assert baseline["surprisal"] == pytest.approx(span["other_surprisal"], abs=0.001)


def check_words(words, found):
    """The page's summary is of the words listed, and their candidates are of the run shown."""
    for word in words:
        values = [each["value"] for each in word["candidates"] if each["value"] is not None]
        assert word["score"] in (None, max(values, default=None))
    if values := [word["value"] for word in words if word["value"] is not None]:
        assert found.summary["mean"] == pytest.approx(np.mean(values))
    if found.is_of_candidates and words:
        assert found.summary["candidates"] == len(points(words, "candidate"))


def test_the_papers_design_with_other_runs(db, tmp_path):
    run, _ = synthetic_run(100)
    rival_of(run, model="other", mode="whole_words")
    assert follow_every_link(report(with_units(run)), tmp_path) == set(NUMBERS)


@pytest.mark.parametrize(
    ("source", "filters"),
    [
        (ScoreSource.SUGGESTIONS, {"domain": "poetry"}),
        (ScoreSource.ANNOTATORS, {"variant": "canonical", "band": "high"}),
    ],
)
def test_filters_and_an_unfinished_study(db, tmp_path, source, filters):
    run, _ = synthetic_run(120, graded=0.6)
    kinds = follow_every_link(report(run, source=source, **filters), tmp_path)
    assert kinds >= {"count", "mean", "sum", "pearson"}


def test_sets_of_three_designs_pooled(study, annotator, tmp_path):
    runs = [graded_run(study, count=5), graded_run(study, SINGLE, 3, "Lone")]
    runs.append(another_run(ready_set(study, pairs(3)), ["casa"]))
    judge(runs[-1], annotator)
    rival_of(runs[0], model="other")
    assert follow_every_link(report(*map(with_units, runs)), tmp_path) >= {
        "difference",
        "ratio",
        "kendall",
    }


def test_one_of_four_variants(study, tmp_path):
    made = report(graded_run(study, count=5), variant="all (variant)")
    assert follow_every_link(made, tmp_path) >= {"count", "mean", "sum", "pearson"}
