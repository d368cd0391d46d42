"""A corpus, read once from CoNLL-U or raw text into blocks of integers that are quick to count."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpora.drafts import CONTENT
from corpora.files.tables import decode
from corpora.text import fold, straighten
from semantics.science.dependencies import relations, role
from semantics.science.files import Progress, unpacked
from studies.errors import Refusal

if TYPE_CHECKING:
    from spacy.language import Language

CONLLU_BYTES = 8_000_000
TEXT_BYTES = 250_000
LONGEST_SENTENCE = 2000
# Landauer and Dumais's documents were the first 2,000 characters of articles, about 150 words.
PASSAGE_WORDS = 150
TOKEN = np.dtype(
    [
        ("word", "i4"),
        # An index into CONTENT, or -1 for a function word.
        ("category", "i1"),
        # An index into RELATIONS, or -1, and the word at its other end.
        ("relation", "i1"),
        ("head", "i4"),
        ("sentence", "i4"),
        ("passage", "i4"),
    ]
)
CONLLU_HEADER = "id\tform\tlemma\tcategory\ttag\tfeatures\thead\tlabel\tenhanced\tother"
CONLLU_COLUMNS: dict[Any, Any] = {
    **dict.fromkeys(["id", "category", "head", "label"], "category"),
    **dict.fromkeys(["form", "lemma"], object),
}
CONLLU_ROW = re.compile(rb"^\d+(\t[^\t\n]+){5}|^# (sent_id|text) = ", re.MULTILINE)
# What the parser takes at a time: whole sentences where they can be told, else whole words.
PIECE = re.compile(r".{1,3000}$|.{1,3000}[.!?] |.{1,3000} |.{3000}")


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def words(self) -> list[str]:
        """Lemmas in lower case. A token's `word` is an index into these."""
        return list(json.loads((self.folder / "words.json").read_text()))

    def blocks(self) -> Iterator[np.ndarray]:
        """Tokens without punctuation. Sentences and passages are numbered within their block."""
        return map(np.load, sorted(self.folder.glob("block-*.npy")))

    def frequencies(self) -> Counter[tuple[str, str]]:
        """Of each content word, by lemma and category."""
        counts = np.zeros((len(self.words), len(CONTENT)), np.int64)
        for block in self.blocks():
            content = block[block["category"] >= 0]
            np.add.at(counts, (content["word"], content["category"]), 1)
        seen = zip(*counts.nonzero(), strict=True)
        return Counter({(self.words[w], CONTENT[c]): int(counts[w, c]) for w, c in seen})


def read(
    file: Path, folder: Path, parser: Callable[[], "Language"], limit: int, progress: Progress
) -> int:
    """Stores the corpus in `folder` and returns its number of words. Only raw text is parsed."""
    vocabulary: dict[str, int] = {}
    total = 0

    @cache
    def number(lemma: str) -> int:
        # The Italian pipeline gives `aprire lo` for aprirlo.
        word = fold(lemma).partition(" ")[0]
        return vocabulary.setdefault(word, len(vocabulary)) if any(map(str.isalnum, word)) else -1

    with unpacked(file, limit, progress) as content:
        is_conllu = CONLLU_ROW.search(content.peek()[:20_000].replace(b"\0", b""))
        tables = _conllu(content) if is_conllu else _parsed(content, parser())
        for index, table in enumerate(tables):
            block = _encode(table, number)
            np.save(folder / f"block-{index:06}.npy", block)
            total += len(block)
    if not total:
        raise Refusal("The file has no words.")
    (folder / "words.json").write_text(json.dumps(list(vocabulary)))
    return total


def _texts(content: io.BufferedReader, size: int) -> Iterator[str]:
    """Stretches of about `size` bytes, each ending with an empty line if one is near."""
    while data := content.read(size):
        lines = [content.readline(size)]
        while (
            lines[-1] and len(lines) < LONGEST_SENTENCE and (len(lines) == 1 or lines[-1].strip())
        ):
            lines.append(content.readline(size))
        yield decode(data + b"".join(lines))


def _conllu(content: io.BufferedReader) -> Iterator[pd.DataFrame]:
    first_line = 1
    for text in _texts(content, CONLLU_BYTES):
        table = pd.read_csv(
            io.StringIO(f"{CONLLU_HEADER}\n{text}"),
            sep="\t",
            usecols=list(CONLLU_COLUMNS),
            index_col=False,
            dtype=CONLLU_COLUMNS,
            quoting=csv.QUOTE_NONE,
            na_filter=False,
            skip_blank_lines=False,
            low_memory=False,
        )
        table.index += first_line
        first_line += len(table)
        table["document"] = table["id"].str.startswith("# newdoc").cumsum()
        # Comments, empty lines, multiword tokens such as 2-3, and empty nodes such as 4.1.
        table = table[~table["id"].str.fullmatch(r"#.*|\s*|\d+[-.]\d+")]
        ids, heads = (_each(table[name], _position) for name in ("id", "head"))
        table["sentence"] = np.cumsum(ids == 1)
        sizes = table.groupby("sentence")["id"].transform("size")
        expected = table.groupby("sentence").cumcount() + 1
        is_faulty = (ids != expected) | (heads < 0) | (heads > sizes) | (table["label"] == "")
        if is_faulty.any():
            raise Refusal(
                f"Line {is_faulty.idxmax():,} is not CoNLL-U. A word has ten columns with tabs "
                "between, an ID that counts from 1, and a head within its sentence."
            )
        table["head"] = np.arange(len(table)) + np.where(heads, heads - ids, 0)
        table["lemma"] = table["lemma"].mask(table["lemma"] == "_", table["form"])
        yield table


def _position(cell: str) -> int:
    return int(cell) if re.fullmatch(r"[0-9]{1,6}", cell) else 0 if cell == "_" else -1


def _parsed(content: io.BufferedReader, nlp: "Language") -> Iterator[pd.DataFrame]:
    for text in _texts(content, TEXT_BYTES):
        paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", straighten(text)))
        rows: list[tuple[str, str, int, str, bool]] = []
        for doc in nlp.pipe(chain.from_iterable(map(PIECE.findall, paragraphs)), batch_size=16):
            start = len(rows)
            rows += [
                (t.lemma_, t.pos_, start + t.head.i, t.dep_, bool(t.is_sent_start)) for t in doc
            ]
        table = pd.DataFrame(rows, columns=["lemma", "category", "head", "label", "starts"])
        yield table.assign(sentence=table["starts"].cumsum(), document=0)


def _each(column: pd.Series, function: Callable[[str], int]) -> np.ndarray:
    """The function's value for each row, with one call for each distinct cell."""
    codes, cells = pd.factorize(column)
    return np.array([function(cell) for cell in cells.tolist()], np.int32)[codes]


def _encode(table: pd.DataFrame, number: Callable[[str], int]) -> np.ndarray:
    """`table` has a row a token. Its `head` is a row's position, and a root's is its own."""
    block = np.zeros(len(table), TOKEN)
    block["word"] = _each(table["lemma"], number)
    block["category"] = _each(table["category"], lambda c: CONTENT.index(c) if c in CONTENT else -1)
    block["category"][block["word"] < 0] = -1
    labels = _each(table["label"], role)
    block["relation"], heads = relations(labels, table["head"].to_numpy(int), block["category"])
    block["head"] = block["word"][heads]
    block["sentence"] = table["sentence"]
    is_word = block["word"] >= 0
    block["passage"][is_word] = _passages(table.loc[is_word, ["document", "sentence"]])
    return block[is_word]


def _passages(words: pd.DataFrame) -> np.ndarray:
    """Runs of whole sentences, of about PASSAGE_WORDS, that never cross into another document."""
    sentence_start = words.groupby("document").cumcount() - words.groupby("sentence").cumcount()
    return words.groupby(["document", sentence_start // PASSAGE_WORDS]).ngroup().to_numpy()
