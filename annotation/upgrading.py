"""Turns the English that formats 1 and 2 stored into codes, for a migration and for archives.

Its tables describe what was stored, so they stay as they are when a screen's wording changes.
"""

import hashlib
from functools import cache
from typing import Any

CATEGORIES = {
    "noun": "NOUN",
    "verb": "VERB",
    "adjective": "ADJ",
    "adverb": "ADV",
    "pronoun": "PRON",
    "determiner": "DET",
    "preposition": "ADP",
    "conjunction": "CCONJ",
    "numeral": "NUM",
    "particle": "PART",
    "interjection": "INTJ",
    "symbol": "SYM",
    "other": "X",
}
# Any other value was written as its code in lower case.
FEATURE_VALUES = {"sg": "Sing", "pl": "Plur", "cond": "Cnd", "subj": "Sub"}
# The SHA-256 of the guidelines for Table 1, and of those for a study's own scale.
BUILT_IN_GUIDELINES = {
    "3d8cef8e5ea835fea8921188e451f6505873c50a021d1426ad355f4a790d5062",
    "5a0e59364ff759789ca214eb00f0ad5d1e7f253e564b24659e3f7eb777b57101",
}


@cache
def evidence_as_codes(english: str) -> str:
    """“noun, fem pl · same word” becomes `NOUN|Fem Plur|same_word`."""
    if not english:
        return ""
    analysis, _, relation = english.partition(" · ")
    category, _, values = analysis.partition(", ")
    value_codes = [FEATURE_VALUES.get(value, value.title()) for value in values.split()]
    return "|".join([CATEGORIES[category], " ".join(value_codes), relation.replace(" ", "_")])


def rows_with_codes(card_rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [row | {"evidence": evidence_as_codes(row["evidence"])} for row in card_rows]


def own_guidelines(stored: str) -> str:
    """Nothing, if the admin had left them as they were built in."""
    text = stored.replace("\r\n", "\n").strip()
    return "" if hashlib.sha256(text.encode()).hexdigest() in BUILT_IN_GUIDELINES else stored
