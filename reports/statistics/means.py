import numpy as np
import pandas as pd

from annotation.statistics.jackknife import Clusters, Floats
from reports.statistics.estimates import jackknifed


@np.errstate(invalid="ignore", divide="ignore")
def mean(values: Floats, clusters: Clusters) -> pd.DataFrame:
    return jackknifed(clusters.sums(values) / clusters.sums(np.ones(len(values))), clusters, "")


@np.errstate(invalid="ignore", divide="ignore")
def plain_mean(values: Floats, clusters: Clusters) -> Floats:
    """Each cell's mean, with no interval."""
    return clusters.sums(values)[:, 0] / clusters.points
