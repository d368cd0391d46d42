"""What English tells its tagger."""

from typing import TYPE_CHECKING

from corpora.nlp.english import old_forms, readings
from corpora.nlp.grammar import Analysis, Grammar, TaggedToken, in_case_of

if TYPE_CHECKING:
    from spacy.tokens import Doc

# The tagger calls these adjectives and nouns. A school grammar does not.
QUANTIFIERS = ("few", "least", "less", "many", "more", "most", "much", "several", "such")
PRONOUNS = ("none", "one", "ones", "others")
# And these prepositions, even with no noun after them.
PARTICLES = ("about", "around", "down", "off", "on", "out", "over", "through", "up")
# And these nouns or conjunctions, even where an adverb stood.
ADVERBS_TOO = ("how", "today", "tomorrow", "tonight", "yesterday")


class English(Grammar):
    def modern_spelling(self, word: str) -> str:
        return old_forms.modern_spelling(word)

    def modernise(self, text: "Doc") -> list[str]:
        words = [token.lower_ for token in text]
        return [
            in_case_of(token.text, form)
            if token.is_lower or old_forms.is_no_name(words, token.i)
            else token.text
            for token, form in zip(text, old_forms.modernise(words), strict=True)
        ]

    def mend(self, token: TaggedToken, tagged: Analysis) -> Analysis:
        lemma, category, morphology = readings.mend(token, tagged)
        if token.written.lower_ in old_forms.STAND_INS:
            lemma = token.written.lower_
        return lemma, category, morphology

    def weigh(self, token: TaggedToken, tagged: Analysis) -> dict[Analysis, float]:
        is_a_stand_in = token.written.lower_ in old_forms.STAND_INS
        return {} if is_a_stand_in else readings.weigh(token, tagged)

    def in_place_of(self, target: Analysis, token: TaggedToken, mended: Analysis) -> Analysis:
        lemma, category, morphology = readings.in_place_of(target, token, mended)
        target_lemma, target_category, _ = target
        form = token.shown.lower_
        if category == "ADJ" and form in QUANTIFIERS and target_lemma not in QUANTIFIERS:
            return lemma, "DET", ""
        if form in ADVERBS_TOO and target_category == "ADV":
            return lemma, "ADV", ""
        if category == "NOUN" and form in PRONOUNS:
            return lemma, "PRON", morphology
        if category == "ADP" and form in PARTICLES and target_category == "ADV":
            return lemma, "ADV", ""
        return lemma, category, morphology
