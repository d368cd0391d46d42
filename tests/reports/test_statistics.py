"""Each statistic against SciPy, statsmodels, or a jackknife done the slow way."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.meta_analysis import combine_effects
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.oneway import anova_oneway

from annotation.statistics.jackknife import MOST_GROUPS, Clusters
from reports.statistics import means
from reports.statistics.correlation import Scatter
from reports.statistics.effect_size import effect_size
from reports.statistics.estimates import holm, welch
from reports.statistics.regression import regress

SCIPY = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}


def clustered(pairs, seed=0):
    chance = np.random.default_rng(seed)
    pair = np.repeat(np.arange(pairs), chance.integers(2, 9, pairs))
    x = chance.integers(0, 11, len(pair)) / 10
    return pair, x, (x + chance.normal(size=pairs)[pair] + chance.normal(size=len(pair))).round(1)


def correlate(scatter, method):
    return pd.DataFrame(scatter.correlation(method))


def slow_interval(statistic, group):
    left = np.array([statistic(group != each) for each in np.unique(group)])
    error = np.sqrt((len(left) - 1) * left.var())
    return stats.t.interval(0.95, len(left) - 1, statistic(group >= 0), error)


@pytest.mark.parametrize("method", SCIPY)
@pytest.mark.parametrize("pairs", [14, 100])
def test_correlations_and_their_jackknife_match_scipy_in_every_cell(method, pairs):
    pair, x, y = clustered(pairs)
    clusters = Clusters(pair, pair % 2, 2)
    for cell, row in enumerate(correlate(Scatter(x, y, clusters), method).itertuples()):
        own = clusters.cell == cell

        def z(kept, own=own):
            return np.arctanh(SCIPY[method](x[own][kept], y[own][kept]).statistic)

        assert row.value == pytest.approx(SCIPY[method](x[own], y[own]).statistic)
        assert (row.low, row.high) == pytest.approx(np.tanh(slow_interval(z, clusters.group[own])))
        assert (row.n, row.pairs, row.interval) == (own.sum(), pairs / 2, "jackknife")


@pytest.mark.filterwarnings("ignore::scipy.stats.ConstantInputWarning")
@given(st.lists(st.tuples(*[st.integers(0, 5)] * 3), min_size=3, max_size=25))
def test_any_small_tied_sample_gives_scipys_value_or_a_reason(points):
    pair, x, y = np.array(points).T
    scatter = Scatter(x / 10, y / 10, Clusters(pair))
    for method, reference in SCIPY.items():
        row = correlate(scatter, method).iloc[0]
        assert row.value == pytest.approx(reference(x, y).statistic, nan_ok=True, abs=1e-9)
        assert (row.note == "") == (row.low < row.high)
        assert row.note.startswith("undefined") == np.isnan(row.value)


@given(st.integers(1, 200))
def test_pairs_are_never_split_and_groups_are_even(pairs):
    pair = clustered(pairs)[0]
    groups = pd.Series(Clusters(pair).group).groupby(pair).unique().explode()
    sizes = groups.value_counts()
    assert (len(groups), len(sizes)) == (pairs, min(pairs, MOST_GROUPS))
    assert sizes.max() - sizes.min() <= 1


def test_one_point_a_pair_gets_fishers_interval():
    _, x, y = clustered(4)
    row = correlate(Scatter(x, y, Clusters(np.arange(len(x)))), "pearson").iloc[0]
    assert (row.low, row.high) == pytest.approx(stats.pearsonr(x, y).confidence_interval())
    assert row.interval == "fisher_z"


@pytest.mark.parametrize(
    ("x", "y", "note"),
    [
        ([], [], "undefined: no data"),
        ([1, 2], [1, 3], "undefined: too few points"),
        ([0.3] * 5, [1, 2, 3, 4, 5], "undefined: the scores have no variance"),
        ([1, 2, 3, 4, 5], [0.1] * 5, "undefined: the measure has no variance"),
        ([1, 2, 3, 4, 5], [2, 4, 6, 8, 10], "interval undefined: a perfect correlation"),
        ([1, 2, 3], [1, 3, 2], "interval undefined: too few pairs"),
    ],
)
def test_what_cannot_be_estimated_says_why(x, y, note):
    scatter = Scatter(np.array(x, float), np.array(y, float), Clusters(np.arange(len(x))))
    for method in SCIPY:
        row = correlate(scatter, method).iloc[0]
        assert (row.note, np.isnan(row.low)) == (note, True)


def test_a_mean_of_one_point_a_pair_is_the_paired_t_test():
    _, before, after = clustered(5)
    row = means.mean(after - before, Clusters(np.arange(len(after)))).iloc[0]
    test = stats.ttest_rel(after, before)
    assert (row.low, row.high, row.p) == pytest.approx((*test.confidence_interval(), test.pvalue))


def test_a_clustered_mean_matches_the_slow_jackknife():
    pair, _, y = clustered(11)
    row = means.mean(y, Clusters(pair)).iloc[0]
    assert (row.low, row.high) == pytest.approx(slow_interval(lambda kept: y[kept].mean(), pair))


def test_one_odd_pair_does_not_set_d_against_its_test():
    differences = np.append(np.linspace(3, 7, 19), -6.2)
    clusters = Clusters(np.arange(20))
    d = effect_size(differences, clusters).iloc[0]
    assert means.mean(differences, clusters).p[0] < 0.001
    assert d.value == pytest.approx(differences.mean() / differences.std(ddof=1))
    assert 0 < d.low < d.value < d.high

    opposite = effect_size(-differences, clusters).iloc[0]
    assert (opposite.low, opposite.high) == pytest.approx((-d.high, -d.low))


def test_regression_matches_statsmodels():
    pair, x, y = clustered(11)
    terms = np.column_stack([np.ones(len(x)), x, pair % 2])
    fit = regress(y, terms, Clusters(pair))
    assert list(fit.value) == pytest.approx(sm.OLS(y, terms).fit().params)
    for term, row in enumerate(fit.itertuples()):

        def coefficient(kept, term=term):
            return sm.OLS(y[kept], terms[kept]).fit().params[term]

        assert (row.low, row.high) == pytest.approx(slow_interval(coefficient, pair))


def test_a_term_that_the_data_do_not_determine_leaves_the_others_right():
    pair, x, y = clustered(11)
    needed = [np.ones(len(x)), x, pair == 0]
    fit = regress(y, np.column_stack([*needed, 0 * x]), Clusters(pair))
    assert list(fit.value[:3]) == pytest.approx(sm.OLS(y, np.column_stack(needed)).fit().params)
    assert [note.split(":")[0] for note in fit.note] == ["", "", "interval undefined", "undefined"]


def test_holm_matches_statsmodels_and_skips_what_is_undefined():
    p = [0.04, 0.001, 0.6, 0.011, 0.012, 0.7, 0.011]
    corrected = holm(pd.Series([np.nan, *p]))
    assert np.isnan(corrected[0])
    assert list(corrected[1:]) == pytest.approx(multipletests(p, method="holm")[1])


@pytest.mark.parametrize("domains", [2, 4])
def test_welch_matches_statsmodels(domains):
    samples = [clustered(3 + seed, seed)[2] for seed in range(domains)]
    value, error, n = (np.array(list(map(f, samples))) for f in (np.mean, stats.sem, len))
    test = anova_oneway(samples, use_var="unequal")
    assert welch(value, error, n - 1) == pytest.approx((test.statistic, test.df[1], test.pvalue))
    known = combine_effects(value, error**2).test_homogeneity()
    assert welch(value, error, n * np.inf)[2] == pytest.approx(known.pvalue)
