"""Runs a tagger with its language's help: it is shown modern forms, and its readings are mended."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from corpora.nlp import lemmas
from corpora.nlp.english import English
from corpora.nlp.grammar import Analysis, Grammar, TaggedToken
from corpora.nlp.italian import Italian
from corpora.words import Word
from studies.languages import ENGLISH, ITALIAN

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

GRAMMARS = {ENGLISH: English(), ITALIAN: Italian()}
NO_RULES = Grammar()


def grammar_of(language: str) -> Grammar:
    return GRAMMARS.get(language, NO_RULES)


def word(token: TaggedToken) -> Word:
    """Its analysis, at the offsets of the written token."""
    written = token.written
    analysis = grammar_of(written.lang_).mend(token, first_reading(token))
    return Word(written.idx, written.idx + len(written), *analysis)


def first_reading(token: TaggedToken) -> Analysis:
    """Before its language's rules have mended it."""
    shown = token.shown
    language, category = shown.lang_, shown.pos_
    tagged_lemma = _korean_stem(shown) if language == "ko" else shown.lemma_
    lemma = lemmas.best_lemma(shown.text, tagged_lemma, category, language)
    return lemma, category, str(shown.morph)


def tag(nlp: "Language", texts: Iterable["Doc"], batch_size: int) -> Iterator[list[TaggedToken]]:
    """Each text's tokens, but for the apostrophes that its language hides from the tagger."""
    modernised = map(_modernised, texts)
    for shown, written in nlp.pipe(modernised, as_tuples=True, batch_size=batch_size):
        yield [TaggedToken(*pair, nlp) for pair in zip(written, shown, strict=True)]


def _modernised(text: "Doc") -> tuple["Doc", list["Token"]]:
    """What the tagger is shown, and the written token that each of its tokens stands for."""
    from spacy.tokens import Doc

    written = list(text)
    forms = grammar_of(text.lang_).modernise(text)
    if forms == [token.text for token in written]:
        return text, written
    kept = [(token, form) for token, form in zip(written, forms, strict=True) if form]
    # A form that is written out needs a space after it: “ch'io” is shown as “che io”.
    spaces = [
        bool(token.whitespace_) or (form != token.text and not form.endswith("'"))
        for token, form in kept
    ]
    shown = Doc(text.vocab, [form for _, form in kept], spaces)
    for shown_token, (token, form) in zip(shown, kept, strict=True):
        if form == token.text:
            # The tokeniser has told the tagger that the “ca” of “can't” is “can”.
            shown_token.norm_ = token.norm_
    return shown, [token for token, _ in kept]


def _korean_stem(token: "Token") -> str:
    """The lemma lists every morpheme: 책+을. The tags of particles start with j, and endings' e."""
    morphemes = zip(token.lemma_.split("+"), token.tag_.split("+"), strict=False)
    return "".join(morpheme for morpheme, tag in morphemes if not tag.startswith(("j", "e")))
