"""What a report can be narrowed to, and what things are called."""

from dataclasses import dataclass

ALL = "all"
NON_CANONICAL, CANONICAL = "non_canonical", "canonical"
VARIANTS = {NON_CANONICAL: "Non-canonical", CANONICAL: "Canonical"}
BANDS = {"high": "High", "low": "Low", "very_low": "Very low", "rare": "Rare"}
PIECES = ("1", "2", "3", "4 or more")
# Where an aligned word opens its sentence.
OPENINGS = {
    "first_in_non_canonical": "First in the non-canonical variant",
    "first_in_canonical": "First in the canonical variant",
    "first_in_both": "First in both",
    "first_in_neither": "First in neither",
}
UNITS = {
    "weighted": "Sentence, weighted",
    "absolute": "Sentence, absolute",
    "target": "Target",
    "candidate": "Candidate",
}
OUTCOMES = {"score": "Score", "hit": "Hit rate", "surprisal": "Surprisal"}


@dataclass(frozen=True)
class Filters:
    """An empty one lets everything through."""

    domain: str = ""
    variant: str = ""
    structure: str = ""
    band: str = ""
