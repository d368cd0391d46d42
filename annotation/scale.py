"""Table 1 of Delmonte and Busetto: how close a candidate is to its target."""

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
