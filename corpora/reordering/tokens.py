"""A dependency tree as the rules are given it, by a treebank or by spaCy's parser."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpora.text import straighten

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Token:
    """A syntactic word or a punctuation mark, analysed as in Universal Dependencies.

    The words of a multiword token (del = di + il) may all have the offsets of the whole.
    """

    start: int
    end: int
    form: str
    lemma: str
    category: str
    morphology: str
    # The head's place in the sentence's list of tokens. A root has none.
    head: int | None
    relation: str


def parse(text: str, nlp: "Language") -> list[Token]:
    return from_doc(nlp(straighten(text)))


def from_doc(doc: "Doc") -> list[Token]:
    return [
        Token(
            start=token.idx,
            end=token.idx + len(token),
            form=token.text,
            lemma=token.lemma_,
            category=token.pos_,
            morphology=str(token.morph),
            head=None if token.head == token else token.head.i,
            relation=token.dep_.lower(),
        )
        for token in doc
    ]
