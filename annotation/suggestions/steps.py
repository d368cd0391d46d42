"""From two words' analyses to a step of the scale, and the evidence for it."""

from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from annotation.scale import Step
from corpora.drafts import CATEGORIES

# The scale's categories are a school grammar's, in which “è” is a verb and “se” a conjunction.
NAMES = CATEGORIES | {"AUX": "verb", "CCONJ": "conjunction", "SCONJ": "conjunction"}
# The features that count as morphology, in the order in which they are shown.
FEATURES = ("VerbForm", "Mood", "Tense", "Degree", "Person", "Gender", "Number")
SHORT = {"Sing": "sg", "Plur": "pl", "Fin": "", "Ind": "", "Pos": "", "Cnd": "cond", "Sub": "subj"}


@dataclass(frozen=True)
class Analysis:
    """In the terms of Universal Dependencies: `spinta`, `NOUN`, `Gender=Fem|Number=Plur`."""

    lemma: str
    category: str
    morphology: str

    @property
    def category_name(self) -> str:
        return NAMES.get(self.category, "other")

    @property
    def features(self) -> dict[str, str]:
        given = dict(pair.partition("=")[::2] for pair in self.morphology.split("|"))
        return {name: given[name] for name in FEATURES if name in given}

    def agrees_with(self, other: "Analysis") -> bool:
        """A feature that only one has is no difference: “opportunità” shows no number."""
        theirs = other.features
        return all(theirs.get(name, value) == value for name, value in self.features.items())

    def describe(self) -> str:
        values = (SHORT.get(value, value.lower()) for value in self.features.values())
        return ", ".join(filter(None, [self.category_name, " ".join(filter(None, values))]))


def is_same_word(target: Analysis, candidate: Analysis, relation: str) -> bool:
    """One lemma, or one idea and one stem in two categories: “lavoro” and “lavorare”."""
    lemmas = target.lemma, candidate.lemma
    return target.lemma == candidate.lemma or (
        relation == "synonym"
        and target.category_name != candidate.category_name
        and Prefix.similarity(*lemmas) >= max(3, min(map(len, lemmas)) / 2)
    )


def step(target: Analysis, candidate: Analysis, relation: str = "") -> Step:
    same_category = target.category_name == candidate.category_name
    if is_same_word(target, candidate, relation):
        if same_category:
            return Step.SAME_WORD_DIFFERENT_MORPHOLOGY
        return Step.SAME_WORD_DIFFERENT_CATEGORY
    if not same_category:
        return Step.RELATED_DIFFERENT_CATEGORY if relation else Step.DIFFERENT_CATEGORY
    if target.agrees_with(candidate):
        return Step.RELATED_SAME_MORPHOLOGY if relation else Step.SAME_MORPHOLOGY
    return Step.RELATED_SAME_CATEGORY if relation else Step.SAME_CATEGORY


def evidence(target: Analysis, candidate: Analysis, relation: str) -> str:
    """As annotators read it: “noun, fem pl · synonym”."""
    link = "same word" if is_same_word(target, candidate, relation) else relation
    return " · ".join(filter(None, [candidate.describe(), link]))
