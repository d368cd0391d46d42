"""Which columns say what item and variant each row is of."""

from collections.abc import Sequence
from itertools import combinations, groupby, pairwise
from math import prod

from corpora import experiments, numeric
from corpora.designs import MOST_VARIANTS
from corpora.files import run_ons
from corpora.files.columns import FURTHER_HEADERS, HEADERS
from corpora.files.sample import SampledTable
from corpora.files.tables import heading

MOST_FACTORS = 3
MOST_FACTOR_CANDIDATES = 12


def guess_variants(sample: SampledTable) -> None:
    if not sample.of("variant", "factors") and len(sample.of("word")) < 2:
        sample.give("variant", sample.headed(FURTHER_HEADERS["variant"])[:1])
    ids = sample.headed([*HEADERS["id"], *FURTHER_HEADERS["id"]], "id")
    ids = sample.of("id") if "id" in sample.chosen else list(dict.fromkeys(sample.of("id") + ids))
    experiment = sample.headed(experiments.HEADERS)
    shared_id = [column for column in ids if sample.repeats([*experiment, column])][:1]
    if not sample.of("variant", "factors") and shared_id and len(sample.of("word")) < 2:
        item = [*experiment, *shared_id]
        telling = _columns_that_tell_apart(sample, item) or _columns_that_restart(sample, item)
        sample.give("variant" if len(telling) == 1 else "factors", telling)
    if sample.of("variant", "factors", "word", "region", "position"):
        # `item` beside an `id` that counts the rows.
        sample.give("id", shared_id)
    if sample.of("word") and sample.of("text") and not shared_id:
        is_a_row_number = sample.repeats(sample.of("text", "variant"))
        if is_a_row_number:
            sample.take_back("id")
    if variant := sample.of("variant"):
        if sample.count(variant) > MOST_VARIANTS and not shared_id:
            sample.take_back("variant")
        else:
            sample.give("factors", _columns_that_cross(sample, variant))


def _factor_candidates(sample: SampledTable) -> list[str]:
    columns = [c for c in sample.free("structures") if not sample.mostly(c, numeric.is_number)]
    columns = [c for c in columns if heading(c) not in experiments.HEADERS]
    columns = [c for c in columns if not sample.mostly(c, lambda cell: cell.count(" ") > 2)]
    return [c for c in columns if 2 <= sample.count([c]) <= MOST_VARIANTS][:MOST_FACTOR_CANDIDATES]


def _columns_that_tell_apart(sample: SampledTable, item: list[str]) -> list[str]:
    """The fewest whose cells say which of an item's sentences a row has."""
    is_whole = sample.of("text") and not sample.of("region", "position")
    place = [] if is_whole else sample.of("position") or sample.of("region")
    words = sample.of("text") or sample.of("context", "word")
    if not (is_whole or place or sample.of("context")):
        return []

    def are_told_apart(columns: Sequence[str]) -> bool:
        key = [*item, *place, *columns]
        return sample.count([*key, *words]) == sample.count(key)

    def are_shared_by_items(columns: Sequence[str]) -> bool:
        kinds = sample.count(columns)
        return kinds <= MOST_VARIANTS and sample.count([*item, *columns]) > kinds

    if are_told_apart([]):
        return []
    candidates = _factor_candidates(sample)
    for size in range(1, MOST_FACTORS + 1):
        for columns in combinations(candidates, size):
            if are_shared_by_items(columns) and are_told_apart(columns):
                return list(columns)
    return []


def _columns_that_restart(sample: SampledTable, item: list[str]) -> list[str]:
    """In a list of words with no positions, those that change where a like sentence starts."""
    if not sample.of("word") or sample.of("text", "context", "position"):
        return []
    words = [word for (word,) in sample.tuples(sample.of("word"))]

    def divide_like_sentences(columns: Sequence[str]) -> bool:
        rows = zip(sample.tuples(item), sample.tuples(columns), words, strict=True)
        runs = [(key, [row[2] for row in run]) for key, run in groupby(rows, lambda row: row[:2])]
        if len(runs) > sample.count([*item, *columns]):
            return False
        by_item = sorted(((key[0], run) for key, run in runs), key=lambda entry: entry[0])
        alike = [
            run_ons.are_alike(first, second)
            for (one_item, first), (other_item, second) in pairwise(by_item)
            if one_item == other_item
        ]
        return sum(alike) > len(alike) / 2

    # The most that do, since one factor of two also divides an item into like halves.
    candidates = _factor_candidates(sample)
    sizes = range(1, MOST_FACTORS + 1)
    choices = (columns for size in sizes for columns in combinations(candidates, size))
    few_enough = (columns for columns in choices if sample.count(columns) <= MOST_VARIANTS)
    dividing = filter(divide_like_sentences, few_enough)
    return list(max(dividing, key=lambda columns: sample.count([*item, *columns]), default=()))


def _columns_that_cross(sample: SampledTable, variant: list[str]) -> list[str]:
    """Those whose levels the variant decides, and which give each variant exactly once."""
    variants = sample.count(variant)
    if variants < 4:
        return []
    decided = [c for c in _factor_candidates(sample) if sample.count([*variant, c]) == variants]
    for size in range(2, MOST_FACTORS + 1):
        for columns in combinations(decided, size):
            if prod(sample.count([c]) for c in columns) == sample.count(columns) == variants:
                return list(columns)
    return []
