"""Steps from real taggers, for a target in brackets and a candidate in its place."""

import pytest

from annotation.suggestions import steps
from corpora.nlp import tagging
from semantics import upkeep
from semantics.science.analysis import TargetSlot, WordAnalysis, analyse


@pytest.mark.parametrize(
    ("language", "marked", "candidate", "expected"),
    [
        pytest.param("en", "The [broken] vase lay there.", "blue", 3, id="adjectival participle"),
        pytest.param("en", "The vase was [broken] by Ann.", "blue", 1, id="passive"),
        pytest.param("it", "La casa fu [distrutta] dal fuoco.", "bella", 1, id="Italian passive"),
        pytest.param("en", "I spent [recent] months there.", "several", 1, id="quantifier"),
        pytest.param("en", "I spent [many] months there.", "several", 3, id="two quantifiers"),
        pytest.param("en", "They came [again].", "today", 3, id="noun of time"),
        pytest.param("it", "La bestia va [più] ratto.", "come", 1, id="conjunction"),
        pytest.param("it", "Di spirito [profetico] dotato.", "molto", 1, id="word of degree"),
        pytest.param("en", "The [farmers] came late.", "others", 1, id="pronoun"),
        pytest.param("en", "They came [forward] at last.", "out", 3, id="particle"),
        pytest.param("en", "It shone [round] him.", "beside", 3, id="round as a preposition"),
    ],
)
def test_categories_are_a_school_grammars(db, language, marked, candidate, expected):
    nlp = upkeep.pipeline(language)
    start, text = marked.index("["), marked.replace("[", "").replace("]", "")
    [word] = [word for word in next(tagging.analyse(nlp, [text])) if word.start == start]
    slot = TargetSlot(text, word.start, word.end, WordAnalysis(*word.analysis))
    [theirs] = analyse(nlp, [(slot, candidate)])
    assert steps.step(slot.analysis, theirs) == expected
