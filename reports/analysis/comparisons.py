"""The same words under two conditions: in two word orders, or in two runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from reports.analysis.cells import compare, family
from reports.analysis.data import Settings
from reports.analysis.sample import Sample
from reports.terms import ALL, CANONICAL, NON_CANONICAL, OUTCOMES


@dataclass(frozen=True)
class Rival:
    """Another run of the same sentences, with the outcomes of its counted targets."""

    settings: Settings
    outcomes: pd.DataFrame

    @classmethod
    def of(cls, sample: Sample) -> "Rival":
        return cls(sample.results.settings, sample.counted[list(OUTCOMES)].add_prefix("other_"))


def word_order(sample: Sample) -> pd.DataFrame:
    """Canonical less non-canonical. Each grouping is a family of tests."""
    twins = sample.twins
    structures = sample.pairs.structures.map(dict.fromkeys).map(list).explode().dropna()
    # The commonest first, then in file order.
    names = structures.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    structure = structures.astype(pd.CategoricalDtype(names)).rename("structure")
    by_structure = twins.reset_index(drop=True).merge(structure, left_on="pair", right_index=True)
    groupings = {"domain": twins, "structure": by_structure, "opening": twins}
    families = [compare(twins, []).assign(grouping=ALL, group=ALL)] + [
        compare(points, [name]).rename(columns={name: "group"}).assign(grouping=name)
        for name, points in groupings.items()
    ]
    table = pd.concat(map(family, families), ignore_index=True)
    return table.rename(columns={"own": NON_CANONICAL, "other": CANONICAL})


def differences(one: Settings, other: Settings) -> str:
    names = ["model" if one.model != other.model else "revision", "context", "mode"]
    return " and ".join(name for name in names if getattr(one, name) != getattr(other, name))


def runs(sample: Sample, rivals: Sequence[Rival]) -> pd.DataFrame:
    """Each other run less this one, on the targets that both count. All are one family."""
    own, tables = sample.results.settings, []
    for rival in rivals:
        shared = sample.counted.join(rival.outcomes, how="inner")
        subsets = {ALL: shared}
        if own.mode != rival.settings.mode:
            subsets["several_pieces"] = shared[shared.pieces > 1]
        about = {"run": rival.settings.label, "differs_in": differences(own, rival.settings)}
        tables += [
            compare(points, []).assign(**about, targets=name) for name, points in subsets.items()
        ]
    if not tables:
        return pd.DataFrame()
    table = family(pd.concat(tables, ignore_index=True))
    return table.rename(columns={"own": "this_run", "other": "other_run"})
