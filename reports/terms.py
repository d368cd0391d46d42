"""What a report can be narrowed to, and what things are called."""

import re
from dataclasses import dataclass

ALL = "all"
BANDS = {"high": "High", "low": "Low", "very_low": "Very low", "rare": "Rare"}
# The source of the scores of a report that has no target, and so no score.
NO_SOURCE = "none"
# The band of a word that no frequency source covers.
UNKNOWN_BAND = "unknown"
BAND_LABELS = BANDS | {UNKNOWN_BAND: "Unknown"}
PIECES = ("1", "2", "3", "4 or more")
# Where an aligned word opens its sentence.
OPENINGS = {
    "first_in_variant": "First in the variant only",
    "first_in_baseline": "First in the baseline only",
    "first_in_both": "First in both",
    "first_in_neither": "First in neither",
}
UNITS = {
    "weighted": "Sentence, weighted",
    "absolute": "Sentence, absolute",
    "target": "Target",
    "candidate": "Candidate",
}
# The levels of a span of text, as `corpora.measures` names them.
WORD, REGION, SENTENCE = LEVELS = ("word", "region", "sentence")
OUTCOMES = {"score": "Score", "hit": "Hit rate", "surprisal": "Surprisal"}


@dataclass(frozen=True)
class Filters:
    """An empty one lets everything through."""

    domain: str = ""
    variant: str = ""
    structure: str = ""
    band: str = ""


def domain_key(domain: str) -> str:
    return _apart_from_total(domain, "domain")


def variant_key(variant: str) -> str:
    return _apart_from_total(variant, "variant")


def _apart_from_total(name: str, kind: str) -> str:
    """A domain or variant may really be named "all", as in a study of quantifiers."""
    could_be_taken_for_another = re.fullmatch(rf"{ALL}( \({kind}\))*", name)
    return f"{name} ({kind})" if could_be_taken_for_another else name
