"""The paper's Tables 2 and 3: a row a pair, and ratios of the totals."""

from pathlib import Path

import pandas as pd

from reports.analysis.sample import DECIMALS, Sample
from reports.terms import ALL, CANONICAL, NON_CANONICAL, VARIANTS

PUBLISHED = Path(__file__).with_name("published_tables.csv")
PUBLISHED_CORRELATIONS = {"weighted": 0.6349, "absolute": 0.8705}
RATIOS = {
    "masked": "Masked / tokens",
    "hits": "Non-canonical hits / canonical hits",
    "frequency": "(Low + 2 × outside) / high",
    "score_non_canonical": "Score / masked, non-canonical",
    "score_canonical": "Score / masked, canonical",
}


def rows(sample: Sample) -> pd.DataFrame:
    """A row for each counted pair. The columns of a variant that it lacks are missing."""
    targets = sample.counted
    counts = pd.DataFrame(
        {
            "masked": 1.0,
            "high": targets.band == "high",
            "low": targets.band == "low",
            "outside": targets.band.isin(["very_low", "rare"]),
            "hits": targets.hit,
            "aligned_hits": targets.hit * targets.aligned,
            "score": targets.score,
        }
    )
    sentences = sample.sentences[sample.sentences.counted]
    sums = counts.groupby(targets.sentence).sum().reindex(sentences.index, fill_value=0)
    sentences = sentences.join(sums.round(DECIMALS)).set_index("pair")
    leading = sentences[~sentences.index.duplicated()]
    table = leading[["set", "id", "domain", "tokens", "masked", "high", "low", "outside"]]
    for variant in VARIANTS:
        own = sentences.loc[sentences.variant == variant]
        table = table.join(
            own[["masked", "hits", "aligned_hits", "score"]].add_suffix(f"_{variant}")
        )
    return table


def published_rows() -> pd.DataFrame:
    """In our columns. The paper's one score a pair stands where the non-canonical one does."""
    table = pd.read_csv(PUBLISHED)
    return table.assign(
        high=table.high_frequency,
        low=table.low_frequency,
        outside=table.out_of_vocabulary,
        aligned_hits_non_canonical=table.hits_non_canonical,
        aligned_hits_canonical=table.hits_canonical,
        masked_non_canonical=table.masked,
        score_non_canonical=table.linguistic_score,
        masked_canonical=0,
        score_canonical=0,
    )


def ratios(table: pd.DataFrame) -> pd.DataFrame:
    numbers = table.select_dtypes("number")
    totals = numbers.groupby(table.domain, observed=False).sum().rename(index=str)
    totals = pd.concat([numbers.sum().to_frame(ALL).T, totals]).round(DECIMALS)
    fractions = {
        "masked": (totals.masked, totals.tokens),
        "hits": (totals[f"aligned_hits_{NON_CANONICAL}"], totals[f"aligned_hits_{CANONICAL}"]),
        "frequency": (totals.low + 2 * totals.outside, totals.high),
        **{f"score_{v}": (totals[f"score_{v}"], totals[f"masked_{v}"]) for v in VARIANTS},
    }
    reasons = {"masked": "tokens", "hits": "aligned canonical hits", "frequency": "high-band words"}
    parts = [
        pd.DataFrame({"ratio": name, "numerator": above, "denominator": below})
        .assign(
            value=above / below.where(below > 0),
            note=(below > 0).map(
                {True: "", False: f"undefined: no {reasons.get(name, 'targets')}"}
            ),
        )
        .reset_index(names="domain")
        for name, (above, below) in fractions.items()
    ]
    return pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)
