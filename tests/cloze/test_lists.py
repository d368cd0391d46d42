"""How gaps are dealt into participants' lists."""

import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from cloze.collecting import lists


@given(st.integers(1, 12), st.integers(1, 4), st.integers(1, 3), st.integers(1, 14), st.integers())
def test_lists_repeat_no_item_and_fill_gaps_evenly(items, variants, words, length, seed):
    places = [(i, v) for i in range(items) for v in range(variants) for _ in range(words)]
    gaps = [lists.ListedGap(n, i, str(v), f"{i} {v}") for n, (i, v) in enumerate(places)]
    answers, chance = Counter(), random.Random(seed)
    for _ in range(10):
        dealt = lists.deal(gaps, answers, length, chance)
        assert len({gaps[n].item_id for n in dealt}) == len(dealt) == min(length, items)
        answers.update(dealt)
        counts = [answers[gap.target_id] for gap in gaps]
        assert max(counts) - min(counts) <= 1


def test_a_list_shares_the_variants_out_and_repeats_no_sentence():
    gaps = [lists.ListedGap(n, n // 2, "ab"[n % 2], str(n)) for n in range(40)]
    assert Counter(n % 2 for n in lists.deal(gaps, {}, 10, random.Random(1))) == {0: 5, 1: 5}
    twice = [lists.ListedGap(n, n, "a", "The same sentence.") for n in range(2)]
    assert len(lists.deal(twice, {}, 2, random.Random(1))) == 1
