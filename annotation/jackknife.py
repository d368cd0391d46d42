"""95% intervals for data that come in pairs of sentences, whose words are not independent."""

import math
from collections.abc import Sequence
from statistics import fmean

MOST_GROUPS = 200


def group(place: int) -> int:
    """Each pair is its own group, by its place in the grading order, until they are dealt round."""
    return place % MOST_GROUPS


def standard_error(replicates: Sequence[float]) -> float:
    """From the estimates that leave out one group each. Needs two or more."""
    groups, mean = len(replicates), fmean(replicates)
    return math.sqrt((groups - 1) / groups * math.fsum((x - mean) ** 2 for x in replicates))


def interval(estimate: float, replicates: Sequence[float]) -> tuple[float, float]:
    """Uses Student's t, with one degree of freedom fewer than there are groups."""
    from scipy.special import stdtrit

    margin = float(stdtrit(len(replicates) - 1, 0.975)) * standard_error(replicates)
    return estimate - margin, estimate + margin
