"""Scores a CSV of `text`, or of `context,word`, with minicons: MODEL FILE BATCH_SIZE...

It does so once for each batch size, and prints the seconds that each took, as JSON.
"""

import csv
import json
import sys
from functools import partial
from pathlib import Path

from benchmarks.causal_peers import Peers
from benchmarks.timing import seconds_of
from predictions.engine import hardware


def main(model: str, file: str, *batch_sizes: str) -> None:
    with Path(file).open(encoding="utf-8", newline="") as lines:
        header, *rows = csv.reader(lines)
    peers = Peers(model, hardware.device())
    if header == ["text"]:
        score = partial(peers.sentences, [text for [text] in rows])
    else:
        score = partial(peers.words, [(context, word) for context, word in rows])
    print(json.dumps({size: seconds_of(partial(score, int(size))) for size in batch_sizes}))


if __name__ == "__main__":
    main(*sys.argv[1:])
