"""What a language does for its tagger, which has learnt from news and stumbles on other writing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpora.nlp import english, italian
from corpora.nlp.lemmas import Analysis
from studies.languages import ENGLISH, ITALIAN

if TYPE_CHECKING:
    from spacy.tokens import Token


@dataclass(frozen=True)
class Aids:
    # Before tagging: from a text's tokens to those that the tagger is shown, one for one.
    modernise: Callable[[Sequence[str]], list[str]]
    # After tagging: from a token as the tagger saw it, its written form and its analysis to a
    # better analysis. The token's neighbours are in `token.doc`, with the tagger's own labels.
    mend: Callable[["Token", str, Analysis], Analysis]


AIDS = {
    ENGLISH: Aids(english.modernise, english.mend),
    ITALIAN: Aids(italian.modernise, italian.mend),
}
