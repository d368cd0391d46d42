"""What is asked of a left-to-right model's network, and a way to ask it of any architecture."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from predictions.engine import hardware, layers
from predictions.engine.batches import even_parts
from predictions.engine.distributions import rows_of
from predictions.engine.vocabulary import Pieces

ROWS_A_BATCH = 256
TOKENS_A_STOCK_PASS = 512
LOG2_OF_E = math.log2(math.e)


class Query(NamedTuple):
    """A text that fits the model's window, of which the last few positions are read."""

    ids: Pieces
    positions: int = 1
    # The piece that is scored after the last position.
    next_piece: int = 0

    @property
    def first(self) -> int:
        return len(self.ids) - self.positions

    @property
    def following(self) -> Pieces:
        """The piece that comes after each position that is read."""
        return (*self.ids[self.first + 1 :], self.next_piece)


class Scores(NamedTuple):
    """Log probabilities at each position that a query reads."""

    # Of the piece that follows.
    pieces: list[float]
    # Of all pieces that do not go on with a word, together.
    word_ends: list[float]


class Batch(NamedTuple):
    """The output layer's results for some queries."""

    indices: list[int]
    # The row of logits for each position that they read, in order. Queries may share rows.
    rows: Tensor
    # The logits, a stretch of the vocabulary at a time. The reader may overwrite them.
    slabs: Iterable[Tensor]


def _score(batch: Batch, pieces: Tensor, word_ends: Tensor) -> tuple[Tensor, Tensor]:
    """Sums each slab while it is in the processor's cache, and never holds whole rows."""
    own_logits = torch.empty(len(pieces), device=pieces.device)
    peaks, totals, end_totals = [], [], []
    first = 0
    for logits in batch.slabs:
        last = first + logits.shape[1]
        columns = (pieces - first).clamp(0, logits.shape[1] - 1)
        # The last slab that starts at or before a piece is the one that has it.
        own_logits = torch.where(pieces >= first, logits[batch.rows, columns], own_logits)
        # A row may be all minus infinity in one slab, where a model rules pieces out.
        peak = logits.amax(1, keepdim=True).nan_to_num()
        # torch raises 2 to a power four times as fast as e.
        weights = logits.sub_(peak).mul_(LOG2_OF_E).exp2_()
        peaks.append(peak[:, 0])
        totals.append(weights.sum(1))
        end_totals.append(weights.mul_(word_ends[first:last]).sum(1))
        first = last
    highest = torch.stack(peaks).amax(0)
    scales = (torch.stack(peaks) - highest).exp()
    log_total = (torch.stack(totals) * scales).sum(0).log()
    log_end_total = (torch.stack(end_totals) * scales).sum(0).log()
    own = own_logits - highest[batch.rows] - log_total[batch.rows]
    return own, (log_end_total - log_total)[batch.rows]


def in_order(texts: Sequence[Pieces]) -> list[int]:
    """Their indices, with texts that begin alike next to each other."""
    return sorted(range(len(texts)), key=texts.__getitem__)


class LeftToRightNetwork(ABC):
    """Queries that begin alike are read most quickly if they are next to each other."""

    def __init__(self, stock: Any) -> None:
        self.device = hardware.place(stock)
        self.context_depth = layers.context_depth(stock)

    @abstractmethod
    def _batches(self, queries: Sequence[Query]) -> Iterator[Batch]: ...

    @abstractmethod
    def states(self, queries: Sequence[Query]) -> list[Tensor]:
        """The hidden states at the positions that each query reads, at `context_depth`."""

    @abstractmethod
    def forget(self, but: Pieces = ()) -> None:
        """Makes room for new texts, keeping what has been read of one."""

    def has_read(self, text: Pieces) -> bool:
        """Whether it still has that text in mind."""
        return False

    @torch.inference_mode()
    def score(self, queries: Sequence[Query], word_ends: Tensor) -> list[Scores]:
        found = {}
        word_ends = word_ends.float().to(self.device)
        for batch in self._batches(queries):
            following = [piece for index in batch.indices for piece in queries[index].following]
            scores = _score(batch, torch.tensor(following, device=self.device), word_ends)
            pieces, ends = scores[0].tolist(), scores[1].tolist()
            first = 0
            for index in batch.indices:
                last = first + queries[index].positions
                found[index] = Scores(pieces[first:last], ends[first:last])
                first = last
        return [found[index] for index in range(len(queries))]

    @torch.inference_mode()
    def read(self, contexts: Sequence[Pieces]) -> Iterator[tuple[int, Tensor]]:
        """Each context's index, with the log probabilities of the next piece, in no set order."""
        for some in even_parts(in_order(contexts), ROWS_A_BATCH):
            for batch in self._batches([Query(contexts[index]) for index in some]):
                logits = torch.cat(list(batch.slabs), dim=1)
                askers: list[list[int]] = [[] for _ in range(len(logits))]
                for place, row_number in zip(batch.indices, batch.rows.tolist(), strict=True):
                    askers[row_number].append(some[place])
                for indices, row in zip(askers, rows_of(logits), strict=True):
                    yield from ((index, row) for index in indices)


class StockPass(NamedTuple):
    """Texts of one length, and what some queries read of them."""

    indices: list[int]
    ids: Tensor
    # For each position that is read, its place among all the texts' tokens.
    places: Tensor


class AnyDecoder(LeftToRightNetwork):
    """Any architecture's own forward pass. A text that begins another is read as part of it."""

    def __init__(self, stock: Any) -> None:
        super().__init__(stock)
        self.stock = stock

    def forget(self, but: Pieces = ()) -> None:
        """Nothing is kept from one pass to the next."""

    @torch.inference_mode()
    def looks_ahead(self) -> bool:
        """True of XLNet, and of decoders that were trained anew to read both ways."""
        texts = torch.tensor([[5, 6, 7], [5, 6, 8]], device=self.device)
        one, other = self.stock(input_ids=texts, use_cache=False).logits[:, 1].log_softmax(1)
        return not torch.allclose(one, other, atol=1e-3)

    @torch.inference_mode()
    def states(self, queries: Sequence[Query]) -> list[Tensor]:
        found: dict[int, Tensor] = {}
        for indices, ids, places in self._passes(queries):
            body, depth = self.stock.base_model, self.context_depth
            states = layers.states_after(body, depth, input_ids=ids, use_cache=False)
            counts = [queries[index].positions for index in indices]
            found.update(
                zip(indices, states.flatten(0, 1)[places].cpu().split(counts), strict=True)
            )
        return [found[index] for index in range(len(queries))]

    def _batches(self, queries: Sequence[Query]) -> Iterator[Batch]:
        for indices, ids, places in self._passes(queries):
            distinct, rows = places.unique(return_inverse=True)
            yield Batch(indices, rows, [self._logits(ids, distinct)])

    def _logits(self, ids: Tensor, places: Tensor) -> Tensor:
        """The model's own head is used, since some scale or cap their logits."""

        def keep_places(module: nn.Module, inputs: Any) -> Tensor:
            return inputs[0].flatten(0, 1)[None, places]

        with self.stock.get_output_embeddings().register_forward_pre_hook(keep_places):
            logits = self.stock(input_ids=ids, use_cache=False).logits.flatten(0, 1)
        # A head that uses the layer's weights without calling it gives every position.
        return logits if len(logits) == len(places) else logits[places]

    def _passes(self, queries: Sequence[Query]) -> Iterator[StockPass]:
        readers: dict[Pieces, list[int]] = {}
        text: Pieces = ()
        for index in reversed(in_order([query.ids for query in queries])):
            ids = queries[index].ids
            if text[: len(ids)] != ids:
                text = ids
            readers.setdefault(text, []).append(index)
        for length, group in groupby(sorted(readers, key=len), len):
            for texts in even_parts(list(group), max(1, TOKENS_A_STOCK_PASS // length)):
                yield self._pass({text: readers[text] for text in texts}, queries)

    def _pass(self, readers: dict[Pieces, list[int]], queries: Sequence[Query]) -> StockPass:
        indices: list[int] = []
        places: list[int] = []
        for number, (text, its_readers) in enumerate(readers.items()):
            indices += its_readers
            for query in (queries[index] for index in its_readers):
                first = number * len(text) + query.first
                places += range(first, first + query.positions)
        ids = torch.tensor(list(readers), device=self.device)
        return StockPass(indices, ids, torch.tensor(places, device=self.device))
