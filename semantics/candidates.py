"""What suggestions and similarity measures share: candidate words, read in their target's place."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import QuerySet

from corpora import pipelines
from corpora.models import Target
from corpora.text import fold
from predictions.models import Candidate
from semantics.science.analysis import Analysis, Slot, analyse
from studies import resources
from studies.models import Study

if TYPE_CHECKING:
    from spacy.language import Language

TARGETS_A_JOB = 200


def study_of(target_ids: list[int]) -> Study | None:
    return Study.objects.filter(sets__targets__in=target_ids[:1]).first()


def within(
    candidates: QuerySet[Candidate], study: Study, target_ids: list[int] | None
) -> QuerySet[Candidate]:
    if target_ids is None:
        return candidates.filter(prediction__target__sentence_set__study=study)
    return candidates.filter(prediction__target__in=target_ids)


def batches(candidates: QuerySet[Candidate]) -> Iterator[list[int]]:
    """The candidates' targets, a job's worth at a time, in the order in which they are graded."""
    targets = Target.objects.filter(pk__in=candidates.values("prediction__target"))
    ordered = targets.order_by("variant__pair__draw", "variant__pair__position", "pk")
    ids = list(ordered.values_list("pk", flat=True))
    return (ids[start : start + TARGETS_A_JOB] for start in range(0, len(ids), TARGETS_A_JOB))


def slots(targets: list[int]) -> dict[int, Slot]:
    rows = Target.objects.filter(pk__in=targets).values_list(
        "pk", "variant__text", "start", "end", "lemma", "category", "morphology"
    )
    return {
        pk: Slot(text, start, end, Analysis(fold(lemma), category, morphology))
        for pk, text, start, end, lemma, category, morphology in rows
    }


def unchanged(placed: dict[int, Slot]) -> set[int]:
    """The targets that nobody has corrected since `placed` was read."""
    return {target for target, slot in slots(list(placed)).items() if slot == placed[target]}


def pipeline(language: str, name: str = "", *, parser: bool = False) -> "Language":
    # A study that came with an archive may name anything.
    listed = resources.choose(resources.PIPELINE, language, name)
    return pipelines.load(listed.name, settings.DOWNLOADS, parser=parser)


def analyses(
    study: Study, placed: dict[int, Slot], candidates: QuerySet[Candidate]
) -> dict[tuple[int, str], Analysis]:
    """By target and word, for those of the candidates whose targets are in `placed`."""
    rows = candidates.filter(prediction__target__in=list(placed))
    # Sorted so that “stato” is analysed, where a model also wrote “Stato”.
    written = sorted(rows.values_list("prediction__target", "word", "text"))
    texts = {(target, word): text for target, word, text in written}
    if not texts:
        return {}
    nlp = pipeline(study.language, study.pipeline)
    found = analyse(nlp, [(placed[target], text) for (target, _), text in texts.items()])
    return dict(zip(texts, found, strict=True))
