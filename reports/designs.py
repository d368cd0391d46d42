"""The designs of a report's sets, seen as one. Variants go by `terms.variant_key`."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from corpora.designs import Design
from reports.terms import variant_key


@dataclass(frozen=True)
class VariantContrast:
    """A variant, and the baseline that its set compares it with."""

    variant: str
    baseline: str


@dataclass(frozen=True)
class PooledDesign:
    """Sets share a variant by its name, and a contrast if their baseline is the same too."""

    of_sets: tuple[Design, ...]

    @cached_property
    def labels(self) -> dict[str, str]:
        return {
            variant_key(variant): design.label(variant)
            for design in self.of_sets
            for variant in design.variants
        }

    @property
    def variants(self) -> list[str]:
        return list(self.labels)

    def label(self, variant: str) -> str:
        return self.labels.get(variant, variant)

    @property
    def baselines(self) -> list[str]:
        """One for each set."""
        return [variant_key(design.baseline) for design in self.of_sets]

    @cached_property
    def contrasts(self) -> list[VariantContrast]:
        found = (
            VariantContrast(variant_key(variant), variant_key(design.baseline))
            for design in self.of_sets
            for variant in design.others
        )
        return list(dict.fromkeys(found))

    @property
    def factors(self) -> list[str]:
        return list(dict.fromkeys(factor for design in self.of_sets for factor in design.factors))

    @cached_property
    def shared_factors(self) -> dict[str, tuple[str, ...]]:
        """Each factor's levels, the baseline's first. Empty unless every set is crossed alike."""
        first = self.of_sets[0]
        if any(
            (each.factors, each.baseline) != (first.factors, first.baseline)
            for each in self.of_sets
        ):
            return {}
        variants = (first.baseline, *first.others)
        return {
            factor: tuple(dict.fromkeys(levels[variant] for variant in variants))
            for factor, levels in first.factors.items()
        }

    @cached_property
    def self_evident_factors(self) -> set[str]:
        """Those whose name only lists their levels, as a guessed `reduced/unreduced` does.

        One that shares a level with another factor is not, since only names tell the two apart.
        """
        levels_of: dict[str, set[str]] = defaultdict(set)
        for design in self.of_sets:
            for factor, by_variant in design.factors.items():
                levels_of[factor].update(by_variant.values())
        uses = Counter(level for levels in levels_of.values() for level in levels)
        return {
            factor
            for factor, levels in levels_of.items()
            if set(factor.split("/")) == levels and all(uses[level] == 1 for level in levels)
        }

    def levels(self, factor: str) -> dict[tuple[int, str], str]:
        """The factor's level, by the set's place in the report and the variant."""
        return {
            (set_number, variant_key(variant)): level
            for set_number, design in enumerate(self.of_sets)
            for variant, level in design.factors.get(factor, {}).items()
        }

    @property
    def is_paper(self) -> bool:
        return all(design.is_paper for design in self.of_sets)

    @property
    def item_noun(self) -> str:
        nouns = {design.item_noun for design in self.of_sets}
        return nouns.pop() if len(nouns) == 1 else "item"
