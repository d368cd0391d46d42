"""Decodes whole words of several pieces, by beam search over as many masks."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from predictions.engine.masking import Frame
from predictions.engine.model import Model
from predictions.engine.vocabulary import Pieces, Vocabulary

BEAM = 4
MOST_PIECES = 3
BLOCK = 256


class Path(NamedTuple):
    log_probability: float
    pieces: Pieces


START = Path(0.0, ())


def best(row: Tensor, count: int, after: Path = START) -> list[Path]:
    """The likeliest ways to add a piece."""
    # The best pieces are in the blocks with the highest peaks, and `topk` is slow on a long row.
    blocks = row[: len(row) // BLOCK * BLOCK].view(-1, BLOCK)
    starts = blocks.amax(1).topk(min(count, len(blocks))).indices * BLOCK
    within = (starts[:, None] + torch.arange(BLOCK)).flatten()
    pieces = torch.cat([within, torch.arange(blocks.numel(), len(row))])
    top = row[pieces].topk(count)
    return [
        Path(after.log_probability + value, (*after.pieces, piece))
        for value, piece in zip(top.values.tolist(), pieces[top.indices].tolist(), strict=True)
    ]


def allowed(row: Tensor, vocabulary: Vocabulary, frame: Frame, known: int, width: int) -> Tensor:
    """The row without the pieces that cannot come after `known` others in a word of that width."""
    starts, continuations, spaces = vocabulary.classes
    if known:
        fits = continuations
    elif not frame.expects_word_start:
        fits = starts | continuations
    else:
        fits = starts | spaces if width > 1 else starts
    return row.where(fits, -float("inf"))


def _ranked(paths: list[Path], vocabulary: Vocabulary, count: int) -> list[Path]:
    """The likeliest first, and each spelling once, however it was cut into pieces."""
    spellings: dict[str, Path] = {}
    for path in sorted(paths, reverse=True):
        spellings.setdefault(vocabulary.text(path.pieces), path)
    return list(spellings.values())[:count]


def whole_words(
    model: Model, frames: Sequence[Frame], singles: list[list[Path]], count: int
) -> list[list[Path]]:
    """For each frame, the best `count` among its one-piece words and longer ones."""
    vocabulary = model.vocabulary
    found = [_ranked(paths, vocabulary, count) for paths in singles]
    for width in range(2, MOST_PIECES + 1):
        beams = [[START] for _ in frames]
        for known in range(width):
            # A piece only lowers a product, so a path that is already out needs no more passes.
            live = [
                (index, path)
                for index, beam in enumerate(beams)
                for path in sorted(beam, reverse=True)[:BEAM]
                if len(found[index]) < count or path > found[index][-1]
            ]
            beams = [[] for _ in frames]
            queries = [frames[index].query(path.pieces, width) for index, path in live]
            for number, row in model.network.read(queries):
                index, path = live[number]
                row = allowed(row, vocabulary, frames[index], known, width)
                beams[index] += best(row, max(BEAM, count), path)
        found = [
            _ranked(words + beam, vocabulary, count)
            for words, beam in zip(found, beams, strict=True)
        ]
    return found
