"""Other tools on the same masks, each giving a top five."""

import time
from collections.abc import Callable

import transformers
from minicons.scorer import MaskedLMScorer

from predictions.engine.values import Gap

BATCH_SIZES = (4, 8, 16, 32)
# minicons finds its target by string search, so it gets a word that occurs once.
PLACEHOLDER = "Xqzx"


def rate(work: Callable[[], object], masks: int) -> float:
    began = time.perf_counter()
    work()
    return masks / (time.perf_counter() - began)


def rates(name: str, gaps: list[Gap]) -> dict[str, float]:
    """Batches are sorted by length, which saves padding, and have the size that a trial chose."""
    pipeline = transformers.pipeline("fill-mask", name)
    tokenizer = pipeline.tokenizer
    assert tokenizer
    scorer = MaskedLMScorer(pipeline.model, str(pipeline.device), tokenizer)

    def hidden(gap: Gap, filler: str = tokenizer.mask_token) -> str:
        return gap.text[: gap.start] + filler + gap.text[gap.end :]

    gaps = sorted(gaps, key=lambda gap: len(tokenizer.tokenize(hidden(gap))))
    texts = [hidden(gap) for gap in gaps]

    def piped(texts: list[str], size: int) -> float:
        return rate(lambda: pipeline(texts, batch_size=size), len(texts))

    piped(texts[:2], 2)
    trial = texts[max(0, (len(texts) - max(BATCH_SIZES)) // 2) :][: max(BATCH_SIZES)]
    size = max(BATCH_SIZES, key=lambda size: piped(trial, size))

    def cloze() -> None:
        for start in range(0, len(gaps), size):
            batch = [(hidden(gap, PLACEHOLDER), PLACEHOLDER) for gap in gaps[start : start + size]]
            scorer.cloze_distribution(batch).topk(5)

    return {
        "pipeline, one by one": piped(texts, 1),
        f"pipeline, batches of {size}": piped(texts, size),
        f"minicons, batches of {size}": rate(cloze, len(gaps)),
    }
