"""What English tells its tagger."""

from typing import TYPE_CHECKING

from corpora.nlp.english import old_forms, readings
from corpora.nlp.grammar import Analysis, Grammar, TaggedToken, in_case_of

if TYPE_CHECKING:
    from spacy.tokens import Doc


class English(Grammar):
    def modern_spelling(self, word: str) -> str:
        return old_forms.modern_spelling(word)

    def modernise(self, text: "Doc") -> list[str]:
        modern = old_forms.modernise([token.lower_ for token in text])
        return [
            # With a capital, a word may be a name: Kenneth.
            in_case_of(token.text, form)
            if token.is_lower or old_forms.is_listed(token.lower_)
            else token.text
            for token, form in zip(text, modern, strict=True)
        ]

    def mend(self, token: TaggedToken, tagged: Analysis) -> Analysis:
        lemma, category, morphology = readings.mend(token, tagged)
        if token.written.lower_ in old_forms.STAND_INS:
            lemma = token.written.lower_
        return lemma, category, morphology

    def in_place_of(self, target: Analysis, token: TaggedToken, mended: Analysis) -> Analysis:
        return readings.in_place_of(target, token, mended)
