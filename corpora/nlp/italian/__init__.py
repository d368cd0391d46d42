"""What Italian tells its tagger."""

from typing import TYPE_CHECKING

from corpora.nlp.grammar import Analysis, Grammar, TaggedToken
from corpora.nlp.italian import old_forms, old_texts, readings, school_grammar

if TYPE_CHECKING:
    from spacy.tokens import Doc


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

    def weigh(self, token: TaggedToken, tagged: Analysis) -> dict[Analysis, float]:
        is_a_stand_in = token.written.lower_ in old_texts.KEEP_THEIR_LEMMAS
        return {} if is_a_stand_in else readings.weigh(token, tagged)

    def in_place_of(self, target: Analysis, token: TaggedToken, mended: Analysis) -> Analysis:
        if refiled := school_grammar.in_place_of(target, token.shown.lower_, mended):
            return refiled
        if token.written.lower_ in old_texts.KEEP_THEIR_LEMMAS:
            return mended
        return readings.in_place_of(target, token, mended)
