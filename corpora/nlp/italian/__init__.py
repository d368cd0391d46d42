"""What Italian tells its tagger."""

from typing import TYPE_CHECKING

from corpora.nlp.grammar import Analysis, Grammar, TaggedToken
from corpora.nlp.italian import old_forms, old_texts, readings

if TYPE_CHECKING:
    from spacy.tokens import Doc

# The tagger calls these determiners.
ADJECTIVES_TOO = ("altro", "certo", "diverso", "numeroso", "stesso", "tale", "vario")
# And these prepositions.
ADVERBS_TOO = old_forms.word_set("come contro dentro dietro dopo oltre presso sopra sotto su")


class Italian(Grammar):
    def modern_spelling(self, word: str) -> str:
        return old_forms.modern_spelling(word)

    def as_adjective(self, participle: str) -> str:
        return participle[:-1] + "o"

    def modernise(self, text: "Doc") -> list[str]:
        return old_texts.modernise(text)

    def mend(self, token: TaggedToken, tagged: Analysis) -> Analysis:
        lemma, category, morphology = readings.mend(token, tagged)
        if token.written.lower_ in old_texts.KEEP_THEIR_LEMMAS:
            lemma = old_forms.modern_spelling(token.written.lower_)
        return lemma, category, morphology

    def in_place_of(self, target: Analysis, token: TaggedToken, mended: Analysis) -> Analysis:
        _, category, _ = target
        if category == "ADJ" and mended[1] == "DET" and mended[0] in ADJECTIVES_TOO:
            return mended[0], "ADJ", mended[2]
        if category == "ADV" and mended[1] == "ADP" and token.shown.lower_ in ADVERBS_TOO:
            return token.shown.lower_, "ADV", ""
        if token.written.lower_ in old_texts.KEEP_THEIR_LEMMAS:
            return mended
        return readings.in_place_of(target, token, mended)
