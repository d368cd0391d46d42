"""Which targets count, and what they score."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from annotation.models import Judgement, Suggestion
from annotation.resolution import ScoreSource
from corpora.models import Item, Target
from predictions.models import Candidate
from reports.analysis.sample import Sample
from reports.presentation.blocks import one, some
from reports.presentation.document import compose
from reports.terms import Filters
from semantics import similarities
from semantics.models import SelectedSimilarity, SimilarityValue
from semantics.science.presets import PRESETS
from semantics.upgrading import drop_associations_with_itself
from tests.annotation.factories import decide, one_target, pairs, team
from tests.corpora.factories import ready_set
from tests.predictions.factories import predict, run
from tests.reports.factories import judge, report, synthetic_run, table
from tests.semantics.factories import method


def test_the_best_candidate_is_the_earliest_of_equals_even_when_one_is_a_mean(study):
    made = one_target(study, ["uno", "due", "tre"])
    for member, step in zip(team(study, 2), (2, 4), strict=True):
        judge(made, member, {"uno": 1, "due": 3, "tre": step})
    row = one(table(report(made), "targets"))
    assert (row.score, row.cosine, row.best_cosine, row.best_probability) == (0.3, 0.5, 0.4, 0.2)


def test_a_spelling_variant_is_a_hit_valued_by_its_rank(study, annotator):
    made = one_target(study, ["cane", "gattto"])
    judge(made, annotator, {"gattto": 9})
    row = one(table(report(made), "targets"))
    assert (row.score, row.hit, row.hit_rank) == (0.99, 1, 2)


def test_a_hit_has_a_score_but_no_place_among_candidates(study):
    found = report(one_target(study, ["a1", "a2", "a3", "a4", "Gatto"]))
    assert list(found.sentences.score) == [0.95]
    assert one(found.correlations, unit="candidate").n == 0


def test_only_the_finished_start_counts_until_the_gap_is_excluded(study, admin, annotator):
    made = run(ready_set(study, pairs(5)))
    order = list(Item.objects.order_by("draw"))
    gap = Target.objects.filter(sentence__item=order[2]).last()
    judge(made, annotator, pk__in=Target.objects.exclude(pk=gap.pk))
    found = report(made)
    assert set(found.pairs.id) == {order[0].code, order[1].code}
    assert found.sentences.score.notna().sum() == one(found.correlations).n == 4
    assert (one(found.coverage).scored, one(found.coverage).counted_targets) == (29, 12)
    for domain in ("poetry", "newswire"):
        assert list(report(made, domain=domain).pairs.id) == list(
            some(found.pairs, domain=domain).id
        )

    decide(admin, gap.pk, is_excluded=True)
    found = report(made)
    row = one(found.coverage)
    assert (row.counted_pairs, row.counted_targets, row.excluded) == (5, 29, 1)
    assert (found.sentences.masked.sum(), one(found.word_order).n) == (29, 14)


def test_a_study_graded_to_a_tenth_is_not_biased(db):
    whole = report(synthetic_run(2000)[0])
    stimuli, results, targets = whole.stimuli, whole.sample.results, whole.sample.targets
    chance, ours, naive = np.random.default_rng(0), [], []
    for _ in range(60):
        draw = pd.Series(chance.permutation(len(stimuli.items)) / len(stimuli.items))
        # The pairs in hand at the end are graded in part, as a team leaves them.
        done = targets.item.map(draw) + chance.uniform(0, 0.02, len(targets)) < 0.11
        candidates = results.candidates
        known = candidates.target.map(done) | (candidates.kind != "word")
        sample = Sample.of(
            replace(stimuli, items=stimuli.items.assign(draw=draw)),
            replace(results, candidates=candidates.assign(value=candidates.value.where(known))),
            Filters(),
            [],
        )
        assert 0.08 < sample.items.counted.mean() < 0.12
        ours.append(sample.counted.score.mean())
        naive.append(sample.targets.score.mean())
    assert np.mean(ours) == pytest.approx(targets.score.mean(), abs=0.01)
    assert np.mean(naive) > targets.score.mean() + 0.2


def test_a_run_in_progress_counts_what_it_has_finished(study):
    made = run(ready_set(study, pairs(3)), {})
    first = Item.objects.earliest("draw")
    predict(made, lambda target: [target.word], Target.objects.filter(sentence__item=first))
    found = report(made)
    assert list(found.pairs.id) == [first.code]
    assert "The run has not yet predicted 12 targets." in compose(found).coverage


def test_sources_are_never_mixed(db):
    made, _ = synthetic_run(graded=0)
    assert report(made).sample.counted.empty
    provisional = report(made, source=ScoreSource.SUGGESTIONS)
    assert one(provisional.coverage).counted_pairs == 12
    assert set(table(provisional, "sentences").source) == {"suggestions"}


def test_single_variants_unaligned_words_and_pairs_without_targets(study, annotator):
    rows = [
        ("poetry", "Dorme il gatto.", "Il gatto dorme bene."),
        ("poetry", None, "Il cane corre."),
        ("poetry", "Io no.", "No, io."),
    ]
    made = run(ready_set(study, rows), lambda target: [target.word.lower()])
    found = report(made)
    counts = ["tokens", "masked", "hits_non_canonical", "hits_canonical"]
    assert found.pairs[counts].fillna(-1).to_numpy().tolist() == [
        [3, 2, 2, 3],
        [3, 2, -1, 2],
        [2, 0, 0, 0],
    ]
    hits = one(found.ratios, ratio="hits")
    assert (hits.numerator, hits.denominator) == (2, 2)
    assert list(found.sentences.id) == ["1", "1", "2"]
    assert len(compose(found).figures) == 6


def test_the_same_judgement_everywhere_is_undefined_with_the_reason(study):
    made = run(ready_set(study, pairs(6)), ["casa", "cosa"])
    for member in team(study, 2):
        judge(made, member, 3)
    found = report(made)
    assert found.correlations.r.isna().all()
    measured = found.correlations[found.correlations.measure != "context_cosine"]
    assert set(measured.note) == {"undefined: the scores have no variance"}
    assert found.regression.value.isna().all()
    document = compose(found)
    assert "undefined (the scores have no variance)" in document.sections[0].blocks[1].text
    assert any("α" in line and "undefined" in line for line in found.grading)
    assert "nan" not in repr(document).replace("provenance", "").lower()


def test_a_domain_named_all_is_not_the_total(study):
    rows = [(name, "Dorme il gatto.", None) for name in ("all", "all", "all (domain)", "news")]
    made = run(ready_set(study, rows), ["gatto", "dorme"])
    coverage = report(made).coverage
    assert dict(zip(coverage.domain, coverage.pairs, strict=True)) == {
        "all": 4,
        "all (domain)": 2,
        "all (domain) (domain)": 1,
        "news": 1,
    }
    assert list(report(made, domain="all (domain)").pairs.id) == ["1", "2"]


def test_hundreds_of_domains_are_all_computed_and_few_are_shown(db):
    made, _ = synthetic_run(2000)
    for pair in Item.objects.filter(position__gte=20):
        Item.objects.filter(pk=pair.pk).update(domain=f"poet {pair.position}")
    found = report(made)
    assert found.correlations.domain.nunique() == 183
    assert some(found.regression, term="other_domains").p.notna().all()
    assert max(len(each.rows) for each in compose(found).tables) <= 60


@pytest.mark.parametrize(
    ("chosen", "where"),
    [
        ({"domain": "poetry"}, {"sentence__item__domain": "poetry"}),
        ({"variant": "canonical"}, {"sentence__variant": "canonical"}),
        ({"band": "low"}, {"band": "low"}),
        ({"structure": "fronting"}, {"sentence__item__structures__0": "fronting"}),
        ({"domain": "absent"}, {"sentence__item__domain": "absent"}),
    ],
)
def test_a_filter_keeps_just_its_targets(db, chosen, where):
    found = report(synthetic_run()[0], **chosen)
    expected = Target.objects.filter(**where)
    assert sorted(found.targets.word) == sorted(expected.values_list("word", flat=True))
    assert found.sentences.masked.sum() == len(expected)
    assert compose(found).is_empty == (not expected)


def test_runs_are_compared_on_the_targets_that_both_count(study, annotator):
    sentences = ready_set(study, pairs(4))
    single = run(sentences, {})
    predict(single, ["casa"], Target.objects.filter(word__startswith="nero"), pieces=2)
    predict(single, ["casa"])
    judge(single, annotator, 3)
    whole = run(sentences, {}, mode="whole_words")
    last = Item.objects.latest("draw")
    predict(whole, lambda target: [target.word], Target.objects.exclude(sentence__item=last))
    rows = some(report(single).runs, outcome="score")
    assert rows[["run", "differs_in", "targets", "n"]].to_numpy().tolist() == [
        ["Test model, whole words", "mode", "all", 18],
        ["Test model, whole words", "mode", "several_pieces", 6],
    ]
    assert list(rows.difference) == pytest.approx([0.7, 0.7])


def test_a_further_measure_is_missing_where_unknown_and_marked_if_circular(study, annotator):
    rows = [("poetry", "Il gatto dorme.", None), ("poetry", "Il cane e il governo.", None)]
    made = run(ready_set(study, rows), ["micio", "##micio"])
    judge(made, annotator, 6, word="gatto")
    judge(made, annotator, 3)
    measure = similarities.select(study, method(study, uses_wordnet=True))
    for word, value in {"gatto": 0.9, "cane": 0.4, "governo": 0.0, "dorme": None}.items():
        key = {"target": Target.objects.get(word=word), "word": "micio"}
        SimilarityValue.objects.create(**key, similarity=measure, value=value)
        Suggestion.objects.create(**key, step=3)
    name = measure.name
    found = report(made)
    known = table(found, "targets").dropna(subset=name)
    assert list(known.word) == ["gatto", "cane", "governo"]
    row = one(found.correlations, measure=name, unit="target")
    assert (row.r, row.n) == pytest.approx((known.score.corr(known[name]), 3))
    assert (row.measure_coverage, row.circular) == (0.75, False)
    assert one(found.correlations, measure=name, unit="candidate").n == 3
    assert list(found.sample.weighted(name).score) == [0.6, 0.3]

    assert Suggestion.objects.update(wordnet="omw-it:1.4")
    assert not one(report(made).overall, measure=name).circular
    assert one(report(made, source=ScoreSource.SUGGESTIONS).overall, measure=name).circular
    Judgement.objects.update(suggested=3)
    assert "(circular)" in repr(compose(report(made)))


def test_a_report_does_not_depend_on_ids_or_the_order_of_rows(study, annotator):
    def made(name, order):
        made = run(ready_set(study, pairs(5), name), {})
        Item.objects.filter(sentence_set=made.sentence_set).update(draw=0.5)
        for target in made.targets().order_by(order):
            predict(made, ["casa", target.word] if target.start else ["cosa"], [target])
        judge(made, annotator, {"casa": 6})
        return report(made)

    first, second = made("One", "pk"), made("Two", "-pk")
    for name in ("sentences", "candidates", "correlations", "word_order", "regression"):
        assert table(first, name).replace("One", "Two").equals(table(second, name))


def test_a_hits_stored_association_with_itself_is_dropped(study):
    made = one_target(study, ["gatto", "micio"])
    for preset in ("pmi-ir", "lsa"):
        about = {"name": preset, "description": PRESETS[preset].description, "uses_wordnet": False}
        selected = SelectedSimilarity.objects.create(study=study, **about)
        for word in ("gatto", "micio"):
            selected.pairs.create(target=made.targets().get(), word=word, value=0)
    drop_associations_with_itself(SimilarityValue.objects.all(), Candidate.objects.all())
    candidates = table(report(made), "candidates")
    assert candidates[["pmi-ir", "lsa"]].isna().to_numpy().tolist() == [[1, 0], [0, 0]]
