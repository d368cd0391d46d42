"""Reports on any design, scale and language."""

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse
from scipy import stats

from annotation import plans
from annotation.resolution import ScoreSource
from corpora.designs import SINGLE
from corpora.models import Target
from reports import exports
from reports.analysis import tidy
from reports.presentation.blocks import one, some
from reports.presentation.document import compose
from studies.models import Study
from tests.annotation.factories import pairs
from tests.corpora.factories import ready_set
from tests.predictions.factories import run
from tests.reports.designed import graded_run
from tests.reports.factories import fetch, findings, judge, report, rows, table


def test_each_variant_is_set_against_the_baseline_on_the_words_that_both_have(study):
    found = report(graded_run(study))
    targets = table(found, "targets")
    baseline = some(targets, variant="SVO")
    compared = some(table(found, "variants"), grouping="all", outcome="score")
    assert list(compared.variant) == ["all (variant)", "OSV", "VOS"]
    for row in compared.itertuples():
        both = some(targets, variant=row.variant).merge(baseline, on=["id", "word"])
        assert (both.word_id_x == both.word_id_y).all()
        assert (both.twin_start_x == both.start_y).all()
        change = both.score_x - both.score_y
        # Items are all of one size here, so the jackknife is the t-test on their means.
        test = stats.ttest_1samp(change.groupby(both.id).mean(), 0)
        assert (row.n, row.pairs, row.baseline) == (21, 7, "SVO")
        assert (row.difference, row.p_joint) == pytest.approx(
            (change.mean(), min(1, 3 * test.pvalue))
        )
        assert (row.joint_low, row.joint_high) == pytest.approx(
            test.confidence_interval(1 - 0.05 / 3)
        )
    assert targets.word_id.nunique() == 8 * 4
    assert set(some(table(found, "domains"), variant="all").pairs) == {8}


def test_targets_have_what_a_model_needs(study):
    found = report(graded_run(study, count=2))
    row = one(table(found, "targets").rename(columns={"score (factor)": "second"}), variant="OSV")
    assert (row.word, row.position, row.length, row.region) == ("postino0", 2, 8, "O")
    assert (row.verb, row.second) == ("late", "b")
    assert (row.rt, row.n400, row.rating) == (800, -11, 28.5)
    assert row.log_frequency == pytest.approx(np.log10(row.count + 1))
    assert one(table(found, "sentences"), variant="OSV").rating == 28.5
    _, described = tidy.dictionary(found)
    assert {column for name, column, _ in described if name == "targets"} == {
        "",
        *table(found, "targets"),
    }


def test_a_study_that_is_not_the_papers_has_its_own_words(study, tmp_path):
    exports.write_folder(graded_run(study), ScoreSource.ANNOTATORS, tmp_path / "out")
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"variants.csv", "paired_variants.pdf"} <= names and "word_order.csv" not in names
    page = (tmp_path / "out/report.html").read_text().partition("</h1>")[2].lower()
    for foreign in ("the paper", "canonical", " pairs", "word order", "figure 1"):
        assert foreign not in page
    assert "the hit rate is higher in “vos” than in “svo”." in page


def test_sets_of_different_designs_pool(study, annotator, client_of, researcher):
    runs = [graded_run(study), graded_run(study, SINGLE, 4, "Lone")]
    runs.append(run(ready_set(study, pairs(3)), ["casa"]))
    judge(runs[-1], annotator, {"casa": 3})
    found = report(*runs)
    compared = some(table(found, "variants"), grouping="all", outcome="score")
    assert list(compared.baseline) == ["SVO", "SVO", "SVO", "canonical"]
    assert list(compared.pairs) == [7, 7, 7, 3]
    assert one(found.coverage).counted_pairs == 15
    assert "than in “Canonical”" not in findings(found)

    address = reverse("reports:api_file", args=[study.pk, "targets.csv"])
    answer = fetch(client_of(researcher), address, set="all", variant="sentence")
    assert [row["set"] for row in rows(answer.getvalue())] == ["Lone"] * 12
    assert client_of(researcher).get(address, {"variant": "OVS"}).status_code == 400


def test_a_single_variant_is_compared_with_nothing(study):
    found = report(graded_run(study, SINGLE))
    assert not {"variants", "word_order"} & set(tidy.names(found))
    document = compose(found)
    assert not {"variants", "word-order"} & {section.name for section in document.sections}
    assert list(table(found, "ratios").ratio[:3]) == ["masked", "frequency", "score_sentence"]


@pytest.mark.parametrize("chosen", [{"domain": "poetry"}, {"variant": "canonical"}])
def test_under_a_filter_no_row_claims_to_be_of_all(study, annotator, chosen):
    made = run(ready_set(study, pairs(4)), ["casa"])
    judge(made, annotator)
    found, [(column, value)] = report(made, **chosen), chosen.items()
    for name in ("correlations", "correlations_without_hits", "domains"):
        assert set(table(found, name)[column]) == {value}
    assert {"domain": "All domains", "variant": "'Both'"}[column] not in repr(compose(found))


def test_a_report_follows_its_studys_own_scale(study, admin, annotator, client_of, researcher):
    steps = [{"label": "No", "value": 0.2}, {"label": "Yes", "value": 0.8}]
    plans.update(admin, steps=steps)
    made = run(ready_set(study, pairs(6)), lambda t: ["casa", t.word if t.start else "cosa"])
    judge(made, annotator, {"casa": 0, "cosa": 1})
    found = report(made)
    assert set(table(found, "steps").step) == {"0", "1"}
    assert set(found.targets.score) == {0.8}
    assert "on a scale from 0.2 to 0.8" in findings(found)
    assert "There is no chance level" in findings(found)
    address = reverse("reports:report", args=[study.pk])
    refused = client_of(researcher).get(address, {"source": "suggestions"})
    assert refused.status_code == 400 and "Scores from" not in refused.text


def test_words_of_unknown_frequency_are_left_out_of_its_effect_only(study):
    made = graded_run(study)
    Target.objects.update(count=5)
    Target.objects.filter(word__startswith="gatto").update(band="", count=None)
    found = report(made)
    assert set(found.regression[found.regression.targets == "all"].n) == {101 - 31}
    assert (
        one(found.frequency, group="unknown").n == len(report(made, band="unknown").targets) == 31
    )

    Target.objects.update(band="", count=None)
    found = report(made)
    assert "No word here has a known frequency" in findings(found)
    assert table(found, "targets").log_frequency.isna().all()
    assert "nan" not in repr(compose(found)).replace("provenance", "").lower()


def test_rules_alone_give_no_provisional_scores(study):
    made = run(ready_set(study, pairs(3)), lambda target: [target.word])
    Study.objects.update(pipeline="")
    found = report(made, source=ScoreSource.SUGGESTIONS)
    assert pd.isna(found.targets.score).all()
    assert "no suggestions" in findings(found)
