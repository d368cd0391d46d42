"""A corpus, read once from CoNLL-U or raw text into blocks of integers that are quick to count."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpora.files import conllu
from corpora.files.decoding import Text
from corpora.nlp.tagging import Legible
from corpora.text import fold, plain_letters
from corpora.words import CONTENT
from semantics.science.dependencies import relations, role
from semantics.science.files import Progress, check_unpacked_size, unpacked
from studies.errors import Refusal

if TYPE_CHECKING:
    from spacy.language import Language

# How much goes into one block.
CONLLU_CHARACTERS = 8_000_000
TEXT_CHARACTERS = 250_000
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
CONLLU_COLUMNS = (
    "id",
    "form",
    "lemma",
    "category",
    "tag",
    "features",
    "head",
    "label",
    "graph",
    "misc",
)
NOT_A_WORD = -2
CONLLU_ROW = re.compile(r"^\d+(\t[^\t\n]+){5}|^# (sent_id|text) = ", re.MULTILINE)
# What the parser takes at a time: whole sentences where they can be told, else whole words.
PIECE = re.compile(r".{1,3000}$|.{1,3000}[.!?] |.{1,3000} |.{3000}")


class EncodedCorpus:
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
        frequencies: Counter[tuple[str, str]] = Counter()
        for word, category in zip(*counts.nonzero(), strict=True):
            frequencies[self.words[word], CONTENT[category]] = int(counts[word, category])
        return frequencies


def read(
    file: Path,
    folder: Path,
    language: str,
    parser: Callable[[], "Language"],
    limit: int,
    progress: Progress,
) -> int:
    """Stores the corpus in `folder` and returns its number of words. Only raw text is parsed."""
    vocabulary: dict[str, int] = {}
    total = 0

    @cache
    def number(lemma: str) -> int:
        # The Italian pipeline gives `aprire lo` for aprirlo.
        word = fold(plain_letters(lemma)).partition(" ")[0]
        return vocabulary.setdefault(word, len(vocabulary)) if any(map(str.isalnum, word)) else -1

    check_unpacked_size(file, limit, progress)
    text = Text(partial(unpacked, file, limit, progress), language)
    tables = _conllu(text) if CONLLU_ROW.search(text.head[:20_000]) else _parsed(text, parser())
    for index, table in enumerate(tables):
        block = _encode(table, number)
        np.save(folder / f"block-{index:06}.npy", block)
        total += len(block)
    if not total:
        raise Refusal("The file has no words.")
    (folder / "words.json").write_text(json.dumps(list(vocabulary)))
    return total


def _conllu(text: Text) -> Iterator[pd.DataFrame]:
    block: list[conllu.SentenceBlock] = []
    size = 0
    for sentence in conllu.read_sentences(text.stretches_of_lines()):
        block.append(sentence)
        size += sum(map(len, sentence.tokens.values()))
        if size >= CONLLU_CHARACTERS:
            yield _syntactic_words(block)
            block, size = [], 0
    if block:
        yield _syntactic_words(block)


def _syntactic_words(sentences: list[conllu.SentenceBlock]) -> pd.DataFrame:
    """A row a word, without multiword tokens such as 2-3 or empty nodes such as 4.1."""
    texts = ["\n".join(sentence.tokens.values()) for sentence in sentences]
    line_counts = [text.count("\n") + 1 for text in texts]
    table = pd.read_csv(
        io.BytesIO("\n".join(["\t".join(CONLLU_COLUMNS), *texts]).encode()),
        sep="\t",
        usecols=["id", "form", "lemma", "category", "head", "label", "misc"],
        index_col=False,
        dtype=object,
        quoting=csv.QUOTE_NONE,
        na_filter=False,
        low_memory=False,
    )
    table["sentence"] = np.repeat(np.arange(len(sentences)) + 1, line_counts)
    table["document"] = np.repeat([sentence.document for sentence in sentences], line_counts)
    table["id"] = _each(table["id"], _position)
    table = table[table["id"] != NOT_A_WORD]

    ids, heads = table["id"].to_numpy(), _each(table["head"], _position)
    by_sentence = table.groupby("sentence")["id"]
    is_misnumbered = ids != by_sentence.cumcount() + 1
    has_no_head = (heads < 0) | (heads > by_sentence.transform("size"))
    lacks_columns = (table["label"] == "") | (table["misc"] == "")
    if (is_faulty := is_misnumbered | has_no_head | lacks_columns).any():
        numbers = [number for sentence in sentences for number, _ in sentence.token_lines()]
        raise conllu.not_conllu(numbers[int(is_faulty.idxmax())])

    # A root is its own head.
    rows_to_head = np.where(heads, heads - ids, 0)
    return table.assign(
        head=np.arange(len(table)) + rows_to_head,
        lemma=table["lemma"].mask(table["lemma"] == "_", table["form"]),
    )


def _position(cell: str) -> int:
    """A word's number in its sentence, 0 for none, NOT_A_WORD, or -1 for a faulty cell."""
    if re.fullmatch(r"[0-9]{1,6}", cell):
        return int(cell)
    if re.fullmatch(r"\d+[-.]\d+", cell):
        return NOT_A_WORD
    return 0 if cell == "_" else -1


def _whole_paragraphs(text: Text) -> Iterator[str]:
    """Stretches that end with an empty line, if they have one."""
    unfinished = ""
    for stretch in text.stretches(TEXT_CHARACTERS):
        finished, gap, rest = stretch.rpartition("\n\n")
        if gap and len(stretch) >= TEXT_CHARACTERS:
            yield unfinished + finished
            unfinished = rest
        else:
            yield unfinished + stretch
            unfinished = ""
    yield unfinished


def _parsed(text: Text, nlp: "Language") -> Iterator[pd.DataFrame]:
    for stretch in filter(str.strip, _whole_paragraphs(text)):
        plain = Legible(plain_letters(stretch), str(nlp.lang)).text
        paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", plain))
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


def _content_number(category: str) -> int:
    return CONTENT.index(category) if category in CONTENT else -1


def _encode(table: pd.DataFrame, number: Callable[[str], int]) -> np.ndarray:
    """`table` has a row a token. Its `head` is a row's position, and a root's is its own."""
    block = np.zeros(len(table), TOKEN)
    block["word"] = _each(table["lemma"], number)
    block["category"] = _each(table["category"], _content_number)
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
