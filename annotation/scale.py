"""The steps that candidates are graded on: Table 1's, or a study's own."""

import copy
import hashlib
import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from annotation import table_1
from annotation.table_1 import PaperStep
from studies.errors import Refusal

FEWEST_STEPS = 2
# Each step has a digit for its key.
MOST_STEPS = 10
LONGEST_LABEL = 60
LONGEST_EXAMPLE = 100
TABLE_1_FINGERPRINT = "table-1"
NO_SUGGESTIONS = "This study has its own scale, so it has no suggestions: they follow Table 1."

# As stored and as the API takes them: a `label`, a `value` and an `example` each, lowest first.
OwnSteps = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Step:
    # What annotators press and judgements store. It counts up from 0.
    key: int
    heading: str
    detail: str
    # For Table 1's identical step, the value in first position.
    value: float
    example: str
    # Gives it its colour: 0 for the bottom step, then 1 to 3 for each third of the rest.
    tier: int

    @property
    def label(self) -> str:
        return _label(self.heading, self.detail)


@dataclass(frozen=True)
class ValueRow:
    """A value that an admin can change. A step has one, but Table 1's identical step has four."""

    name: str
    label: str
    step: int
    value: float
    example: str


class Scale:
    """By rule, a hit gets the top step, and a fragment or non-word the bottom one."""

    # Lowest first, so that a step's key is its index.
    steps: list[Step]
    # Highest first.
    rows: list[ValueRow]
    # The same for two scales if a key means the same on both, whatever their values.
    fingerprint: str
    is_table_1 = False
    # Whether it is Table 1 with values other than the paper's.
    is_edited = False
    # The step by which people can call a candidate a hit.
    identical_key: int | None = None

    @property
    def top(self) -> Step:
        return self.steps[-1]

    @property
    def bottom(self) -> Step:
        return self.steps[0]

    @property
    def lowest_value(self) -> float:
        return min(row.value for row in self.rows)

    @property
    def highest_value(self) -> float:
        return max(row.value for row in self.rows)

    @property
    def rules(self) -> str:
        return (
            f"A candidate spelt like its target is “{self.top.label}” by rule, and a word "
            f"fragment or non-word is “{self.bottom.label}”."
        )

    def value(self, key: int, rank: int) -> float:
        """What a candidate of this rank, counted from 1, is worth on this step."""
        by_rank = [row.value for row in self.rows if row.step == key]
        return by_rank[min(rank, len(by_rank)) - 1]

    def translated(self, translate: Callable[[str], str]) -> "Scale":
        """For a screen. A study's own steps stay as its admin wrote them."""
        return self

    def check(self) -> None:
        """Refuses a scale that could not give sound scores."""
        if not all(0 <= row.value <= 1 for row in self.rows):
            raise Refusal("Each value of the scale must be from 0 to 1.")


class PaperScale(Scale):
    """Table 1, with a study's values in place of the paper's, by row name."""

    fingerprint = TABLE_1_FINGERPRINT
    is_table_1 = True
    identical_key = PaperStep.IDENTICAL.value

    def __init__(self, edits: Mapping[str, float], language: str = "en") -> None:
        examples = table_1.EXAMPLES[table_1.language_of_examples(language)]
        paper_rows = [row for key in reversed(PaperStep) for row in _paper_rows(key, examples[key])]
        self.rows = [replace(row, value=edits.get(row.name, row.value)) for row in paper_rows]
        self.is_edited = self.rows != paper_rows
        self.steps = []
        for key, (heading, detail) in table_1.LABELS.items():
            value, tier = self.value(key, rank=1), _tier(key, len(PaperStep))
            self.steps.append(Step(key.value, heading, detail, value, examples[key], tier))

    def translated(self, translate: Callable[[str], str]) -> Scale:
        scale = copy.copy(self)
        scale.steps = [
            replace(step, heading=translate(step.heading), detail=translate(step.detail))
            for step in self.steps
        ]
        return scale

    def check(self) -> None:
        super().check()
        identical = [row.value for row in self.rows if row.step == self.identical_key]
        others = [row.value for row in self.rows if row.step != self.identical_key]
        if max(others) > min(identical):
            raise Refusal(
                "No step may be worth more than an identical word, since nobody grades a hit."
            )


class OwnScale(Scale):
    def __init__(self, own_steps: OwnSteps) -> None:
        self.steps = [
            Step(key, step["label"], "", step["value"], step["example"], _tier(key, len(own_steps)))
            for key, step in enumerate(own_steps)
        ]
        self.rows = [
            ValueRow(f"step_{step.key}", step.label, step.key, step.value, step.example)
            for step in reversed(self.steps)
        ]
        labels = json.dumps([step.label for step in self.steps])
        self.fingerprint = hashlib.sha256(labels.encode()).hexdigest()[:12]

    @property
    def rules(self) -> str:
        return f"{super().rules} Only a candidate spelt like its target counts as a hit."

    def check(self) -> None:
        if not FEWEST_STEPS <= len(self.steps) <= MOST_STEPS:
            raise Refusal(f"A scale needs from {FEWEST_STEPS} to {MOST_STEPS} steps.")
        labels = {step.label.casefold() for step in self.steps}
        if "" in labels or len(labels) < len(self.steps):
            raise Refusal("Each step needs a label of its own.")
        super().check()
        for lower, higher in pairwise(self.steps):
            if lower.value > higher.value:
                raise Refusal(
                    f"“{lower.label}” is a lower step than “{higher.label}”, "
                    "so it cannot be worth more."
                )
        if self.top.value == self.bottom.value:
            raise Refusal("The top step must be worth more than the bottom one.")


def _paper_rows(key: PaperStep, example: str) -> list[ValueRow]:
    if key == PaperStep.IDENTICAL:
        return [
            ValueRow(name, label, key.value, value, example)
            for name, label, value in table_1.IDENTICAL_BY_RANK
        ]
    return [ValueRow(key.name.lower(), _label(*table_1.LABELS[key]), key.value, key / 10, example)]


def _label(heading: str, detail: str) -> str:
    return f"{heading}, {detail}" if detail else heading


def _tier(key: int, step_count: int) -> int:
    return math.ceil(3 * key / (step_count - 1)) if key else 0
