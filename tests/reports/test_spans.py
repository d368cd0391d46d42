"""Minimal pairs, regions and the researcher's measures, against sums made by hand."""

import random
import re
from dataclasses import replace

import pandas as pd
import pytest
from django.urls import reverse
from scipy import stats

from annotation import plans
from annotation.resolution import ScoreSource
from corpora.files.variants import design_of
from corpora.models import Target
from reports import snapshot
from reports.analysis import tidy
from reports.analysis.dictionary import Part
from reports.designs import PooledDesign
from reports.presentation import methods
from reports.presentation.blocks import one, some
from reports.presentation.document import compose
from reports.selection import reportable_runs, select
from studies import jobs
from tests.corpora import designed
from tests.predictions.factories import run
from tests.reports.designed import CROSSED, graded_run, items, noisy_outcomes, with_units
from tests.reports.factories import fetch, findings, report, rows, table
from tests.reports.test_links import follow_every_link


@pytest.fixture
def ungraded(study):
    sentences = designed.ready_set(study, items=items(CROSSED, 8), design=CROSSED)
    return run(sentences, noisy_outcomes(1))


def test_regions_and_sentences_are_sums_of_their_units(study):
    made = with_units(run(designed.ready_set(study)))
    lost = made.scores.last()
    lost.units[0][-1] = lost.total = None
    lost.save()
    found = report(made)
    words, regions, sentences = (
        table(found, f"{level}_surprisal") for level in ("word", "region", "sentence")
    )
    own = some(words, id="1", variant="clitic dislocation")
    assert " ".join(own.text) == "Il postino , lo morde il cane ."
    assert "".join(own.region) == "OOOVVSSS"
    assert list(own.position.fillna(0)) == [1, 2, 0, 3, 4, 5, 6, 0]
    assert some(words, id="1", text="postino").alignment.nunique() == 1
    by_region = some(words, is_word=1).groupby(["id", "variant", "region"], sort=False)
    by_sentence = words.groupby(["id", "variant"], sort=False)
    for sums, units in [(regions, by_region), (sentences, by_sentence)]:
        expected = units.surprisal.sum(skipna=False)
        assert list(sums.surprisal) == pytest.approx(list(expected), nan_ok=True)
        assert sums.surprisal.isna().sum() == 1
        assert set(sums.sees) == {"both_sides"}


def test_minimal_pairs_wait_for_no_grading(ungraded, tmp_path):
    found = report(with_units(ungraded))
    assert found.sample.counted.empty
    pairs = table(found, "minimal_pairs")
    for level, group, where in [("sentence", "all", {}), ("region", "V", {"region": "V"})]:
        sums = some(table(found, f"{level}_surprisal"), **where)
        bits = sums.pivot(index="id", columns="variant", values="surprisal")
        differences = (bits.OSV - bits.SVO).dropna()
        row = one(pairs, group=group, variant="OSV")
        assert (row.n, row.difference) == pytest.approx((7, differences.mean()))
        assert (row.low, row.high) == pytest.approx(
            stats.ttest_1samp(differences, 0).confidence_interval()
        )
        right = stats.binomtest(int((differences > 0).sum()), 7)
        assert (row.accuracy, row.accuracy_low, row.accuracy_high) == pytest.approx(
            (right.statistic, *right.proportion_ci(method="wilson"))
        )
    text = findings(found)
    assert "Whole sentences are more surprising in “all”" in text
    assert text.count("Against “SVO”, the mean surprisal of sentences is") == 1
    assert "pseudo-log-likelihood" in text and "No item is counted yet" in text
    assert follow_every_link(found, tmp_path) >= {"accuracy", "difference", "kendall", "mean"}


def test_rounding_noise_is_a_tie_and_a_causal_model_is_not_called_masked(ungraded):
    noise = random.Random(1)
    ungraded.kind = ungraded.Kind.LEFT_TO_RIGHT
    found = report(with_units(ungraded, lambda: 3 + noise.uniform(0, 1e-5)))
    row = one(table(found, "minimal_pairs"), group="all", variant="OSV")
    assert (row.accuracy, row.ties, row.difference) == (0, 7, 0)
    assert row.note == "interval undefined: no variance"
    assert "pseudo" not in repr(compose(found))


def test_factors_have_main_effects_and_an_interaction_in_each_region(ungraded):
    found = report(with_units(ungraded))
    sums = some(table(found, "region_surprisal"), region="O")
    bits = sums.pivot(index="id", columns="variant", values="surprisal").dropna()
    late_a, late_b, early_a, early_b = (bits[v] for v in ("all (variant)", "OSV", "SVO", "VOS"))
    expected = {
        "verb: late less early": (late_a + late_b - early_a - early_b) / 2,
        "score: b less a": (late_b + early_b - late_a - early_a) / 2,
        "(verb: late less early) × (score: b less a)": (late_b - late_a) - (early_b - early_a),
    }
    effects = some(table(found, "factor_effects"), region="O", outcome="surprisal")
    assert list(effects.term) == list(expected)
    for row, values in zip(effects.itertuples(), expected.values(), strict=True):
        assert (row.value, row.p) == pytest.approx(
            (values.mean(), stats.ttest_1samp(values, 0).pvalue)
        )
    assert list(table(found, "region_means").region.unique()) == ["S", "V", "O", "T"]
    mean = one(table(found, "region_means"), outcome="surprisal", region="O", variant="OSV")
    assert mean.value == pytest.approx(some(sums, variant="OSV").surprisal.mean())


def test_a_guessed_factor_is_not_named_beside_its_own_levels(study):
    verb, score = CROSSED.factors.values()
    design = replace(CROSSED, factors={"late/early": verb, "score": score})
    sentences = designed.ready_set(study, items=items(design, 8), design=design)
    found = report(with_units(run(sentences, noisy_outcomes(1))))
    terms = {"late less early", "score: b less a", "(late less early) × (score: b less a)"}
    assert set(table(found, "factor_effects").term) == terms
    assert terms < set(table(found, "mixed_models").description)


def test_guessed_factors_with_the_same_levels_keep_their_names():
    design = design_of(["sg_pl", "sg_sg", "pl_sg", "pl_pl"])
    assert list(design.factors) == ["sg/pl", "pl/sg"]
    assert not PooledDesign((design,)).self_evident_factors


def test_each_measure_is_correlated_at_its_own_level(study, tmp_path):
    found = report(with_units(graded_run(study)))
    measured, correlations = table(found, "measures"), table(found, "measure_correlations")
    for name, level in [("rt", "word"), ("n400", "region"), ("rating", "sentence")]:
        assert set(measured.dropna(subset=name).level) == {level}
        for against in ("surprisal", "score", "cosine"):
            points = measured[[name, against]].dropna()
            row = one(correlations, measure=name, against=against, method="spearman")
            assert (row.n, row.r) == pytest.approx((len(points), stats.spearmanr(points).statistic))
    targets = some(table(found, "targets"), id="1", variant="OSV")
    sentence = one(measured, id="1", variant="OSV", level="sentence")
    assert sentence.score == pytest.approx(targets.score.mean())
    # Function words are no targets, yet have a reading time and a surprisal.
    assert one(correlations, measure="rt", against="surprisal").n == len(found.units)
    follow_every_link(replace(found, measure="rt"), tmp_path)


def test_a_run_without_units_still_has_its_targets_surprisal(ungraded):
    found = report(ungraded)
    row = one(table(found, "measure_correlations"), measure="rt", against="surprisal")
    assert row.n == len(found.targets)
    assert not {"minimal_pairs", "word_surprisal"} & set(tidy.names(found))


@pytest.mark.parametrize("chosen", [{}, {"variant": "OSV"}, {"band": "high"}, {"domain": "none"}])
def test_a_run_needs_no_target(study, chosen, tmp_path):
    sentences = designed.ready_set(study, items=items(CROSSED, 8), design=CROSSED)
    Target.objects.update(count=50, band="high")
    made = with_units(run(sentences, has_candidates=False))
    selection = select(reportable_runs(study), chosen)
    assert (selection.runs, selection.source) == ([made], ScoreSource.ANNOTATORS)
    found = snapshot.read(selection, list(Part))
    for name in tidy.names(found):
        assert set(tidy.frame(found, name).get("source", [])) <= {"none"}
    assert not re.search(r"\bnan\b", repr(compose(found)))
    follow_every_link(found, tmp_path)
    if not chosen:
        assert "measures only surprisal, so there is nothing to grade" in findings(found)
        assert "no targets" not in repr(compose(found))
        assert "candidate" not in methods.as_text(found)
        assert table(found, "measures").log_frequency.notna().any()
        assert one(table(found, "minimal_pairs")).n == 7
        assert set(table(found, "word_surprisal").source) == {"none"}


def test_a_measure_is_chosen_by_its_name(ungraded, client_of, researcher):
    client = client_of(researcher)
    address = reverse("reports:api_file", args=[researcher.study_id, "mixed_models.csv"])
    for query, name in [({}, "n400"), ({"measure": "rt"}, "rt")]:
        models = pd.DataFrame(rows(fetch(client, address, **query).getvalue()))
        assert list(models.model.unique()) == ["score", "hit", "surprisal", f"measure: {name}"]
    refused = client.get(address, {"measure": "rts"})
    assert refused.status_code == 400 and "no measure “rts”" in refused.json()["detail"]


def test_a_grading_budget_does_not_narrow_what_needs_no_grading(ungraded, admin, tmp_path):
    plans.update(admin, item_budget=3)
    jobs.drain([jobs.Queue.GENERAL])
    found = report(with_units(ungraded))
    assert table(found, "targets").id.nunique() == 3
    assert one(table(found, "minimal_pairs")).n == 7
    assert table(found, "measures").dropna(subset="cosine").id.nunique() == 8
    assert "Sums of surprisal cover 31 of 31 sentences." in methods.covered(found)
    follow_every_link(found, tmp_path)
