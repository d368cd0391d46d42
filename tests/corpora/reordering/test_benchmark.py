import pytest

from benchmarks import bench_reordering as bench
from benchmarks import reordering_samples as samples
from corpora.reordering.proposals import propose
from tests.corpora.reordering import trees


@pytest.mark.parametrize(
    ("draft", "construction"),
    [
        ("I have read that book.", "topicalisation"),
        ("My aunt lives here.", "dislocation"),
        ("A tower stood on the hill.", "inversion"),
        ("Ann walks when she can.", samples.UNMARKED),
    ],
)
def test_an_english_sentence_is_marked_by_its_tree(draft, construction):
    _, tokens = trees.tree(trees.ENGLISH[draft])
    assert samples.english_construction(tokens) == construction


def test_a_draft_that_changed_since_its_verdict_is_named_and_counts_as_needing_an_edit():
    text, tokens = trees.tree(trees.ENGLISH["He was happy."])
    sample = samples.Sample("mine", "s1", text, tokens, "topicalisation")
    judged = bench.Drafted(sample, bench.TREEBANK, propose(text, tokens, "en"))
    changed = bench.Drafted(sample, bench.TREEBANK, propose(text, [], "en"))
    figures = bench.tally([judged, changed], {judged.key: bench.NO_EDIT})
    assert figures["need_no_edit"] == "1 of 2"
    assert figures["changed_since_judged"] == ["s1"]


def test_the_distance_is_the_share_of_pairs_of_words_in_the_other_order():
    assert bench.order_distance("Anna la legge", "anna legge") == 0
    assert bench.order_distance("a b c", "c b a") == 1
    assert bench.order_distance("a b c", "b a c") == pytest.approx(1 / 3)
