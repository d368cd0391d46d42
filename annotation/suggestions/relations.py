"""What a candidate is to its target: another spelling, a derivation, a synonym… or nothing."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.suggestions import spelling, steps, thesaurus
from corpora.nlp import lemmas, tagger
from corpora.text import fold
from semantics.science.analysis import TargetSlot, WordAnalysis

if TYPE_CHECKING:
    from semantics.science.relatedness import Relatedness
    from semantics.science.wordnet import Wordnet

# A thesaurus has most true relations of common words. Of the wordnet's other links, only those
# this strong are right more often than wrong.
ENOUGH_BESIDE_A_THESAURUS = 0.1


@dataclass(frozen=True)
class AnalysedWord:
    # As `corpora.text.fold` gives it.
    form: str
    analysis: WordAnalysis

    @classmethod
    def in_slot(cls, slot: TargetSlot) -> "AnalysedWord":
        return cls(fold(slot.text[slot.start : slot.end]), slot.analysis)


class Relations:
    """With neither a wordnet nor a thesaurus, it finds only other spellings."""

    def __init__(
        self, language: str, wordnet: "Wordnet | None", *, with_thesaurus: bool = True
    ) -> None:
        self.language = language
        self.grammar = tagger.grammar_of(language)
        self.thesaurus = thesaurus.of(language) if with_thesaurus else None
        self.relatedness: Relatedness | None = None
        if wordnet:
            # It imports `wn`, which is slow to load.
            from semantics.science import relatedness

            self.relatedness = relatedness.of(wordnet)

    def between(self, target: AnalysedWord, candidate: AnalysedWord) -> str:
        if self._is_other_spelling(target, candidate):
            return steps.OTHER_SPELLING
        if self._is_derivation(target, candidate):
            return steps.DERIVATION
        return self._in_thesaurus(target, candidate) or self._in_wordnet(target, candidate)

    def _in_thesaurus(self, target: AnalysedWord, candidate: AnalysedWord) -> str:
        if not self.thesaurus:
            return ""
        listed = self.thesaurus.relation(*self._headword(target), *self._headword(candidate))
        return listed or self._relation_as_adjectives(target, candidate)

    def _in_wordnet(self, target: AnalysedWord, candidate: AnalysedWord) -> str:
        if not self.relatedness:
            return ""
        ours, theirs = self._entry(target), self._entry(candidate)
        if not self.thesaurus:
            return self.relatedness.relation(*ours, *theirs)
        of_people = self._relation_of_people(target, candidate)
        return of_people or self.relatedness.relation(*ours, *theirs, ENOUGH_BESIDE_A_THESAURUS)

    def are_related_in_candidates_category(
        self, target: AnalysedWord, candidate: AnalysedWord
    ) -> bool:
        """Whether the thesaurus relates them as two words of that category."""
        if not self.thesaurus:
            return False
        (ours, _), (theirs, category) = self._headword(target), self._headword(candidate)
        return bool(self.thesaurus.relation(ours, category, theirs, category))

    def _relation_as_adjectives(self, target: AnalysedWord, candidate: AnalysedWord) -> str:
        """“Dazzling” is related to “splendid”, though “dazzle” is not."""
        assert self.thesaurus
        words = target, candidate
        if not steps.are_adjectival(target.analysis, candidate.analysis):
            return ""
        ours, theirs = (
            self.grammar.as_adjective(word.form)
            if word.analysis.is_participle
            else word.analysis.lemma
            for word in words
        )
        return self.thesaurus.relation(ours, "ADJ", theirs, "ADJ")

    def _relation_of_people(self, target: AnalysedWord, candidate: AnalysedWord) -> str:
        """A smith is a person, however many levels a wordnet puts between them."""
        assert self.thesaurus and self.relatedness
        if {target.analysis.school_category, candidate.analysis.school_category} != {"NOUN"}:
            return ""
        for general, kind, relation in (
            (candidate, target, "hypernym"),
            (target, candidate, "hyponym"),
        ):
            is_general = general.analysis.lemma in self.thesaurus.people
            if is_general and self.relatedness.is_a_person(*self._entry(kind)):
                return relation
        return ""

    def _is_other_spelling(self, target: AnalysedWord, candidate: AnalysedWord) -> bool:
        if self._is_old_form(target, candidate):
            return True
        if self.thesaurus and candidate.form in self.thesaurus.spellings(target.form):
            return True
        ours, theirs = target.analysis, candidate.analysis
        if not steps.is_same_category(ours, theirs):
            return False
        if spelling.differ_in_punctuation(target.form, candidate.form):
            return True
        if self._is_clipped(target, candidate) or self._is_clipped(candidate, target):
            return True
        return (
            spelling.are_variants(target.form, candidate.form, self.language)
            and ours.agrees_with(theirs)
            and (ours.lemma == theirs.lemma or self._can_be_synonyms(target, candidate))
        )

    def _is_old_form(self, target: AnalysedWord, candidate: AnalysedWord) -> bool:
        """Either of the other. The lemmas tell whether “sol” is “solo” or “sole” here."""
        ours, theirs = (self.grammar.modern_spelling(word.form) for word in (target, candidate))
        return ours == theirs and target.analysis.lemma == candidate.analysis.lemma

    def _is_clipped(self, short: AnalysedWord, whole: AnalysedWord) -> bool:
        if not spelling.is_clipped(short.form, whole.form, self.language):
            return False
        ours, theirs = short.analysis, whole.analysis
        if ours.lemma == theirs.lemma:
            # Taggers guess a clipped verb's person, but can tell that “buon” is not “buone”.
            return ours.category_name == "verb" or ours.agrees_with(theirs)
        # A tagger that does not know the short form takes it for its own lemma.
        return ours.lemma == short.form and theirs.lemma == whole.form

    def _is_derivation(self, target: AnalysedWord, candidate: AnalysedWord) -> bool:
        ours, theirs = target.analysis, candidate.analysis
        if ours.category_name == theirs.category_name:
            return False
        if self.thesaurus and theirs.lemma in self.thesaurus.family(ours.lemma):
            return True
        begin_alike = spelling.begin_alike(ours.lemma, theirs.lemma)
        return begin_alike and self._can_be_synonyms(target, candidate)

    def _can_be_synonyms(self, target: AnalysedWord, candidate: AnalysedWord) -> bool:
        """In any senses, however rare: their letters have already made it likely."""
        if not self.relatedness:
            return False
        return "synonym" in self.relatedness.strengths(
            *self._entry(target), *self._entry(candidate)
        )

    def _headword(self, word: AnalysedWord) -> tuple[str, str]:
        """As `_entry`, for the thesaurus."""
        assert self.thesaurus
        lemma, category = word.analysis.lemma, word.analysis.school_category
        if self.thesaurus.has(lemma, category):
            return lemma, category
        modern = self.grammar.modern_spelling(word.form)
        others = [
            modern,
            fold(lemmas.look_up(modern, self.language)),
            *self.thesaurus.spellings(word.form),
        ]
        listed = (other for other in others if self.thesaurus.has(other, category))
        return next(listed, lemma), category

    def _entry(self, word: AnalysedWord) -> tuple[str, str]:
        """The lemma and category to look up. A tagger may give the noun “credo” a verb's lemma."""
        assert self.relatedness
        lemma, category = word.analysis.lemma, word.analysis.category
        if self.relatedness.senses(lemma, category):
            return lemma, category
        if self.relatedness.senses(word.form, category):
            return word.form, category
        return fold(lemmas.look_up(word.form, self.language)), category
