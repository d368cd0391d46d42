"""A mixed model's terms in words, with why any was dropped and why a model has no fit."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from reports.statistics.mixed.results import (
    Dropped,
    LevelContrast,
    Obstacle,
    Reason,
    Term,
    TermRole,
)

FIXED_NAMES = {TermRole.INTERCEPT: "Intercept", TermRole.LOG_FREQUENCY: "Log frequency"}
# `{}` stands for the term's columns, or its contrasts.
SUBJECTS = {
    TermRole.MAIN_EFFECT: "The effect of {}",
    TermRole.INTERACTION: "The interaction of {}",
    TermRole.LOG_FREQUENCY: "Log frequency",
    TermRole.DOMAIN: "The effect of domain",
    TermRole.ITEM_INTERCEPT: "The intercept by item",
    TermRole.WORD_INTERCEPT: "The intercept by {}",
    TermRole.ANNOTATOR_INTERCEPT: "The intercept by annotator",
    TermRole.ITEM_SLOPE: "The slope by item of {}",
}
WHY_DROPPED = {
    Reason.TOO_FEW_LEVELS: "{} was dropped, since it has too few levels here.",
    Reason.TOO_MANY_LEVELS: "{} was dropped, since it has too many levels for these items.",
    Reason.NO_REPEATS: "{} was dropped, since each of its levels has only one row.",
    Reason.NO_VARIANCE: "{} was dropped, since it has no variance.",
    Reason.MOSTLY_MISSING: "{} was dropped, since most rows lack it.",
    Reason.COLLINEAR: "{} was dropped, since the other terms already say the same.",
    Reason.SEPARATION: "{} was dropped, since it tells hits from misses almost perfectly, so that "
    "its estimate would be infinite.",
    Reason.MAIN_EFFECT_DROPPED: "{} was dropped, since one of its main effects was.",
}
WHY_NO_FIT = {
    Obstacle.TOO_FEW_ITEMS: "Fewer than three items have a value of this outcome.",
    Obstacle.CONSTANT_OUTCOME: "The outcome is the same in every row.",
    Obstacle.NO_RESIDUAL: "The terms explain the outcome exactly, as when it never differs "
    "between an item's variants, or differs by only one of their factors.",
    Obstacle.NOT_CONVERGED: "The fit did not converge.",
}
WHY_NO_TEST = "no test without the intercept by word"


def describe_contrasts(contrasts: Iterable[LevelContrast], self_evident: Collection[str]) -> str:
    """As in "voice: passive less active", and in brackets with × for an interaction.

    A `self_evident` factor goes without its name, which would only repeat its levels.
    """
    parts = []
    for each in contrasts:
        difference = f"{each.level} less {each.reference}"
        parts.append(difference if each.column in self_evident else f"{each.column}: {difference}")
    return parts[0] if len(parts) == 1 else " × ".join(f"({part})" for part in parts)


@dataclass(frozen=True)
class Namer:
    """Calls things what the researcher does, where a table has its own names for them."""

    # By heading.
    columns: Mapping[str, str]
    variants: Mapping[str, str]
    self_evident_factors: Collection[str]

    def fixed(self, term: Term) -> str:
        return FIXED_NAMES.get(term.role) or self._contrasts(term)

    def subject(self, term: Term) -> str:
        """To open a sentence."""
        columns = " and ".join(self.columns.get(column, column) for column in term.columns)
        what = f"“{self._contrasts(term)}”" if term.contrasts else columns
        return SUBJECTS[term.role].format(what)

    def why(self, dropped: Dropped) -> str:
        return WHY_DROPPED[dropped.reason].format(self.subject(dropped.term))

    def _contrasts(self, term: Term) -> str:
        return describe_contrasts(map(self._renamed, term.contrasts), self.self_evident_factors)

    def _renamed(self, contrast: LevelContrast) -> LevelContrast:
        if contrast.column != "variant":
            return replace(contrast, column=self.columns.get(contrast.column, contrast.column))
        return LevelContrast(
            "variant", self.variants[contrast.level], self.variants[contrast.reference]
        )
