"""Multiple-choice synonym questions, as in the TOEFL."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from math import sqrt
from statistics import NormalDist
from string import ascii_lowercase
from typing import NamedTuple

from corpora.files.tables import heading, read_table
from corpora.nlp import lemmas
from corpora.text import fold, tidy
from semantics.science.similarity import ComparedWord, Similarity
from studies.errors import Refusal

MOST_QUESTIONS, LONGEST_CELL = 2000, 100
LETTERS = ascii_lowercase[:8]
COLUMNS = {
    **dict.fromkeys(["word", "target", "question", "parola", "domanda"], "word"),
    **dict.fromkeys(["pos", "partofspeech", "category", "categoria"], "pos"),
    **dict.fromkeys(["answer", "correct", "risposta"], "answer"),
    **{letter: letter for letter in LETTERS},
    **{
        f"{name}{mark}": letter
        for name in ("choice", "option", "scelta", "opzione")
        for number, letter in enumerate(LETTERS, 1)
        for mark in (number, letter)
    },
}
CATEGORIES = {
    "NOUN": "n|noun|nome|sostantivo",
    "VERB": "v|verbo?",
    "ADJ": "a|adj|adjective|agg|aggettivo",
    "ADV": "r|adv|adverb|avv|avverbio",
    "": "",
}
ALL = "all"
RIGHT, WRONG, TIE, UNKNOWN = OUTCOMES = ("right", "wrong", "tie", "unknown")
# Closer than the precision of the vectors.
TIE_MARGIN = 1e-6
Z = NormalDist().inv_cdf(0.975)

Similarities = Sequence[float | None]


class Question(NamedTuple):
    word: str
    category: str
    choices: list[str]
    answer: str

    def outcome(self, similarities: Similarities) -> str:
        """Unknown if the word or its answer is. Any other unknown choice is just not chosen."""
        known = {c: s for c, s in zip(self.choices, similarities, strict=True) if s is not None}
        if self.answer not in known:
            return UNKNOWN
        highest = max(known.values())
        best = [choice for choice in known if known[choice] >= highest - TIE_MARGIN]
        if self.answer not in best:
            return WRONG
        return RIGHT if len(best) == 1 else TIE


class SynonymScore(NamedTuple):
    category: str
    right: int
    wrong: int
    ties: int
    unknown: int

    @property
    def total(self) -> int:
        return self.right + self.wrong + self.ties + self.unknown

    @property
    def accuracy(self) -> float:
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        centre, widened = self.right + Z**2 / 2, self.total + Z**2
        reach = Z * sqrt(self.right * (1 - self.accuracy) + Z**2 / 4)
        return max(0, (centre - reach) / widened), min(1, (centre + reach) / widened)


def read(data: bytes, language: str) -> list[Question]:
    table = read_table(data, COLUMNS, language=language)
    columns = [COLUMNS.get(heading(name)) for name in table.columns]
    if not {"word", "a", "b", "answer"} <= set(columns):
        raise Refusal("The file needs a header like this one: word,pos,a,b,c,d,answer.")
    # The header comes again where two files were joined.
    rows = list(islice((row for row in table.rows if row[1] != table.columns), MOST_QUESTIONS + 1))
    if not 0 < len(rows) <= MOST_QUESTIONS:
        raise Refusal(f"A file must have between 1 and {MOST_QUESTIONS:,} questions.")
    asked = []
    for number, cells in rows:
        if any(cells[len(columns) :]):
            raise Refusal(
                f"Row {number} has {len(cells)} cells, but the header has {len(columns)}."
            )
        words = (fold(tidy(cell)) for cell in cells)
        asked.append(_question(number, dict(zip(columns, words, strict=False))))
    return asked


def _question(row: int, cells: dict[str | None, str]) -> Question:
    choices = [cells[letter] for letter in LETTERS if cells.get(letter)]
    if not cells["word"] or len(choices) < 2 or len(set(choices)) < len(choices):
        raise Refusal(f"Row {row} needs a word and two or more choices, no two the same.")
    if max(map(len, [cells["word"], *choices])) > LONGEST_CELL:
        raise Refusal(f"Row {row} has a word of over {LONGEST_CELL} characters.")
    answer = cells["answer"]
    if answer not in choices and answer in list(LETTERS):
        answer = cells.get(answer, "")
    if answer not in choices:
        raise Refusal(f"Row {row}: the answer must be one of the choices, or its letter.")
    given = cells.get("pos", "").rstrip(".")
    for category, names in CATEGORIES.items():
        if re.fullmatch(names, given):
            return Question(cells["word"], category, choices, answer)
    raise Refusal(f"Row {row}: “{given[:20]}” is not NOUN, VERB, ADJ or ADV.")


def ask(method: Similarity, question: Question, language: str) -> Similarities:
    def word(text: str) -> ComparedWord:
        """As written if the method knows that, since “excited” is more than a form of “excite”."""
        written = ComparedWord(text, text, question.category)
        if method.between(written, written) is not None:
            return written
        return written._replace(lemma=fold(lemmas.look_up(text, language)))

    return [method.between(word(question.word), word(choice)) for choice in question.choices]


def scores(questions: Sequence[Question], answers: Sequence[Similarities]) -> list[SynonymScore]:
    """For each part of speech that is asked about, and then for all."""
    counts: Counter[tuple[str, str]] = Counter()
    for question, similarities in zip(questions, answers, strict=True):
        counts.update((name, question.outcome(similarities)) for name in (question.category, ALL))
    asked = [name for name in CATEGORIES if name and any(q.category == name for q in questions)]
    return [
        SynonymScore(name, *(counts[name, outcome] for outcome in OUTCOMES))
        for name in [*asked, ALL]
    ]
