"""A run as a table."""

from collections.abc import Iterator
from typing import Any

from predictions.models import Candidate, Run

TARGET = "prediction__target__"
PAIR = f"{TARGET}variant__pair__"
COLUMNS = {
    "id": f"{PAIR}code",
    "domain": f"{PAIR}domain",
    "variant": f"{TARGET}variant__order",
    "text": f"{TARGET}variant__text",
    "word": f"{TARGET}word",
    "start": f"{TARGET}start",
    "end": f"{TARGET}end",
    "band": f"{TARGET}band",
    "rank": "rank",
    "candidate": "text",
    "probability": "probability",
    "cosine": "cosine",
    "kind": "kind",
    "pieces": "prediction__pieces",
    "surprisal": "prediction__surprisal",
    "entropy": "prediction__entropy",
    "target_rank": "prediction__target_rank",
    "windowed": "prediction__is_windowed",
    "lemma": f"{TARGET}lemma",
    "category": f"{TARGET}category",
}


def table(run: Run) -> tuple[list[str], Iterator[list[Any]]]:
    """The header, and a row a candidate: by pair, non-canonical first, then by place and rank."""
    run = Run.objects.select_related("sentence_set").get(pk=run.pk)
    extras = run.sentence_set.columns
    settings = {"model": run.model, "revision": run.revision, "mode": run.mode}
    own = [*COLUMNS, "structures", *settings]
    candidates = (
        Candidate.objects.filter(prediction__run=run, prediction__target__retired_at=None)
        .order_by(f"{PAIR}position", f"-{COLUMNS['variant']}", COLUMNS["start"], "rank")
        .values_list(*COLUMNS.values(), f"{PAIR}structures", f"{PAIR}extra")
    )
    rows = (
        [*cells, "|".join(structures), *settings.values(), *(extra.get(n, "") for n in extras)]
        for *cells, structures, extra in candidates.iterator()
    )
    return [*own, *(f"pair_{name}" if name in own else name for name in extras)], rows
