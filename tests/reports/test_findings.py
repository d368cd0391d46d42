"""Findings claim only what the data show."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from django.db.models import F
from scipy import stats

from annotation.models import Suggestion
from annotation.resolution import ScoreSource
from annotation.statistics.jackknife import Clusters
from corpora.models import Target
from predictions.models import Prediction
from reports.analysis import domains, verdicts
from reports.analysis.sample import Sample
from reports.analysis.verdicts import Verdict
from reports.presentation.blocks import number, one, some
from reports.presentation.document import compose
from reports.statistics.correlation import Scatter
from reports.statistics.estimates import jointly
from semantics import wordnets
from tests.annotation.factories import pairs
from tests.corpora.factories import ready_set
from tests.predictions.factories import predict, run
from tests.reports.designed import with_units
from tests.reports.factories import findings, judge, report, rival_of, synthetic_run, table
from tests.reports.test_simulations import words
from tests.semantics.factories import add_wordnets


def with_candidates(found, **columns):
    """The same report, with other values in its candidates."""
    results = found.sample.results
    results = replace(results, candidates=results.candidates.assign(**columns))
    return replace(found, sample=Sample.of(found.stimuli, results, found.filters, []))


def test_a_link_that_only_hits_make_is_not_claimed(db):
    found = report(synthetic_run(1500)[0], source=ScoreSource.SUGGESTIONS)
    candidates = found.sample.results.candidates
    noise = np.random.default_rng(0).uniform(0, 0.2, len(candidates))
    is_of_a_hit = candidates.is_identical.groupby(candidates.target).transform("any")
    found = with_candidates(
        found, cosine=noise + is_of_a_hit, context_cosine=candidates.value + noise
    )
    document = compose(found)
    in_context, raw = document.sections[0].blocks[1:3]
    assert in_context.lead.startswith(
        "Among the words that were missed, scores rise with cosine in"
    )
    assert "little or no link with the cosine of raw embeddings. Hits make most" in raw.lead

    for name in ("sentences", "targets", "candidates"):
        assert table(found, name).context_cosine.notna().all()
    for name in ("correlations", "correlations_without_hits"):
        per_domain = some(table(found, name), measure="context_cosine", domain="poetry")
        assert per_domain.r.notna().sum() == 4 * 3 * 3
    assert some(found.steps, outcome="context_cosine").value.is_monotonic_increasing
    assert some(found.domain_tests, measure="context_cosine").p.notna().sum() == 8
    for each in document.tables:
        assert ("Cosine in context" in repr(each)) == ("Cosine" in repr(each)), each.title


def test_missing_cosines_in_context_are_owned_up_to(db):
    found = report(synthetic_run(40)[0])
    cosines = found.sample.results.candidates.cosine
    assert "This run has no cosine in context" in findings(
        with_candidates(found, context_cosine=np.nan)
    )
    partly = with_candidates(found, context_cosine=cosines[:100])
    share = partly.sample.results.candidates.query("kind == 'word'").context_cosine.notna().mean()
    assert f"Cosine in context is known for {share:.0%} of" in findings(partly)
    assert "is known for" not in findings(with_candidates(found, context_cosine=cosines))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.01, 0.9, Verdict.HIGHER),
        (-0.9, -0.01, Verdict.LOWER),
        (-0.1, 0.12, Verdict.NEGLIGIBLE),
        (-0.39, 1.0, Verdict.TOO_FEW),
        (np.nan, np.nan, Verdict.TOO_FEW),
    ],
)
def test_only_a_narrow_interval_means_no_effect(low, high, expected):
    assert verdicts.verdict(low, high, 0.15) is expected


def test_an_unfinished_study_says_so(db):
    text = findings(report(synthetic_run(180, graded=0.3)[0]))
    assert "This study is unfinished:" in text
    assert "more pairs would halve the interval of the main correlation" in text
    assert "There are too few pairs yet to say" in text
    assert "no link" not in text and "about the same" not in text


def test_that_many_more_items_do_halve_the_interval():
    def correlations(items, studies=200):
        item, score, measure = words(items * studies, seed=items)
        scatter = Scatter(score, measure, Clusters(item % items, item // items, studies))
        return pd.DataFrame(scatter.correlation("pearson"))

    few = correlations(12)
    more = np.median([verdicts.items_to_halve(row) for row in few.itertuples()])
    many = correlations(12 + int(more))
    assert (many.high - many.low).mean() / (few.high - few.low).mean() == pytest.approx(
        0.5, abs=0.07
    )


def test_an_interval_misses_zero_just_when_its_p_is_under_the_level():
    chance = np.random.default_rng(0)
    for _ in range(200):
        both = pd.DataFrame(
            {
                "value": chance.normal(size=2),
                "error": chance.uniform(0.2, 1, 2),
                "freedom": [4.0, 11],
            }
        )
        assert (domains.widest_difference(both).low > 0) == (domains.test(both)["p"] < 0.05)
    tests = pd.DataFrame({"value": chance.normal(0, 3, 2000), "error": 1.0, "freedom": 9.0})
    tests["p"] = 2 * stats.t.sf(tests.value.abs(), 9)
    joint = SimpleNamespace(**jointly(tests, pd.Series(chance.integers(1, 12, 2000))))
    assert ((joint.joint_low * joint.joint_high > 0) == (joint.p_joint < 0.05)).all()


def test_word_order_has_one_p_value_on_every_page(db):
    found = report(synthetic_run(180)[0])
    p = f"{one(found.word_order).p:.3f}"
    assert f"p = {p})" in findings(found)
    document = compose(found)
    # The mixed models adjust for other terms, and say that this is why theirs differ.
    [models] = [each for each in document.sections if each.name == "models"]
    assert "The findings quote the unadjusted tests" in models.blocks[0].text
    tested = [each for each in document.tables if "p" in each.header and each not in models.blocks]
    [of_order] = [each for each in tested if "canonical" in repr(each.rows + each.header).lower()]
    assert of_order.rows[0][of_order.header.index("p")].text == p


def test_a_comparison_of_runs_names_each_outcome_that_differs(study, annotator):
    made = run(ready_set(study, pairs(6)), ["casa"])
    judge(made, annotator)
    other = run(made.sentence_set, {}, model="other", model_label="Other")
    for place, target in enumerate(made.targets()):
        predict(other, ["casa"], [target], surprisal=3.0 + place % 5)
    assert "a left-to-right one" not in findings(report(made))
    other.kind = other.Kind.LEFT_TO_RIGHT
    other.save()
    assert "from the text to the left of the word" in findings(report(other))
    text = findings(report(made))
    assert "A masked model sees both sides of a word, and a left-to-right one only" in text
    assert "whether the score in “Other” differs from that in this run" in text
    assert "Surprisal is lower in “Other” than in this run." in text


def test_both_effects_of_frequency_and_the_words_that_cannot_be_hit(db):
    made, _ = synthetic_run(400)
    found = report(made)
    targets = table(found, "targets")
    for formula in ("log_frequency", "log_frequency + pieces"):
        fit = smf.ols(f"score ~ {formula} + variant + domain", targets).fit()
        assert f" {fit.params.log_frequency:.3f} (95%".replace("-", "−") in findings(found)
    assert f"{(some(targets, domain='poetry').pieces > 1).mean():.0%} in poetry" in findings(found)
    whole_words = rival_of(made, model="other", mode="whole_words")
    whole_words.predictions.update(pieces=3)
    assert "cannot hit" not in findings(report(whole_words))


def test_chance_deals_candidates_to_another_items_target_of_the_same_category(
    study, settings, tmp_path
):
    texts = ["Il gatto è qui.", "I cani e io.", "Io corro."]
    made = run(ready_set(study, [("poetry", text, text) for text in texts]), {})
    Target.objects.filter(word="cani").update(lemma="cane", morphology="Number=Plur")
    Target.objects.filter(word="corro").update(category="VERB")
    predict(made, {"gatto": ["gatto"], "cani": ["##ora", "gatti"], "corro": ["corro"]})
    for target in Target.objects.filter(word="cani"):
        analysis = {"lemma": "gatto", "category": "NOUN", "morphology": "Number=Plur"}
        Suggestion.objects.create(target=target, word="gatti", step=3, **analysis)
    found = report(made, source=ScoreSource.SUGGESTIONS)
    # “gatti” for “gatto” is its word in another form, and “gatto” for “cani” disagrees in number.
    assert list(found.dealt.other_score) == pytest.approx([0.8, 0.8, 0.2, 0.2])
    misses = one(table(found, "chance"), targets="misses")
    assert (misses.suggested, misses.chance, misses.n) == pytest.approx((0.3, 0.2, 2))

    # Dealt words are looked up in the wordnet that made the suggestions, and in no other.
    Suggestion.objects.update(wordnet="pets")
    assert report(made, source=ScoreSource.SUGGESTIONS).dealt.empty
    add_wordnets(settings, tmp_path, ["it"], synsets={"pet-n": ("pet", "gatto cane", "")})
    Suggestion.objects.update(wordnet=wordnets.of_study(study).source)
    related = report(made, source=ScoreSource.SUGGESTIONS).dealt
    assert list(related.other_score) == pytest.approx([0.8, 0.8, 0.5, 0.5])

    Suggestion.objects.update(morphology=None)
    assert "There is no chance level" in findings(report(made, source=ScoreSource.SUGGESTIONS))


def test_candidates_that_annotators_graded_have_one_row_rightly_named(study, annotator):
    made = run(ready_set(study, pairs(4)), lambda t: ["casa", "cosa" if t.start else t.word])
    judge(made, annotator, {"casa": 3}, start__gt=0)
    [of_candidates] = [
        each for each in compose(report(made)).tables if "over candidates" in each.title
    ]
    labels = [row[0].text for row in of_candidates.rows]
    assert "Cosine, without hits" in labels and not any("with hits" in label for label in labels)


def test_findings_give_a_direction_in_words_whichever_way_a_table_subtracts(db):
    made, _ = synthetic_run(120)
    Prediction.objects.update(surprisal=2 + F("pk") % 3)
    marked = Prediction.objects.filter(target__sentence__variant="non_canonical")
    marked.update(surprisal=F("surprisal") + 5)
    found = report(with_units(made))
    is_marked = found.sample.sentences.variant == "non_canonical"
    extra_bits = 5 * found.units.sentence.map(is_marked)
    found = replace(
        found,
        units=found.units.assign(surprisal=found.units.surprisal + extra_bits),
        totals=found.totals + extra_bits.groupby(found.units.sentence).sum(),
    )
    targets = one(table(found, "word_order"), grouping="all", outcome="surprisal")
    sentences = one(table(found, "minimal_pairs"), grouping="all")
    assert targets.difference < 0 < sentences.difference

    text = findings(found)
    assert (
        f"{number(-targets.difference)} bits lower in canonical order "
        f"(95% interval {number(-targets.high)} to {number(-targets.low)}, p < 0.001)"
    ) in text
    assert (
        f"{number(sentences.difference)} bits higher in non-canonical order "
        f"(95% interval {number(sentences.low)} to {number(sentences.high)}, p < 0.001)"
    ) in text
