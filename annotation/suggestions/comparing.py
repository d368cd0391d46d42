"""A candidate beside its target: their relation, and the step that follows."""

from dataclasses import dataclass, replace

from annotation.suggestions import steps
from annotation.suggestions.relations import AnalysedWord, Relations
from annotation.table_1 import PaperStep


@dataclass(frozen=True)
class Comparison:
    step: PaperStep
    relation: str
    # The step holds only if the target has the candidate's category, and not its own.
    doubts_the_target: bool = False


def compare(target: AnalysedWord, candidate: AnalysedWord, relations: Relations) -> Comparison:
    relation = relations.between(target, candidate)
    step = steps.step(target.analysis, candidate.analysis, relation)
    if step != PaperStep.RELATED_DIFFERENT_CATEGORY:
        return Comparison(step, relation)
    if not relations.are_related_in_candidates_category(target, candidate):
        return Comparison(step, relation)
    # “Fly” is an insect only as a noun, so a tagger that called it a verb has likely erred.
    read_again = replace(target.analysis, category=candidate.analysis.category)
    step = steps.step(read_again, candidate.analysis, relation)
    return Comparison(step, relation, doubts_the_target=True)
