"""What can be compared between two analyses of Italian words."""

from functools import lru_cache

from corpora.nlp.grammar import Analysis

FINITE, PARTICIPLE, INFINITIVE = "Fin", "Part", "Inf"
INFLECTION = ("Gender", "Number", "Person", "Mood", "Tense")


@lru_cache(maxsize=10_000)
def features(morphology: str) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in morphology.split("|") if pair)


def word_class(analysis: Analysis) -> str:
    """Its category, but for a verb its form: a participle stands where no finite verb can."""
    _, category, morphology = analysis
    is_verb = category in ("VERB", "AUX")
    return features(morphology).get("VerbForm", FINITE) if is_verb else category


@lru_cache(maxsize=100_000)
def agree(morphology: str, other: str) -> bool:
    """A feature that only one has is no difference."""
    ours, theirs = features(morphology), features(other)
    return all(ours[name] == theirs[name] for name in INFLECTION if name in ours and name in theirs)
