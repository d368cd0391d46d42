from collections.abc import Iterable

import numpy as np

from predictions.engine import files
from predictions.engine.model import open_model


def raw_embeddings(name: str, words: Iterable[str] | None = None) -> dict[str, np.ndarray]:
    """Words' input embeddings, each the mean over its pieces, as in a candidate's cosine.

    By default, of every word that is one piece. A word that the model cannot spell is left out.
    """
    model = open_model(name, *files.locate(name))
    vocabulary = model.vocabulary
    if words is None:
        starts = vocabulary.classes[0].nonzero().flatten().tolist()
        spellings = {vocabulary.text([piece]): (piece,) for piece in starts}
    else:
        spellings = {word: vocabulary.pieces(word) for word in words}
    return {
        word: model.network.vector(pieces).numpy()
        for word, pieces in spellings.items()
        if vocabulary.is_known(pieces)
    }
