"""A candidate beside its target: their relation, and the step that follows."""

from dataclasses import dataclass, replace

from annotation.suggestions import doubts, steps
from annotation.suggestions.relations import AnalysedWord, Relations
from annotation.table_1 import PaperStep
from semantics.science.analysis import WordAnalysis


@dataclass(frozen=True)
class Comparison:
    step: PaperStep
    relation: str
    # The step rests on another reading of the target than its own analysis.
    doubts_the_target: bool = False


def compare(
    target: AnalysedWord,
    candidate: AnalysedWord,
    relations: Relations,
    readings: doubts.Readings | None = None,
) -> Comparison:
    """`readings` are those that the target might have. With None, its analysis is not doubted."""
    found = _as_analysed(target, candidate, relations)
    if readings is None or found.step == PaperStep.IDENTICAL:
        return found
    reading = doubts.reading_like(candidate.analysis, readings)
    if reading and _likeness(reading, candidate) > _likeness(target.analysis, candidate):
        read_again = _as_analysed(replace(target, analysis=reading), candidate, relations)
        return replace(read_again, doubts_the_target=True)
    is_related = found.step == PaperStep.RELATED_DIFFERENT_CATEGORY
    if is_related and relations.are_related_in_candidates_category(target, candidate):
        # “Fly” is an insect only as a noun, so a tagger that called it a verb has likely erred.
        reading = replace(target.analysis, category=candidate.analysis.category)
        step = steps.step(reading, candidate.analysis, found.relation)
        return Comparison(step, found.relation, doubts_the_target=True)
    return found


def _likeness(reading: WordAnalysis, candidate: AnalysedWord) -> int:
    """In grammar alone: 1 for the same category, and 2 for the same morphology too."""
    if not steps.is_same_category(reading, candidate.analysis):
        return 0
    return 2 if reading.agrees_with(candidate.analysis) else 1


def _as_analysed(target: AnalysedWord, candidate: AnalysedWord, relations: Relations) -> Comparison:
    relation = relations.between(target, candidate)
    return Comparison(steps.step(target.analysis, candidate.analysis, relation), relation)
