"""Seeded simulations: intervals cover about 95% on clustered data."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from annotation.statistics.jackknife import Clusters
from reports.statistics import means
from reports.statistics.correlation import METHODS, Scatter
from reports.statistics.effect_size import effect_size
from reports.statistics.regression import regress

STUDIES = {7: 1500, 11: 1000, 200: 300}


def words(pairs, seed):
    """Scores on the scale and a measure. Half of their variance is the pair's."""
    chance = np.random.default_rng(seed)
    pair = np.repeat(np.arange(pairs), chance.integers(3, 8, pairs))

    def noise():
        return (chance.normal(size=pairs)[pair] + chance.normal(size=len(pair))) / np.sqrt(2)

    ease = noise()
    score = np.array([0.1, 0.3, 0.6, 1])[np.digitize(ease, [-0.8, 0.2, 0.6])]
    return pair, score, 0.5 * ease + 0.87 * noise()


def share(table, truth):
    defined = pd.DataFrame(table).dropna(subset="low")
    assert len(defined) > 0.97 * len(table["low"])
    return ((defined.low <= truth) & (truth <= defined.high)).mean()


def coverage(pairs):
    """Many studies are the cells of one call. The truth is the value over all of them."""
    studies = STUDIES[pairs]
    pair, score, measure = words(pairs * studies, seed=pairs)
    clusters = Clusters(pair % pairs, pair // pairs, studies)
    found = {
        "mean": share(means.mean(score, clusters), score.mean()),
        "d": share(effect_size(measure + 0.3, clusters), 0.3 / measure.std()),
    }
    size, each = np.bincount(pair), np.arange(pairs * studies)
    weighted = [np.bincount(pair, values) / size for values in (score, measure)]
    for name, points, cells in [
        ("jackknife", (score, measure), clusters),
        ("fisher", weighted, Clusters(each % pairs, each // pairs, studies)),
    ]:
        scatter = Scatter(*points, cells)
        references = (stats.pearsonr, stats.spearmanr, stats.kendalltau)
        for method, reference in zip(METHODS, references, strict=True):
            truth = reference(*points).statistic
            found[f"{name} {method}"] = share(scatter.correlation(method), truth)

    terms, hits = np.column_stack([np.ones(len(pair)), measure]), []
    slope = np.polyfit(measure, score, 1)[0]
    for own in np.split(np.arange(len(pair)), clusters.points.cumsum())[:300]:
        row = regress(score[own], terms[own], Clusters(pair[own] % pairs)).iloc[1]
        hits.append(row.low <= slope <= row.high)
    return found | {"slope": np.mean(hits)}


@pytest.mark.parametrize("pairs", STUDIES)
def test_intervals_cover_about_95_percent(pairs):
    found = coverage(pairs)
    assert found == pytest.approx(dict.fromkeys(found, 0.95), abs=0.035)
    assert np.mean(list(found.values())) == pytest.approx(0.95, abs=0.015)


SHAPES = {
    "normal": lambda values: values,
    "tail away from zero": lambda values: np.exp(values / 2),
    "tail towards zero": lambda values: -np.exp(values / 2),
}


def paired_studies(shape, pairs, true_d, *, is_clustered, studies=1000):
    """The tables of each study's mean difference and of its d."""
    pair, _, values = words(pairs * studies, seed=pairs)
    if not is_clustered:
        pair, first_words = np.unique(pair, return_index=True)
        values = values[first_words]
    differences = stats.zscore(SHAPES[shape](values)) + true_d
    clusters = Clusters(pair % pairs, pair // pairs, studies)
    return means.mean(differences, clusters), effect_size(differences, clusters)


@pytest.mark.parametrize("is_clustered", [False, True])
@pytest.mark.parametrize("pairs", [7, 20])
@pytest.mark.parametrize(
    ("shape", "least_coverage"),
    [("normal", 0.93), ("tail away from zero", 0.93), ("tail towards zero", 0.83)],
)
def test_d_agrees_with_the_mean_and_covers_the_truth(shape, least_coverage, pairs, is_clustered):
    for true_d in (0.3, 1.5):
        mean, d = paired_studies(shape, pairs, true_d, is_clustered=is_clustered)
        assert (np.sign(d[["low", "high"]]) == np.sign(mean[["low", "high"]])).all(axis=None)
        assert ((d.low < d.value) & (d.value < d.high)).all()
        assert least_coverage < share(d, true_d) < 0.99
