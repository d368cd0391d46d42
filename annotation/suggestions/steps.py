"""From two words' analyses to a step of the scale, and the evidence for it."""

from rapidfuzz.distance import Prefix

from annotation.scale import Step
from semantics.science.analysis import Analysis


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
