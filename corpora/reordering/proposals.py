"""What is offered for a sentence: its words in canonical order, as phrases that can be moved."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpora.reordering.codes import Rule
from corpora.reordering.joining import join
from corpora.reordering.tokens import Token
from studies.languages import ENGLISH, ITALIAN

LANGUAGES = (ITALIAN, ENGLISH)


@dataclass(frozen=True)
class Proposal:
    # The original, where no rule applied.
    text: str
    # In order, each as it would stand inside a sentence.
    phrases: tuple[str, ...]
    # The closing punctuation, which stays last whatever is moved.
    ending: str
    rules: tuple[Rule, ...]


def propose(text: str, tokens: Sequence[Token], language: str) -> Proposal:
    body = text.rstrip(".?! ")
    ending = text[len(body) :].strip()
    opening, comma, rest = body.partition(", ")
    is_adjunct = any(token.relation == "obl" and token.end <= len(opening) for token in tokens)
    if language in LANGUAGES and comma and is_adjunct:
        phrases = (*rest.split(), opening[:1].lower() + opening[1:])
        return Proposal(join(phrases, ending, language), phrases, ending, (Rule.FRONTED_ADJUNCT,))
    return Proposal(text, tuple(body.split()), ending, ())
