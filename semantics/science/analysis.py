"""A word's lemma, category and morphology, and a candidate's in its target's place."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from corpora.nlp import lemmas, tagger
from corpora.text import fold, straighten
from corpora.words import CATEGORIES

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

# spaCy's convolutional taggers see this many tokens on each side, so more would change nothing.
REACH = 4
WINDOWS_A_BATCH = 256
# The scale's categories are a school grammar's, in which “è” is a verb and “Roma” a noun.
SCHOOL_CATEGORIES = {"PROPN": "NOUN", "AUX": "VERB", "SCONJ": "CCONJ"}
NAMES = CATEGORIES | {"CCONJ": "conjunction"}
# The features that count as morphology, in the order in which they are shown.
FEATURES = ("VerbForm", "Mood", "Tense", "Degree", "Person", "Gender", "Number", "Case")
# Lacuna's own addition to a candidate's morphology. There a participle is a verb, and no adjective.
AFTER_AN_AUXILIARY = "Place=AfterAux"


@dataclass(frozen=True)
class WordAnalysis:
    """In the terms of Universal Dependencies: `spinta`, `NOUN`, `Gender=Fem|Number=Plur`."""

    lemma: str
    category: str
    morphology: str

    @property
    def school_category(self) -> str:
        # Treebanks call English “not” a particle, and Italian “non” an adverb.
        if self.category == "PART" and "Polarity=Neg" in self.morphology:
            return "ADV"
        if self.category not in CATEGORIES:
            return "X"
        return SCHOOL_CATEGORIES.get(self.category, self.category)

    @property
    def category_name(self) -> str:
        return NAMES[self.school_category]

    @property
    def features(self) -> dict[str, str]:
        """Its inflection, in the tagger's terms where treebanks have other conventions."""
        given = dict(pair.partition("=")[::2] for pair in self.morphology.split("|"))
        if self.category == "PROPN":
            # A name's gender seldom shows.
            return {"Number": given["Number"]} if "Number" in given else {}
        if (given.get("Tense"), given.get("Aspect")) == ("Past", "Imp"):
            given["Tense"] = "Imp"
        if given.keys() & {"Mood", "Tense", "Voice"}:
            given.setdefault(
                "VerbForm", "Fin" if "Mood" in given else "Part" if "Tense" in given else "Inf"
            )
        if given.get("VerbForm") == "Conv":
            given["VerbForm"] = "Ger"
        return {name: given[name] for name in FEATURES if name in given}

    @property
    def is_participle(self) -> bool:
        return self.category == "VERB" and self.features.get("VerbForm") == "Part"

    @property
    def follows_an_auxiliary(self) -> bool:
        return AFTER_AN_AUXILIARY in self.morphology

    def agrees_with(self, other: "WordAnalysis") -> bool:
        """A feature that only one has is no difference: “opportunità” shows no number."""
        ours, theirs = self.features, other.features
        if _marks(ours) != _marks(theirs) and self.category_name == other.category_name:
            return False
        return all(theirs.get(name, value) == value for name, value in ours.items())


def _marks(features: dict[str, str]) -> tuple[bool, bool]:
    """What a form shows even against one of which the tagger says nothing: -issimo, and -s."""
    is_superlative = features.get("Degree") == "Abs"
    is_third_singular = {"Pres", "3", "Sing"} <= set(features.values())
    return is_superlative, is_third_singular


@dataclass(frozen=True)
class TargetSlot:
    """A target in its sentence."""

    text: str
    start: int
    end: int
    analysis: WordAnalysis


def analyse(nlp: "Language", placed: Sequence[tuple[TargetSlot, str]]) -> Iterator[WordAnalysis]:
    """For each slot and candidate word, what the candidate is when it stands there."""
    tokenise = lru_cache(None)(lambda text: nlp.make_doc(straighten(text)))
    windows = [_window(tokenise(slot.text), slot, word) for slot, word in placed]
    grammar = tagger.grammar_of(str(nlp.lang))
    tagged = tagger.tag(nlp, (window for window, _ in windows), WINDOWS_A_BATCH)
    for (slot, _), (_, index), tokens in zip(placed, windows, tagged, strict=True):
        token = next(each for each in tokens if each.written.i == index)
        shown = token.shown
        if nlp.lang == "ja":
            # Its lemmas come from the tokeniser, which a window has not been through.
            first = nlp.make_doc(shown.doc[index:].text)[0]
            shown.lemma_ = first.lemma_ if first.text == shown.text else shown.text
        lemma, category, morphology = grammar.in_place_of(
            astuple(slot.analysis), token, tagger.word(token).analysis
        )
        if category in ("ADJ", "VERB") and _follows_an_auxiliary(shown):
            morphology = "|".join(filter(None, [morphology, AFTER_AN_AUXILIARY]))
        yield WordAnalysis(fold(lemma), category, morphology)


def _follows_an_auxiliary(token: "Token") -> bool:
    """One word may stand between them: “was soon forgotten”."""
    return any(each.pos_ == "AUX" for each in token.doc[max(0, token.i - 2) : token.i])


def untagged(word: str, language: str) -> WordAnalysis:
    """All that is known of a candidate in a study with no tagger."""
    return WordAnalysis(fold(lemmas.look_up(word, language)), "", "")


def _window(sentence: "Doc", slot: TargetSlot, word: str) -> tuple["Doc", int]:
    from spacy.tokens import Doc

    before = [token for token in sentence if token.idx + len(token) <= slot.start][-REACH:]
    after = [token for token in sentence if token.idx >= slot.end][:REACH]
    words = [*(t.text for t in before), straighten(word), *(t.text for t in after)]
    is_spaced = slot.text[slot.end : slot.end + 1] == " "
    spaces = [
        *(bool(t.whitespace_) for t in before),
        is_spaced,
        *(bool(t.whitespace_) for t in after),
    ]
    return Doc(sentence.vocab, words, spaces), len(before)
