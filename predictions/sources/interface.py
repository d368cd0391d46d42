"""What both kinds of language model offer, and what they do alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from corpora.text import has_letters
from predictions.engine.batches import even_parts
from predictions.engine.distributions import bits, rank
from predictions.engine.values import (
    Gap,
    ModelKind,
    Outcome,
    ScoredSentence,
    ScoredWord,
    SentenceToScore,
    WordsForGap,
)
from predictions.engine.vocabulary import Pieces, Vocabulary

CANDIDATES = 5
# Longer lists are worked through in parts, so that memory does not grow with them.
ITEMS_A_PART = 512

Item = TypeVar("Item")
Result = TypeVar("Result")


class WordInGap(NamedTuple):
    """What a model makes of a supplied word. The numbers are None if it cannot spell it."""

    pieces: Pieces
    log_probability: float | None = None
    piece_rank: int | None = None

    def ranked(self, row: Tensor) -> "WordInGap":
        """For a word that is one piece of the row at the gap. It ranks as a target does."""
        if self.log_probability is None:
            return self
        return self._replace(piece_rank=rank(row, row[self.pieces[0]].item()))


class WordsInGap(NamedTuple):
    hidden: Pieces
    words: list[WordInGap]


def _in_parts(
    work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]
) -> Iterator[Result]:
    for part in even_parts(items, ITEMS_A_PART):
        yield from work(part)


class LanguageModel(ABC):
    """Each public method takes a list of any length, and answers in its order."""

    kind: ClassVar[ModelKind]
    vocabulary: Vocabulary

    def __init__(self, name: str, revision: str, embeddings: nn.Embedding, limit: int) -> None:
        self.name, self.revision = name, revision
        self.embeddings = embeddings
        # The most tokens that it reads at once.
        self.limit = limit

    def predict(
        self, gaps: Sequence[Gap], *, whole_words: bool = False, surprisal: bool = False
    ) -> list[Outcome]:
        """The top five for each gap. A left-to-right model's are always whole words."""
        return list(_in_parts(lambda part: self._predict(part, whole_words, surprisal), gaps))

    def score_sentences(
        self, sentences: Sequence[SentenceToScore], *, plain: bool = False
    ) -> list[ScoredSentence]:
        """The surprisal of every word and punctuation mark, and of the whole.

        `plain` leaves out a left-to-right model's start token and word-boundary correction.
        A masked model has neither, and gives a pseudo-log-likelihood.
        """
        return list(_in_parts(lambda part: self._score_sentences(part, plain), sentences))

    def score_words(
        self, lists: Sequence[WordsForGap], *, plain: bool = False
    ) -> list[list[ScoredWord]]:
        """Each word's probability, ranks and raw cosine, as if it were written in its gap."""
        answers = _in_parts(lambda part: self._score_words(part, plain), lists)
        return [self._scored(asked, answer) for asked, answer in zip(lists, answers, strict=True)]

    def raw_cosines(self, lists: Sequence[WordsForGap]) -> list[list[float | None]]:
        """The cosines that `score_words` gives, without running the model."""
        found = []
        for each in lists:
            hidden, *words = self._pieces_in_gap(each.gap, [each.gap.word, *each.words])
            found.append(self._cosines_of_known(hidden, words))
        return found

    def context_cosines(self, lists: Sequence[WordsForGap]) -> list[list[float | None]]:
        """Each word's cosine in context with its gap's own word.

        None for punctuation, and where the model cannot spell either word.
        """
        return list(_in_parts(self._context_cosines, lists))

    @abstractmethod
    def _predict(
        self, gaps: Sequence[Gap], whole_words: bool, surprisal: bool
    ) -> list[Outcome]: ...

    @abstractmethod
    def _score_sentences(
        self, sentences: Sequence[SentenceToScore], plain: bool
    ) -> list[ScoredSentence]: ...

    @abstractmethod
    def _score_words(self, lists: Sequence[WordsForGap], plain: bool) -> list[WordsInGap]: ...

    @abstractmethod
    def _pieces_in_gap(self, gap: Gap, words: Sequence[str]) -> list[Pieces]: ...

    @abstractmethod
    def _context_vectors(self, words: Sequence[tuple[Gap, str]]) -> list[Tensor | None]:
        """The mean hidden state of each word's pieces, with the word written in its gap."""

    def raw_vectors(self, words: Sequence[Pieces]) -> Tensor:
        """For each word, the mean of its pieces' raw input embeddings."""
        table = self.embeddings.weight
        pieces = torch.tensor([piece for word in words for piece in word], device=table.device)
        lengths = torch.tensor([len(word) for word in words], device=table.device)
        firsts = lengths.cumsum(0) - lengths
        return nn.functional.embedding_bag(pieces, table, firsts, mode="mean").cpu()

    def _raw_cosines(self, hidden: Pieces, words: Sequence[Pieces]) -> Sequence[float | None]:
        if not self.vocabulary.is_known(hidden):
            # The unknown token's vector says nothing about the word that it stands for.
            return [None] * len(words)
        vectors = self.raw_vectors([hidden, *words])
        cosines = torch.cosine_similarity(vectors[:1], vectors[1:]).tolist()
        for place, word in enumerate(words):
            if word == hidden:
                cosines[place] = 1.0
        return cosines

    def _cosines_of_known(self, hidden: Pieces, words: Sequence[Pieces]) -> list[float | None]:
        cosines = zip(words, self._raw_cosines(hidden, words), strict=True)
        return [cosine if self.vocabulary.is_known(word) else None for word, cosine in cosines]

    def _with_unknown_tokens(self, gaps: Sequence[Gap]) -> set[Gap]:
        """The gaps whose own sentence has something that the tokenizer loses."""
        sentences = {gap.sentence or gap.text for gap in gaps}
        spoilt = set(filter(self.vocabulary.has_unknown_token, sentences))
        return {gap for gap in gaps if (gap.sentence or gap.text) in spoilt}

    def _scored(self, asked: WordsForGap, answer: WordsInGap) -> list[ScoredWord]:
        cosines = self._cosines_of_known(answer.hidden, [word.pieces for word in answer.words])
        by_text = dict(zip(asked.words, answer.words, strict=True))
        values = [w.log_probability for w in by_text.values() if w.log_probability is not None]
        ranks_in_list: dict[float | None, int] = {}
        for place, value in enumerate(sorted(values, reverse=True), 1):
            ranks_in_list.setdefault(value, place)
        return [
            ScoredWord(
                text=text,
                pieces=len(word.pieces),
                surprisal=None if word.log_probability is None else bits(word.log_probability),
                piece_rank=word.piece_rank,
                rank_in_list=ranks_in_list.get(by_text[text].log_probability),
                cosine=cosine,
            )
            for text, word, cosine in zip(asked.words, answer.words, cosines, strict=True)
        ]

    def _context_cosines(self, lists: Sequence[WordsForGap]) -> list[list[float | None]]:
        in_gaps = [(each.gap, word) for each in lists for word in (each.gap.word, *each.words)]
        distinct = [(gap, word) for gap, word in dict.fromkeys(in_gaps) if has_letters(word)]
        vectors = dict(zip(distinct, self._context_vectors(distinct), strict=True))

        def cosine(gap: Gap, word: str) -> float | None:
            own, other = vectors.get((gap, gap.word)), vectors.get((gap, word))
            if own is None or other is None:
                return None
            return 1.0 if word == gap.word else torch.cosine_similarity(own, other, dim=0).item()

        return [[cosine(each.gap, word) for word in each.words] for each in lists]
