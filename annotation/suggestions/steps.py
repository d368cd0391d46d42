"""From two words' analyses and their relation to a step of the scale."""

from annotation.suggestions import spelling
from annotation.table_1 import PaperStep
from semantics.science.analysis import WordAnalysis

# Two relations that make a candidate the target's own word. Any other makes it a related one.
OTHER_SPELLING = "other_spelling"
DERIVATION = "derivation"


def are_adjectival(*words: WordAnalysis) -> bool:
    """Where an adjective can stand, a participle is one: “donna innamorata”, “donna sola”."""
    return all(word.category == "ADJ" or word.is_participle for word in words)


def is_same_category(target: WordAnalysis, candidate: WordAnalysis) -> bool:
    if target.category_name == candidate.category_name:
        return True
    is_in_a_verbs_place = target.follows_an_auxiliary or candidate.follows_an_auxiliary
    return are_adjectival(target, candidate) and not is_in_a_verbs_place


def is_same_word(target: WordAnalysis, candidate: WordAnalysis, relation: str) -> bool:
    """One lemma, or one stem in two categories: “lavoro” and “lavorare”."""
    if target.lemma == candidate.lemma or relation == DERIVATION:
        return True
    return target.category_name != candidate.category_name and spelling.share_a_stem(
        target.lemma, candidate.lemma
    )


def step(target: WordAnalysis, candidate: WordAnalysis, relation: str = "") -> PaperStep:
    if relation == OTHER_SPELLING:
        return PaperStep.IDENTICAL
    same_category = is_same_category(target, candidate)
    if is_same_word(target, candidate, relation):
        if same_category:
            return PaperStep.SAME_WORD_DIFFERENT_MORPHOLOGY
        return PaperStep.SAME_WORD_DIFFERENT_CATEGORY
    if not same_category:
        return PaperStep.RELATED_DIFFERENT_CATEGORY if relation else PaperStep.DIFFERENT_CATEGORY
    if target.agrees_with(candidate):
        return PaperStep.RELATED_SAME_MORPHOLOGY if relation else PaperStep.SAME_MORPHOLOGY
    return PaperStep.RELATED_SAME_CATEGORY if relation else PaperStep.SAME_CATEGORY
