"""People beside the model. Numbers are checked against sums that are worked out here."""

import numpy as np
import pytest
from scipy import stats

from annotation.resolution import ScoreSource
from cloze.models import Completion, ModelValue
from predictions.models import Run
from reports import exports
from reports.presentation import methods
from reports.presentation.document import compose
from tests.annotation.factories import pairs
from tests.cloze.factories import group_of
from tests.corpora.factories import ready_set
from tests.predictions.factories import run as model_run
from tests.reports.factories import findings, judge, report, rival_of, table
from tests.reports.test_links import follow_every_link

ITEMS = 12


def place(target):
    return int(target.sentence.item.code)


def people_hit(target):
    """Always in canonical order, and otherwise in one item of three."""
    return target.sentence.variant == "canonical" or place(target) % 3 == 0


def model_hits(target):
    return place(target) % 2 == 0


def answers(target):
    """Nobody filled the first item."""
    if place(target) > 1:
        return (
            {target.word: place(target), "casa": 2, "ora": 1, "": 5}
            if people_hit(target)
            else {"casa": 3, "mare": 1}
        )


@pytest.fixture
def run(study):
    sentences = ready_set(study, pairs(ITEMS))
    study.pipeline = ""
    study.save()
    sentences.refresh_from_db()
    return model_run(sentences, lambda t: ["casa", "##ora", t.word if model_hits(t) else "vita"])


def section(made):
    [found] = [each for each in compose(made).sections if each.name == "people"]
    return found


def prose(made):
    paragraphs = (block for block in section(made).blocks if block.kind == "paragraph")
    return " ".join(f"{each.lead} {each.text}" for each in paragraphs)


def test_every_comparison_and_every_link(run, annotator, tmp_path):
    group = group_of(run.sentence_set, answers)
    rival_of(run, model="other")
    for each in (run, group.run):
        judge(each, annotator)
    given = list(Completion.objects.order_by("pk"))
    probabilities = np.random.default_rng(0).uniform(size=len(given))
    ModelValue.objects.bulk_create(
        ModelValue(run=run, target=each.target, word=each.word, probability=probability)
        for each, probability in zip(given, probabilities, strict=True)
    )
    made = report(run)
    targets = [target for target in run.targets() if answers(target)]

    def row(name, **where):
        rows = table(made, name)
        for column, value in where.items():
            rows = rows[rows[column] == value]
        [found] = rows.itertuples()
        return found

    total = {"domain": "all", "variant": "all"}
    hits = row("people_scores", outcome="hit", **total)
    assert hits.n == len(targets) < run.targets().count()
    assert hits.people == pytest.approx(np.mean([people_hit(each) for each in targets]))
    assert hits.model == pytest.approx(np.mean([model_hits(each) for each in targets]))
    assert hits.difference == pytest.approx(hits.people - hits.model)

    marked = [each for each in targets if each.sentence.variant == "non_canonical"]
    order = row("people_variants", outcome="hit")
    cost = np.mean([not people_hit(each) for each in marked])
    assert (order.people, order.model, order.difference) == pytest.approx((cost, 0, cost))
    for text in (prose(made), findings(made)):
        assert "Word order does not change people's score as it does the model's." in text
        assert "People hit every target." not in text
    assert "People hit every target." in prose(report(run, variant="canonical"))

    def share_found(target):
        counts = {text: count for text, count in answers(target).items() if text}
        # The model's fragment is not people's word “ora”.
        proposed = ["casa", target.word] if model_hits(target) else ["casa"]
        return sum(counts.get(word, 0) for word in proposed) / sum(counts.values())

    found = row("people_found", outcome="found", **total)
    assert found.value == pytest.approx(np.mean([share_found(each) for each in targets]))
    spearman = stats.spearmanr([each.probability for each in given], probabilities).statistic
    cloze = row("people_cloze", unit="every_word", method="spearman", **total)
    assert (cloze.r, cloze.pairs) == (pytest.approx(spearman), ITEMS - 1)
    assert len(table(made, "people_words")) == len(given)
    assert f"“Students” filled {len(targets)} gaps" in methods.as_text(made)
    assert "difference" in follow_every_link(made, tmp_path)


def test_what_needs_no_grading_is_there_before_any(run, tmp_path):
    group_of(run.sentence_set, lambda target: {"casa": 1, "mare": 3})
    made = report(run, variant="canonical")
    assert "Scores cannot be compared yet." in prose(made)
    assert "The model finds 25% of people's answers." in prose(made)
    exports.write_folder(run, ScoreSource.ANNOTATORS, tmp_path)
    assert {"people.pdf", "people_cloze.csv"} <= {path.name for path in tmp_path.iterdir()}


def test_people_are_compared_only_with_a_model_that_saw_the_same(run):
    group_of(run.sentence_set, answers, name="Readers", saw="left")
    assert report(run).people == []
    assert "This run is not compared with “Readers”." in prose(report(run))
    left_to_right = rival_of(run, model="other", kind=Run.Kind.LEFT_TO_RIGHT)
    assert [each.name for each in report(left_to_right).people] == ["Readers"]
    assert "predicted none of the targets" in prose(report(left_to_right, domain="elsewhere"))
