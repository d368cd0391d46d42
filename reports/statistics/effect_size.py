"""Cohen's d_z: the mean of paired differences over their standard deviation.

A jackknife of d itself contradicts the test of the mean: leaving out one odd item can halve the
deviation, and the symmetric interval that follows reaches far below zero. So d's interval is built
from those of its two parts, by the method of variance estimates recovery (MOVER) for a ratio.
Each end then has the sign of the same end of the mean's interval.
"""

import numpy as np
import pandas as pd

from annotation.statistics.jackknife import Clusters, Floats, margin
from reports.statistics.estimates import TINY, jackknifed


@np.errstate(invalid="ignore", divide="ignore")
def effect_size(differences: Floats, clusters: Clusters) -> pd.DataFrame:
    """Each cell's `value`, `low`, `high` and `note`. It has no test but that of the mean."""
    n, total, squares = (clusters.sums(differences**power) for power in (0, 1, 2))
    variances = (squares - total**2 / n) / (n - 1)
    deviations = np.sqrt(np.where((n > 1) & (variances > TINY), variances, np.nan))
    means = total / n
    table = jackknifed(means / deviations, clusters, "the differences have no variance")
    ends = {
        "low": _lower_end(means, deviations, clusters),
        "high": -_lower_end(-means, deviations, clusters),
    }
    has_interval = table.note == ""
    ends = {name: np.where(has_interval, end, np.nan) for name, end in ends.items()}
    return table[["value", "note"]].assign(**ends)


def _lower_end(means: Floats, deviations: Floats, clusters: Clusters) -> Floats:
    """The least d for which the interval of `mean - d * deviation` still reaches zero."""
    mean, deviation, freedom = means[:, 0], deviations[:, 0], clusters.groups - 1
    mean_margin = margin(clusters.error(means), freedom)
    # On the log scale, so that the deviation's interval stays above zero.
    log_deviations = np.log(deviations)
    log_margin = margin(clusters.error(log_deviations), freedom)

    # A larger deviation lowers a positive ratio, and a smaller one lowers a negative ratio.
    side = np.where(mean > mean_margin, 1, -1)
    deviation_margin = deviation * np.abs(np.expm1(side * log_margin))
    # Skew ties the two parts together. That may widen the interval, but few items show it too
    # roughly to let it narrow one.
    correlation = _correlation(means, log_deviations, clusters)
    correlation = np.where(side * correlation < 0, correlation, 0)

    # The end is a root of a·d² − 2b·d + c.
    a = deviation**2 - deviation_margin**2
    b = mean * deviation - correlation * mean_margin * deviation_margin
    c = mean**2 - mean_margin**2
    return np.asarray((b - np.sqrt(np.maximum(b**2 - a * c, 0))) / a)


def _correlation(one: Floats, other: Floats, clusters: Clusters) -> Floats:
    """Between the errors of two statistics, from the variance of their sum."""
    one_error, other_error = clusters.error(one), clusters.error(other)
    covariance = (clusters.error(one + other) ** 2 - one_error**2 - other_error**2) / 2
    return np.clip(covariance / (one_error * other_error), -1, 1)
