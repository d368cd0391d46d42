"""The Italian tagger's aids, as `aids.Aids` describes them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from corpora.nlp import italian_verbs
from corpora.nlp.lemmas import Analysis

if TYPE_CHECKING:
    from spacy.tokens import Token


def modernise(forms: Sequence[str]) -> list[str]:
    return list(forms)


def mend(token: "Token", written: str, tagged: Analysis) -> Analysis:
    return italian_verbs.mend(token.text, tagged)
