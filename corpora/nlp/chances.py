"""How likely a tagger finds each of its labels for a word, and not only the likeliest."""

from typing import TYPE_CHECKING, Any

from corpora.nlp.grammar import TaggedToken

if TYPE_CHECKING:
    import numpy as np
    from spacy.language import Language


def of_labels(token: TaggedToken, component: str, caution: float) -> "np.ndarray":
    """In the order of the component's labels.

    A tagger is too sure of itself on writing unlike the news. `caution` divides its scores.
    """
    import numpy as np

    text = token.shown.doc
    if component not in text.user_data:
        labeller: Any = token.nlp.get_pipe(component)
        [text.user_data[component]] = labeller.model.predict([text])
    scores = text.user_data[component][token.shown.i]
    odds: np.ndarray = np.exp((scores - scores.max()) / caution)
    return odds / odds.sum()


def labels(nlp: "Language", component: str) -> tuple[str, ...]:
    labeller: Any = nlp.get_pipe(component)
    return tuple(labeller.labels)
