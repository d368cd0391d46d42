"""Italian words whose form depends on their neighbours."""

import re
from dataclasses import dataclass
from itertools import pairwise

from corpora.reordering.nodes import Node
from corpora.reordering.phrases import Phrase
from corpora.reordering.sentence import ParsedSentence

ARTICLE_ENDINGS = {
    "il": "l",
    "lo": "llo",
    "la": "lla",
    "l'": "ll'",
    "i": "i",
    "gli": "gli",
    "le": "lle",
}
FUSING_STEMS = {"di": "de", "a": "a"}
# A clitic has its first form only before another clitic: `me lo dà`, but `mi dà`.
CLITICS_ALONE = {"me": "mi", "te": "ti", "se": "si", "ce": "ci", "ve": "vi", "glie": "gli"}
UNELIDED = {"d'": "di", "ch'": "che", "s'": "si", "m'": "mi", "t'": "ti", "c'": "ci", "n'": "ne"}
WITH_ENCLITICS = re.compile(
    r"(?P<verb>\w+?(?:r|ndo))(?P<first>me|te|se|ce|ve|glie)??(?P<last>l[oaie]|ne|[mtscv]i|gli)?"
)


@dataclass(frozen=True)
class Enclitics:
    """`procurarsele` is `procurar`, `se` and `le`."""

    stem: str
    first: str
    last: str

    @property
    def verb(self) -> str:
        if re.search("(po|du|tra)r$", self.stem):
            return self.stem + "re"
        return self.stem + "e" if self.stem.endswith("r") else self.stem

    @property
    def without_last(self) -> str:
        return self.stem + CLITICS_ALONE[self.first] if self.first else self.verb


def enclitics(verb: Node) -> Enclitics | None:
    """Of an infinitive or a gerund. A clipped one, such as `far`, has a stem and no clitics."""
    found = WITH_ENCLITICS.fullmatch(verb.key)
    return Enclitics(found["verb"], found["first"] or "", found["last"] or "") if found else None


def drop_proclitic(sentence: ParsedSentence, clitic: Node) -> None:
    """`ce le illustra` → `ci illustra`, and `glielo dà` → `gli dà`."""
    if clitic.key.startswith("glie"):
        clitic.form, clitic.clings_right = "gli", False
        return
    previous, following = sentence.previous(clitic), sentence.next(clitic)
    sentence.drop(clitic)
    if previous.key == "ce" and following.key.startswith(("è", "era")):
        previous.form, previous.clings_right = "c'", True
    elif previous.key in CLITICS_ALONE and previous.category != "SCONJ":
        previous.form = CLITICS_ALONE[previous.key]


def add_preposition(sentence: ParsedSentence, preposition: str, phrase: Phrase) -> None:
    """`di` and `il libro` make `del libro`."""
    if phrase.first.key in ARTICLE_ENDINGS:
        phrase.first.form = FUSING_STEMS[preposition] + ARTICLE_ENDINGS[phrase.first.key]
        phrase.first.category = "ADP"
    else:
        added = Node(preposition, preposition, "ADP", relation="case", head=phrase.head)
        sentence.put_before(phrase.first, [added])
        phrase.nodes.insert(0, added)


def mend_elisions(sentence: ParsedSentence, original_order: list[Node]) -> None:
    """`ed` and `d'` suit only the vowel that they stood before."""
    followed_by = dict(pairwise(original_order))
    for node, following in pairwise(sentence.nodes):
        if node.form == "e'" and node is original_order[0]:
            # It was typed so only because keyboards lack a capital È.
            node.form, node.clings_right = "è", False
        if followed_by.get(node, following) is following:
            continue
        if node.key in ("ed", "ad", "od") and not following.key.startswith(node.key[0]):
            node.form = node.form[0]
        elif node.key in UNELIDED and not following.key.startswith(tuple("aeiouèh")):
            node.form, node.clings_right = UNELIDED[node.key], False
