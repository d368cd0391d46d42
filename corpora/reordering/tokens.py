"""A dependency tree as the rules are given it, by a treebank or by spaCy's parser."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpora.nlp import tagger, tagging
from corpora.nlp.grammar import TaggedToken

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token as SpacyToken

# The English pipelines' ClearNLP labels, where Universal Dependencies has another for the same
# phrase. Their prepositions and copulas are heads, which the rules allow for.
UNIVERSAL_RELATIONS = {
    "nsubjpass": "nsubj",
    "csubjpass": "csubj",
    "auxpass": "aux",
    "dobj": "obj",
    "dative": "iobj",
    "attr": "xcomp",
    "acomp": "xcomp",
    "oprd": "xcomp",
    "prep": "obl",
    "agent": "obl",
    "npadvmod": "obl",
    "relcl": "acl",
    "neg": "advmod",
    "intj": "discourse",
}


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
    """`nlp` must have been loaded with its parser."""
    legible = tagging.Legible(text, str(nlp.lang))
    return [_from_spacy(token, legible, nlp) for token in nlp(legible.text)]


def _from_spacy(token: "SpacyToken", legible: tagging.Legible, nlp: "Language") -> Token:
    word = legible.in_original(tagger.word(TaggedToken(token, token, nlp)))
    head = None if token.head == token else token.head.i
    relation = UNIVERSAL_RELATIONS.get(token.dep_, token.dep_.lower())
    return Token(word.start, word.end, token.text, *word.analysis, head, relation)
