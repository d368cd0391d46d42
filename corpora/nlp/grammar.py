"""What a language tells its tagger, which has learnt from news and stumbles on other writing."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

# A lemma, a category and morphology.
Analysis = tuple[str, str, str]


class TaggedToken(NamedTuple):
    written: "Token"
    # What the tagger was shown in its place. Only this has the tagger's labels.
    shown: "Token"
    nlp: "Language"


class Grammar:
    """That of a language with no rules of its own, which leaves everything to the tagger."""

    def modern_spelling(self, word: str) -> str:
        """Of a word in lower case. It stays if it is modern, or if no rule explains it."""
        return word

    def as_adjective(self, participle: str) -> str:
        """The form under which a dictionary would list it as an adjective."""
        return participle

    def modernise(self, text: "Doc") -> list[str]:
        """What the tagger is shown for each token. An empty string hides one."""
        return [token.text for token in text]

    def mend(self, token: TaggedToken, tagged: Analysis) -> Analysis:
        """A better analysis than the tagger's, where the form rules that one out."""
        return tagged

    def weigh(self, token: TaggedToken, tagged: Analysis) -> dict[Analysis, float]:
        """Its possible readings in proportion to their chances, or none if those are unknown."""
        return {}

    def in_place_of(self, target: Analysis, token: TaggedToken, mended: Analysis) -> Analysis:
        """How a reader would take a word that stands where the target stood."""
        return mended


def in_case_of(written: str, modern: str) -> str:
    """`modern` is in lower case. A word that has not changed keeps all its capitals."""
    if modern == written.lower():
        return written
    return modern if written.islower() else modern.capitalize()
