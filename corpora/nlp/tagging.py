"""The words of a text, each with its lemma, category and morphology."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from corpora.accents import typed_accents
from corpora.nlp import lemmas, pipelines, tagger
from corpora.nlp.grammar import TaggedToken
from corpora.sentence_drafts import SentenceDraft
from corpora.text import straighten, word_spans
from corpora.words import Word, whole_words
from studies import languages

if TYPE_CHECKING:
    from spacy.language import Language

SENTENCES_A_BATCH = 64
# spaCy keeps these inside a token: dell'“amore, disse:«Vieni.
QUOTE_AFTER_ELISION = re.compile(r"""(?<=\w')[«“„‹"'(\[]+(?=\w)""")
QUOTE_WITH_NO_SPACE = re.compile(r"""(?<=[\w:,;.])[«“„‹"](?=[^\W\d])""")


class Legible:
    """A text as the tagger reads it best, with the way back to the offsets of the original."""

    def __init__(self, original: str, language: str) -> None:
        text = QUOTE_WITH_NO_SPACE.sub(" ", straighten(original))
        characters = list(text)
        for quote in QUOTE_AFTER_ELISION.finditer(text):
            characters[quote.start() : quote.end()] = [""] * len(quote[0])
        # The offsets of vowels that have taken in the apostrophe after them.
        self.accented: set[int] = set()
        if languages.profile(language).has_typed_accents:
            for at, letter in typed_accents(original):
                characters[at : at + 2] = letter, ""
                self.accented.add(at)
        self.text = "".join(characters)
        self.origins = [at for at, character in enumerate(characters) if character]

    def in_original(self, word: Word) -> Word:
        last = self.origins[word.end - 1]
        word.start = self.origins[word.start]
        word.end = last + 2 if last in self.accented else last + 1
        return word


def tag(sentences: Sequence[SentenceDraft], nlp: "Language") -> str:
    """Gives each sentence its words, and says what analysed them."""
    analysed = analyse(nlp, [sentence.text for sentence in sentences])
    for sentence, words in zip(sentences, analysed, strict=True):
        sentence.words = words
    return describe(nlp)


def describe(nlp: "Language") -> str:
    tagger = f"spaCy {pipelines.describe(nlp)}"
    return f"{tagger} with simplemma" if languages.profile(str(nlp.lang)).lemmatiser else tagger


def divide(sentences: Sequence[SentenceDraft], language: str) -> str:
    """As `tag`, with no tagger. Every word's category is X, so only marked ones are targets."""
    for sentence in sentences:
        marked = [(start, end) for start, end in sentence.marks]
        unmarked = [
            (start, end)
            for start, end in word_spans(sentence.text)
            if not any(start < mark_end and mark_start < end for mark_start, mark_end in marked)
        ]
        sentence.words = [
            Word(start, end, lemmas.look_up(sentence.text[start:end], language), "X", "")
            for start, end in sorted([*marked, *unmarked])
        ]
    return (
        "simplemma alone, with no tagger" if languages.profile(language).lemmatiser else "no tagger"
    )


def analyse(nlp: "Language", texts: Sequence[str]) -> Iterator[list[Word]]:
    for text, (read, tagged) in zip(texts, _read(nlp, texts), strict=True):
        yield whole_words(text, (read.in_original(tagger.word(token)) for token in tagged))


def tokens(nlp: "Language", texts: Sequence[str]) -> Iterator[list[tuple[int, TaggedToken]]]:
    """As the tagger left them, each with its offset in its text."""
    for read, tagged in _read(nlp, texts):
        yield [(read.origins[token.written.idx], token) for token in tagged]


def _read(nlp: "Language", texts: Sequence[str]) -> Iterator[tuple[Legible, list[TaggedToken]]]:
    legible = [Legible(text, str(nlp.lang)) for text in texts]
    tagged = tagger.tag(nlp, (nlp.make_doc(each.text) for each in legible), SENTENCES_A_BATCH)
    return zip(legible, tagged, strict=True)
