"""Table 1 of Delmonte and Busetto: how close a candidate is to its target."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum


class Step(IntEnum):
    """The number is the key that annotators press."""

    NO_WORD = 0
    DIFFERENT_CATEGORY = 1
    SAME_CATEGORY = 2
    SAME_MORPHOLOGY = 3
    RELATED_DIFFERENT_CATEGORY = 4
    RELATED_SAME_CATEGORY = 5
    RELATED_SAME_MORPHOLOGY = 6
    SAME_WORD_DIFFERENT_CATEGORY = 7
    SAME_WORD_DIFFERENT_MORPHOLOGY = 8
    IDENTICAL = 9


LABELS = {
    Step.IDENTICAL: "Identical",
    Step.SAME_WORD_DIFFERENT_MORPHOLOGY: "Same word, different morphology",
    Step.SAME_WORD_DIFFERENT_CATEGORY: "Same word, different category",
    Step.RELATED_SAME_MORPHOLOGY: "Related, same category and morphology",
    Step.RELATED_SAME_CATEGORY: "Related, same category, different morphology",
    Step.RELATED_DIFFERENT_CATEGORY: "Related, different category",
    Step.SAME_MORPHOLOGY: "Different word, same category and morphology",
    Step.SAME_CATEGORY: "Different word, same category, different morphology",
    Step.DIFFERENT_CATEGORY: "Different word, different category",
    Step.NO_WORD: "No word",
}

# A target and a candidate for each step, from 9 down to 0.
EXAMPLES = {
    "it": [
        ("cor", "cuore"),
        *(("lavoro", word) for word in ("lavori", "lavorare", "impiego", "mestieri", "faticare")),
        *(("lavoro", word) for word in ("giardino", "finestre", "sempre", "-zione")),
    ],
    "en": [
        ("colour", "color"),
        *(("choice", word) for word in ("choices", "choose", "option", "options", "select")),
        *(("choice", word) for word in ("garden", "windows", "slowly", "-tion")),
    ],
}


@dataclass(frozen=True)
class Row:
    """A line of Table 1. Only the identical step has one for each rank."""

    name: str
    label: str
    step: Step
    value: float


TABLE = (
    Row("identical_first", "Identical, in first position", Step.IDENTICAL, 1.0),
    Row("identical_second", "Identical, in second position", Step.IDENTICAL, 0.99),
    Row("identical_third", "Identical, in third position", Step.IDENTICAL, 0.97),
    Row("identical_later", "Identical, in fourth position or later", Step.IDENTICAL, 0.95),
    *(Row(step.name.lower(), LABELS[step], step, step / 10) for step in list(LABELS)[1:]),
)
IDENTICAL_RANKS = 4


class Scale:
    """Table 1, with a study's own values in place of the paper's, by row name."""

    def __init__(self, edits: Mapping[str, float]) -> None:
        self.rows = [replace(row, value=edits.get(row.name, row.value)) for row in TABLE]
        self.is_edited = self.rows != list(TABLE)

    def value(self, step: int, rank: int) -> float:
        if step == Step.IDENTICAL:
            return self.rows[min(rank, IDENTICAL_RANKS) - 1].value
        return self.rows[-1 - step].value
