"""The words of a text, each with its lemma, category and morphology."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import tee
from typing import TYPE_CHECKING

from corpora.accents import typed_accents
from corpora.nlp import lemmas, pipelines
from corpora.nlp.aids import AIDS
from corpora.sentence_drafts import SentenceDraft
from corpora.text import straighten, word_spans
from corpora.words import Word, whole_words
from studies import languages

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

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


@dataclass(frozen=True)
class TaggedText:
    """A text's tokens as they are written, and as the tagger was shown them, one for one."""

    written: "Doc"
    # Only these have the tagger's labels.
    shown: "Doc"

    def word(self, token: "Token") -> Word:
        """The analysis of one of the shown tokens, at the offsets of the written one."""
        language, category = token.lang_, token.pos_
        tagged_lemma = _korean_stem(token) if language == "ko" else token.lemma_
        lemma = lemmas.best_lemma(token.text, tagged_lemma, category, language)
        analysis = lemma, category, str(token.morph)
        written = self.written[token.i]
        if language in AIDS:
            analysis = AIDS[language].mend(token, written.text, analysis)
        return Word(written.idx, written.idx + len(written), *analysis)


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
    legible = [Legible(text, str(nlp.lang)) for text in texts]
    tokenised = (nlp.make_doc(each.text) for each in legible)
    for text, read, tagged in zip(texts, legible, tag_tokens(nlp, tokenised), strict=True):
        yield whole_words(text, (read.in_original(tagged.word(token)) for token in tagged.shown))


def tag_tokens(
    nlp: "Language", tokenised: Iterable["Doc"], batch_size: int = SENTENCES_A_BATCH
) -> Iterator[TaggedText]:
    """Runs the pipeline over each text's tokens, in their modern forms."""
    for_tagger, as_written = tee(tokenised)
    tagged = nlp.pipe(map(_modernised, for_tagger), batch_size=batch_size)
    return map(TaggedText, as_written, tagged)


def _modernised(written: "Doc") -> "Doc":
    from spacy.tokens import Doc

    if written.lang_ not in AIDS:
        return written
    forms = [token.text for token in written]
    modern_forms = AIDS[written.lang_].modernise(forms)
    if modern_forms == forms:
        return written
    # A form that is written out needs a space after it: “ch'io” is shown as “che io”.
    spaces = [
        bool(token.whitespace_) or (form != token.text and (form[-1] + following[0]).isalpha())
        for token, form, following in zip(
            written, modern_forms, [*modern_forms[1:], " "], strict=True
        )
    ]
    shown = Doc(written.vocab, modern_forms, spaces)
    for token, original in zip(shown, written, strict=True):
        if token.orth == original.orth:
            # The tokeniser has told the tagger that the “ca” of “can't” is “can”.
            token.norm = original.norm
    return shown


def _korean_stem(token: "Token") -> str:
    """The lemma lists every morpheme: 책+을. The tags of particles start with j, and endings' e."""
    morphemes = zip(token.lemma_.split("+"), token.tag_.split("+"), strict=False)
    return "".join(morpheme for morpheme, tag in morphemes if not tag.startswith(("j", "e")))
