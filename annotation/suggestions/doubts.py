"""The readings that a tagger thought a target might have, beside the one that it chose."""

from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING

from corpora.nlp import tagger, tagging
from corpora.nlp.grammar import Grammar, TaggedToken
from corpora.text import fold
from semantics.science.analysis import TargetSlot, WordAnalysis

if TYPE_CHECKING:
    from spacy.language import Language

# A word's readings, each with its chance. They add up to 1.
Readings = dict[WordAnalysis, float]

# Most candidates share their target's true reading. So where a candidate fits readings that are
# this likely, they are more often right than the tagger's choice is.
LIKELY_ENOUGH = 0.15


def can_be_had(language: str) -> bool:
    """Only a language's own rules weigh a word's readings."""
    return tagger.grammar_of(language) is not tagger.NO_RULES


def readings_of(nlp: "Language", slots: Collection[TargetSlot]) -> dict[TargetSlot, Readings]:
    """Of those whose analysis is the tagger's."""
    grammar = tagger.grammar_of(str(nlp.lang))
    by_text: dict[str, dict[int, TargetSlot]] = defaultdict(dict)
    for slot in slots:
        by_text[slot.text][slot.start] = slot
    return {
        by_text[text][start]: _readings(grammar, token)
        for text, tokens in zip(by_text, tagging.tokens(nlp, list(by_text)), strict=True)
        for start, token in tokens
        if start in by_text[text] and _is_the_taggers(by_text[text][start].analysis, token)
    }


def _is_the_taggers(analysis: WordAnalysis, token: TaggedToken) -> bool:
    tagged = tagger.word(token)
    return (analysis.category, analysis.morphology) == (tagged.category, tagged.morphology)


def _readings(grammar: Grammar, token: TaggedToken) -> Readings:
    likelihoods = grammar.weigh(token, tagger.first_reading(token))
    total = sum(likelihoods.values())
    return {
        WordAnalysis(fold(lemma), category, morphology): likelihood / total
        for (lemma, category, morphology), likelihood in likelihoods.items()
        if likelihood
    }


def reading_like(candidate: WordAnalysis, readings: Readings) -> WordAnalysis | None:
    """A reading with the candidate's category and morphology, or else its category, if likely."""
    of_its_category = [each for each in readings if each.category_name == candidate.category_name]
    agreeing = [each for each in of_its_category if each.agrees_with(candidate)]
    for fitting in (agreeing, of_its_category):
        if sum(readings[each] for each in fitting) > LIKELY_ENOUGH:
            return max(fitting, key=readings.__getitem__)
    return None
