from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.bench_mixed import DESIGNS, judgements, model_of, rejections, simulate
from reports.statistics.mixed.fitting import fit_model
from reports.statistics.mixed.results import LevelContrast, Obstacle, Reason, TermRole
from reports.statistics.mixed.specification import Factor, Model

PAIR, CROSSED = DESIGNS["pair"], DESIGNS["2x2"]
SURPRISAL, HIT = model_of("surprisal", PAIR), model_of("hit", PAIR)


@pytest.fixture
def table():
    return simulate(18, PAIR, seed=0, slope_spread=1.5)


def coefficient(fit, role):
    (only,) = [each for each in fit.coefficients if each.term.role is role]
    return only


def reasons(fit):
    return {each.term.role: each.reason for each in fit.dropped}


def test_the_papers_design_gets_every_term(table):
    fit = fit_model(table, SURPRISAL)

    assert fit.formula == (
        "surprisal ~ variant_non_canonical + log_frequency + domain_poetry"
        " + (1 | item) + (1 | word) + (0 + variant_non_canonical | item)"
    )
    assert (fit.dropped, fit.rows, fit.items) == ((), len(table), 18)
    variant = coefficient(fit, TermRole.MAIN_EFFECT)
    assert variant.term.contrasts == (LevelContrast("variant", "non_canonical", "canonical"),)
    assert variant.freedom == 18 - 2
    assert variant.p == pytest.approx(2 * stats.t.sf(abs(variant.value / variant.error), 16))
    interval = stats.t.interval(0.95, 16, variant.value, variant.error)
    assert (variant.low, variant.high) == pytest.approx(interval)


def test_log_frequency_is_tested_on_the_words(table):
    frequency = coefficient(fit_model(table, SURPRISAL), TermRole.LOG_FREQUENCY)

    assert frequency.freedom == table.word_id.nunique() - 18 - 1


def test_only_a_logistic_models_errors_between_items_are_widened(table):
    logistic, gaussian = fit_model(table, HIT), fit_model(table, SURPRISAL)

    assert coefficient(logistic, TermRole.DOMAIN).widening == pytest.approx((18 / 16) ** 0.5)
    assert coefficient(logistic, TermRole.MAIN_EFFECT).widening == 1
    assert {each.widening for each in gaussian.coefficients} == {1}


@pytest.mark.parametrize("model", [SURPRISAL, HIT])
def test_fits_are_deterministic_and_silent(table, model, capfd):
    assert fit_model(table, model) == fit_model(table.copy(), model)
    assert capfd.readouterr() == ("", "")


def test_the_unit_of_a_measure_does_not_matter(table):
    bits = coefficient(fit_model(table, SURPRISAL), TermRole.MAIN_EFFECT)
    for unit in (1e-7, 1e6):
        scaled = fit_model(table.assign(surprisal=(table.surprisal + 500) * unit), SURPRISAL)
        variant = coefficient(scaled, TermRole.MAIN_EFFECT)
        assert (variant.value / unit, variant.p) == pytest.approx((bits.value, bits.p), rel=1e-3)


def test_a_main_effect_is_the_mean_over_the_other_factor():
    table = simulate(18, CROSSED, seed=0)
    model = model_of("surprisal", CROSSED)
    before = fit_model(table, model)
    table.loc[(table.reduction == "reduced") & (table.ambiguity == "ambiguous"), "surprisal"] += 8
    after = fit_model(table, model)

    pairs = zip(after.coefficients, before.coefficients, strict=True)
    assert {new.name: new.value - old.value for new, old in pairs} == pytest.approx(
        {
            "(Intercept)": 2,
            "reduction_reduced": 4,
            "ambiguity_ambiguous": 4,
            "reduction_reduced:ambiguity_ambiguous": 8,
            "log_frequency": 0,
            "domain_poetry": 0,
        },
        abs=1e-3,
    )


def test_twelve_variants_are_each_compared_with_the_baseline():
    twelve = DESIGNS["twelve"]
    table = simulate(10, twelve, seed=0)
    table.loc[table.variant == "a", "surprisal"] -= 20
    fit = fit_model(table, model_of("surprisal", twelve))

    variants = [each for each in fit.coefficients if each.term.role is TermRole.MAIN_EFFECT]
    assert [each.term.contrasts[0].level for each in variants] == list("bcdefghijkl")
    assert [each.value for each in variants] == pytest.approx([20] * 11, abs=2)


def test_a_paired_measure_of_sentences_gives_the_paired_t_test(table):
    sentences = table.groupby(["item", "variant"], as_index=False).surprisal.sum()
    fit = fit_model(sentences, Model("surprisal", PAIR, word=None, log_frequency=None, domain=None))

    assert reasons(fit) == {TermRole.ITEM_SLOPE: Reason.NO_REPEATS}
    expected = stats.ttest_rel(sentences.surprisal[1::2], sentences.surprisal[::2])
    assert coefficient(fit, TermRole.MAIN_EFFECT).p == pytest.approx(expected.pvalue, rel=1e-3)


def test_one_variant_in_one_domain(table):
    fit = fit_model(table[table.variant == "canonical"].assign(domain="news"), SURPRISAL)

    assert fit.formula == "surprisal ~ log_frequency + (1 | item)"
    assert reasons(fit) == {
        TermRole.MAIN_EFFECT: Reason.TOO_FEW_LEVELS,
        TermRole.DOMAIN: Reason.TOO_FEW_LEVELS,
        TermRole.WORD_INTERCEPT: Reason.NO_REPEATS,
    }


@pytest.mark.parametrize(
    ("change", "role", "reason"),
    [
        ({"domain": lambda t: t.variant}, TermRole.DOMAIN, Reason.COLLINEAR),
        ({"domain": lambda t: t.item}, TermRole.DOMAIN, Reason.TOO_MANY_LEVELS),
        ({"word_id": 1}, TermRole.WORD_INTERCEPT, Reason.COLLINEAR),
        ({"log_frequency": 3.0}, TermRole.LOG_FREQUENCY, Reason.NO_VARIANCE),
        ({"log_frequency": np.nan}, TermRole.LOG_FREQUENCY, Reason.MOSTLY_MISSING),
        ({"hit": lambda t: t.hit & (t.domain == "news")}, TermRole.DOMAIN, Reason.SEPARATION),
        (
            {"hit": lambda t: t.hit | (t.variant == "canonical")},
            TermRole.MAIN_EFFECT,
            Reason.SEPARATION,
        ),
        ({"hit": lambda t: t.log_frequency > 4}, TermRole.LOG_FREQUENCY, Reason.SEPARATION),
    ],
)
def test_a_term_that_cannot_be_estimated_is_dropped(table, change, role, reason):
    fit = fit_model(table.assign(**change), HIT)

    assert reasons(fit)[role] is reason
    assert role not in {each.term.role for each in (*fit.coefficients, *fit.spreads)}
    assert fit.rows == len(table)


def test_a_missing_cell_drops_the_interaction():
    table = simulate(12, CROSSED, seed=0)
    model = model_of("surprisal", CROSSED)
    three_cells = table[(table.reduction == "reduced") | (table.ambiguity == "ambiguous")]
    two_cells = table[table.reduction == "reduced"]

    assert reasons(fit_model(three_cells, model))[TermRole.INTERACTION] is Reason.COLLINEAR
    assert reasons(fit_model(two_cells, model))[TermRole.INTERACTION] is Reason.MAIN_EFFECT_DROPPED


def test_a_factor_between_items_has_no_slope_and_costs_a_degree_of_freedom(table):
    model = replace(SURPRISAL, factors=(Factor("list", ("A", "B")),))
    fit = fit_model(table.assign(list=np.where(table.item % 2, "A", "B")), model)

    assert reasons(fit)[TermRole.ITEM_SLOPE] is Reason.TOO_FEW_LEVELS
    assert coefficient(fit, TermRole.MAIN_EFFECT).freedom == 18 - 3


def test_a_slope_without_variance_is_dropped_and_its_effect_is_tested_on_the_rows(table):
    table["surprisal"] -= table.groupby(["item", "variant"]).surprisal.transform("mean")
    table["surprisal"] += table.item
    fit = fit_model(table, SURPRISAL)

    assert reasons(fit) == {TermRole.ITEM_SLOPE: Reason.NO_VARIANCE}
    assert "(0 +" not in fit.formula
    assert coefficient(fit, TermRole.MAIN_EFFECT).freedom == len(table) - 18 - 2
    assert coefficient(fit, TermRole.DOMAIN).freedom == 16


def test_a_small_variance_is_not_mistaken_for_none():
    four = DESIGNS["four"]
    table = simulate(4, four, seed=26, slope_spread=0.3, word_spread=8)
    fit = fit_model(table.sample(frac=0.9, random_state=26), model_of("surprisal", four))

    variances = {each.name: each.deviation**2 for each in fit.spreads}
    of_lme4 = {"word.(Intercept)": 431.22, "item.variant_OSV": 0.1799}
    assert variances == pytest.approx(of_lme4, rel=0.01)


def test_a_slope_outlives_its_intercept(table):
    table["surprisal"] -= table.groupby("item").surprisal.transform("mean")
    fit = fit_model(table, SURPRISAL)

    assert fit.formula.endswith("domain_poetry + (1 | word) + (0 + variant_non_canonical | item)")


def test_frequency_has_no_test_when_words_are_always_hit_or_always_missed(table):
    fit = fit_model(table.assign(hit=table.groupby("word_id").hit.transform("first")), HIT)

    assert reasons(fit)[TermRole.WORD_INTERCEPT] is Reason.SEPARATION
    assert fit.lacks_word_intercept
    assert np.isnan(coefficient(fit, TermRole.LOG_FREQUENCY).p)
    assert coefficient(fit, TermRole.MAIN_EFFECT).p > 0.99


def test_judgements_have_an_intercept_for_the_annotator(table):
    rows, model = judgements(table, seed=0), Model("step", PAIR, annotator="annotator")

    assert "(1 | annotator)" in fit_model(rows, model).formula
    alone = fit_model(rows[rows.annotator == 0], model)
    assert reasons(alone)[TermRole.ANNOTATOR_INTERCEPT] is Reason.TOO_FEW_LEVELS


def test_flagged_and_incomplete_rows_are_left_out(table):
    table["counted"] = table.item > 0
    table.loc[table.index[-2:], "log_frequency"] = np.nan
    table.loc[table.index[-3], "surprisal"] = np.inf
    fit = fit_model(table, replace(SURPRISAL, flags={"counted": True}))

    assert (fit.items, fit.rows, fit.rows_without_frequency) == (17, table.counted.sum() - 3, 2)


def test_no_fit_says_why(table):
    same_in_both = table.groupby("word_id").surprisal.transform("first")

    assert fit_model(table[:0], SURPRISAL).obstacle is Obstacle.TOO_FEW_ITEMS
    assert fit_model(table[table.item < 2], SURPRISAL).obstacle is Obstacle.TOO_FEW_ITEMS
    assert fit_model(table.assign(hit=False), HIT).obstacle is Obstacle.CONSTANT_OUTCOME
    exact = fit_model(table.assign(surprisal=same_in_both), SURPRISAL)
    assert exact.obstacle is Obstacle.NO_RESIDUAL


@pytest.mark.parametrize(
    ("change", "message"),
    [({"hit": 2}, "0 or 1"), ({"word_id": None}, "needs an id"), ({"variant": "x"}, "no level")],
)
def test_a_table_that_does_not_suit_the_model_is_an_error(table, change, message):
    with pytest.raises(ValueError, match=message):
        fit_model(table.assign(**change), HIT)


@pytest.mark.parametrize(("outcome", "slope_spread"), [("score", 0.6), ("hit", 0)])
def test_a_true_null_is_rejected_about_one_time_in_twenty(outcome, slope_spread):
    """Too few studies to judge one term, so the three are pooled. The benchmark judges each."""
    rates = rejections(outcome, PAIR, items=18, studies=200, slope_spread=slope_spread)

    assert rates.pop("not_fitted") == 0
    assert 3 <= np.mean(list(rates.values())) <= 7
    assert max(rates.values()) < 9
