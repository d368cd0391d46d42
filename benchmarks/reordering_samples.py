"""The marked sentences on which drafts are judged, drawn from treebanks by seed.

What makes a sentence marked is MarkIT's own label or the treebank's tree, never a rule's success.
"""

import gzip
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corpora.files import conllu
from corpora.reordering.tokens import Token
from corpora.text import close_up, tidy

SEED = "drafts"
MARKIT_TYPES = {
    "FRASI_SCISSE": "cleft",
    "PSEUDOSCISSE": "pseudo-cleft",
    "C_E_PRESENTATIVO": "presentational",
    "DISLOCAZIONI_SX": "left dislocation",
    "DISLOCAZIONI_DX": "right dislocation",
    "TEMA_SOSPESO": "hanging topic",
    "SOGGETTO_POSTVERBALE": "postverbal subject",
}
UNMARKED = "unmarked"
# The most of each. Drawn freely, four English sentences in five would be fronted adjuncts.
ENGLISH_QUOTAS = {
    "cleft": 8,
    "pseudo-cleft": 12,
    "dislocation": 3,
    "fronted quotation": 25,
    "inversion": 25,
    "topicalisation": 10,
    "fronted adjunct": 100,
}
SAMPLE_SIZE = 100
NEGATIVES = {"never", "not", "only", "little", "nor", "neither", "rarely", "seldom", "no"}
QUESTION_WORDS = {"what", "who", "where", "when", "why", "how", "which"}
# For each draw. The first takes all the short sentences of the rarest constructions.
ENGLISH_TOKENS = {"first": range(5, 41), "second": range(5, 61)}


@dataclass(frozen=True)
class Sample:
    treebank: str
    id: str
    text: str
    tokens: list[Token]
    construction: str

    @property
    def lot(self) -> int:
        """A seeded random number, which does not depend on the file's other sentences."""
        return int(hashlib.sha256(f"{SEED} {self.text}".encode()).hexdigest(), 16)


def italian(folder: Path, *, held_out: bool) -> list[Sample]:
    """MarkIT's dev file is held out, and its train file is for development."""
    treebank = "it_markit-ud-dev" if held_out else "it_markit-ud-train"
    samples = [
        Sample(treebank, comments["sent_id"], text, tokens, construction)
        for comments, text, tokens in _read(folder, treebank, "it")
        for construction in [MARKIT_TYPES.get(comments["type"], UNMARKED)]
    ]
    return sorted(samples, key=lambda sample: sample.lot)


def english(folder: Path, *, held_out: bool) -> list[Sample]:
    """Half of EWT and PUD is held out, by lot. A repeated sentence counts once."""
    by_text = {
        text: Sample(treebank, comments["sent_id"], text, tokens, english_construction(tokens))
        for treebank in ("en_ewt-all", "en_pud-ud-test")
        for comments, text, tokens in _read(folder, treebank, "en")
        if "?" not in text
    }
    half = [sample for sample in by_text.values() if (sample.lot % 2 == 0) == held_out]
    return sorted(half, key=lambda sample: sample.lot)


def draw_italian(samples: list[Sample], draw: str) -> list[Sample]:
    marked = [sample for sample in samples if sample.construction != UNMARKED]
    skipped = 0 if draw == "first" else SAMPLE_SIZE
    return marked[skipped:][:SAMPLE_SIZE]


def draw_english(samples: list[Sample], draw: str) -> list[Sample]:
    taken = set() if draw == "first" else {sample.text for sample in draw_english(samples, "first")}
    left = [
        sample
        for sample in samples
        if sample.text not in taken and len(sample.tokens) in ENGLISH_TOKENS[draw]
    ]
    drawn = []
    for construction, quota in ENGLISH_QUOTAS.items():
        drawn += [sample for sample in left if sample.construction == construction][:quota]
    return drawn[:SAMPLE_SIZE]


def english_construction(tokens: list[Token]) -> str:
    """The first that fits the main clause, in the treebank's own tree."""
    root = next(at for at, token in enumerate(tokens) if token.head is None)

    def dependents(head: int, *relations: str) -> list[int]:
        return [
            at
            for at, token in enumerate(tokens)
            if token.head == head and token.relation in relations
        ]

    subjects = dependents(root, "nsubj", "nsubj:pass", "nsubj:outer")
    expletives = [tokens[at].form.lower() for at in dependents(root, "expl")]
    if "it" in expletives and dependents(root, "advcl:relcl"):
        return "cleft"
    if dependents(root, "dislocated"):
        return "dislocation"
    if not subjects or expletives:
        return UNMARKED
    subject = subjects[0]
    is_free_relative = tokens[subject].form.lower() == "what" and dependents(subject, "acl:relcl")
    if is_free_relative and dependents(root, "cop"):
        return "pseudo-cleft"
    if any(at < min(subject, root) for at in dependents(root, "ccomp")):
        return "fronted quotation"
    verbs = dependents(root, "aux", "aux:pass", "cop")
    first_verb = min(verbs, default=root)
    if tokens[0].form.lower() in QUESTION_WORDS:
        return UNMARKED
    if first_verb < subject:
        # Many a question on the web has no question mark.
        follows_negative = any(token.form.lower() in NEGATIVES for token in tokens[:first_verb])
        return "inversion" if root <= first_verb or follows_negative else UNMARKED
    if root < subject or any(at < subject for at in dependents(root, "obj", "iobj", "xcomp")):
        return "topicalisation"
    if any(at < subject for at in dependents(root, "obl", "obl:unmarked", "advcl")):
        return "fronted adjunct"
    return UNMARKED


def _read(
    folder: Path, treebank: str, language: str
) -> Iterator[tuple[dict[str, str], str, list[Token]]]:
    content = gzip.decompress((folder / f"{treebank}.conllu.gz").read_bytes()).decode()
    for sentence in conllu.read_sentences([content]):
        lines = "\n".join(sentence.tokens.values())
        # MarkIT has a space between all tokens, which an import takes out too.
        text = close_up(tidy(sentence.comments["text"]), language)
        yield sentence.comments, text, conllu.locate_tree(text, lines)
