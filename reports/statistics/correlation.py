"""Pearson's r, Spearman's ρ and Kendall's τ-b, for many cells at once.

A library call for each cell and each group left out would take minutes on a large study. These
give the same numbers from sums, at a cost that does not grow with the number of cells.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from annotation.statistics.jackknife import Clusters, Floats, Integers
from reports.statistics.estimates import TINY, Columns, estimates

FEWEST_POINTS = 3
CONSTANT_SCORES = "the scores have no variance"


class Ranking:
    """Compares each point with the others of its block. `code` is a value's place in sort order."""

    def __init__(self, block: Integers, code: Integers) -> None:
        # NumPy sorts small integers by radix, in linear time.
        self.order = np.lexsort(
            [k.astype(np.min_scalar_type(k.max(initial=0))) for k in (code, block)]
        )
        block, code = block[self.order], code[self.order]
        is_new = np.ones(len(code), bool)
        is_new[1:] = (block[1:] != block[:-1]) | (code[1:] != code[:-1])
        self.tie = np.empty_like(code)
        self.tie[self.order] = is_new.cumsum() - 1
        self.block_of_tie = block[is_new]
        self.ties_in_block = np.bincount(self.block_of_tie)
        self.block_ends = self.ties_in_block.cumsum()
        self.block_starts = self.block_ends - self.ties_in_block

    def balance_of_ties(self, sizes: Integers) -> Integers:
        """For each tie, the points below it less those above. `sizes` has each tie's points."""
        passed = np.zeros(len(sizes) + 1, np.int64)
        sizes.cumsum(out=passed[1:])
        around_block = passed[self.block_starts] + passed[self.block_ends]
        return passed[:-1] + passed[1:] - around_block.repeat(self.ties_in_block)

    def untied(self) -> Floats:
        """For each point, how many others differ from it."""
        sizes = np.bincount(self.tie)
        in_block = np.bincount(self.block_of_tie, sizes).astype(float)[self.block_of_tie]
        return (in_block - sizes)[self.tie]


def concordance(block: Integers, x: Integers, y: Integers) -> Floats:
    """For each point, the concordant less the discordant points of its block."""
    total = np.zeros(len(x))
    bits = int(x.max(initial=0)).bit_length()
    # Two points meet once, at the highest bit in which their x differs.
    for bit in range(bits):
        ranking = Ranking(((block << bits) | x) >> (bit + 1), y)
        # Each tie is split in two, for its points with this bit off and on.
        half = 2 * ranking.tie + (x >> bit & 1)
        lower, upper = np.bincount(half, minlength=2 * len(ranking.block_of_tie)).reshape(-1, 2).T
        against_other_half = [-ranking.balance_of_ties(upper), ranking.balance_of_ties(lower)]
        total += np.column_stack(against_other_half).take(half)
    return total


class Scatter:
    """Points (x, y) in cells. Kendall's τ is quickest when x has few distinct values."""

    def __init__(self, x: Floats, y: Floats, clusters: Clusters) -> None:
        self.values = x, y
        self.clusters = clusters
        self.codes = [pd.factorize(x, sort=True)[0], np.unique(y, return_inverse=True)[1]]
        self.rankings = [Ranking(clusters.cell, code) for code in self.codes]

    def _over_couples(self, in_cell: Floats, in_group: Floats) -> Floats:
        """A sum over couples of points, from each point's share in its cell and in its group."""
        in_cell, in_group = self.clusters.group_sums(in_cell), self.clusters.group_sums(in_group)
        whole = in_cell.sum(axis=1, keepdims=True)
        # Leaving a group out removes its couples from both ends, and so its inner ones twice.
        return np.hstack([whole, whole - 2 * in_cell + in_group])

    @cached_property
    def untied(self) -> list[Floats]:
        groups = self.clusters.cell_and_group
        return [
            self._over_couples(ranking.untied(), Ranking(groups, code).untied())
            for ranking, code in zip(self.rankings, self.codes, strict=True)
        ]

    def pearson(self) -> Floats:
        sums, cell = self.clusters.sums, self.clusters.cell
        n = sums(np.ones(len(cell)))
        x, y = (values - (sums(values) / n)[cell, 0] for values in self.values)
        sum_x, sum_y = sums(x), sums(y)
        spread_x = sums(x * x) - sum_x**2 / n
        spread_y = sums(y * y) - sum_y**2 / n
        shared_spread = sums(x * y) - sum_x * sum_y / n
        return shared_spread / np.sqrt(spread_x * spread_y)

    def spearman(self) -> Floats:
        clusters = self.clusters
        # With each cell's points side by side, its sums are several times as quick.
        order = self.rankings[1].order
        ties = [ranking.tie[order] for ranking in self.rankings]
        sizes = [np.bincount(tie) for tie in ties]
        group, is_used = clusters.group[order], clusters.points > 0
        starts = (clusters.points.cumsum() - clusters.points)[is_used]

        def balances(axis: int, left_out: Integers) -> Floats:
            """A balance is twice the rank, less twice the mean rank."""
            remaining = sizes[axis].copy()
            np.subtract.at(remaining, ties[axis][left_out], 1)
            by_point = self.rankings[axis].balance_of_ties(remaining).astype(float).take(ties[axis])
            by_point[left_out] = 0
            return by_point

        result = np.full((len(is_used), 1 + clusters.width), np.nan)
        # No point is in the group -1, which so gives the whole cell.
        for number in range(-1, clusters.width):
            left_out = np.flatnonzero(group == number)
            x, y = balances(0, left_out), balances(1, left_out)
            xy, xx, yy = (np.add.reduceat(product, starts) for product in (x * y, x * x, y * y))
            result[is_used, 1 + number] = xy / np.sqrt(xx * yy)
        return result

    def kendall(self) -> Floats:
        blocks = self.clusters.cell, self.clusters.cell_and_group
        balance = self._over_couples(*(concordance(block, *self.codes) for block in blocks))
        return balance / np.sqrt(self.untied[0] * self.untied[1])

    @np.errstate(invalid="ignore", divide="ignore")
    def correlation(self, method: str, if_x_is_constant: str = CONSTANT_SCORES) -> Columns:
        """`value`, `low` and `high` are correlations; `z` and `error` are on Fisher's scale."""
        clusters, (statistic, variance) = self.clusters, METHODS[method]
        n = clusters.points
        varies = [untied > 0 for untied in self.untied]
        defined = varies[0] & varies[1] & (n >= FEWEST_POINTS)[:, None]
        r = np.where(defined, statistic(self).clip(-1, 1), np.nan)
        is_perfect = np.abs(r) > 1 - TINY
        z = np.where(is_perfect, np.nan, np.arctanh(r))
        is_fisher = n == clusters.pairs
        fisher = np.sqrt(variance(r[:, 0], n))
        table = estimates(
            z[:, 0],
            np.where(is_fisher, np.where(np.isfinite(fisher), fisher, np.nan), clusters.error(z)),
            np.where(is_fisher, np.inf, clusters.groups - 1),
            clusters,
            np.select(
                [n < FEWEST_POINTS, ~varies[0][:, 0]],
                ["too few points", if_x_is_constant],
                "the measure has no variance",
            ),
        )
        table["reason"][is_perfect[:, 0]] = "a perfect correlation"
        table["note"][is_perfect[:, 0]] = "interval undefined: a perfect correlation"
        kind = np.select([np.isnan(table["low"]), is_fisher], ["", "fisher_z"], "jackknife")
        ends = {end: np.tanh(table[end]) for end in ("low", "high")}
        return table | ends | {"z": z[:, 0], "value": r[:, 0], "interval": kind.astype(object)}


# With each, the variance of Fisher's z for independent points: Fisher's, Bonett and Wright's,
# and Fieller, Hartley and Pearson's.
METHODS: dict[str, tuple[Callable[[Scatter], Floats], Callable[[Floats, Integers], Floats]]] = {
    "pearson": (Scatter.pearson, lambda r, n: 1 / (n - 3)),
    "spearman": (Scatter.spearman, lambda r, n: (1 + r**2 / 2) / (n - 3)),
    "kendall": (Scatter.kendall, lambda r, n: 0.437 / (n - 4)),
}
