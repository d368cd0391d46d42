"""Keeps a suggestion for every candidate word that needs a person."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import receiver

from annotation.models import Suggestion
from annotation.suggestions import steps
from annotation.suggestions.analysis import Slot, analyse
from corpora import pipelines
from corpora.models import Target
from corpora.signals import analyses_changed
from corpora.text import fold
from predictions.models import Candidate, Run
from predictions.signals import predictions_stored
from semantics import wordnets
from semantics.signals import wordnet_changed
from studies import jobs, resources
from studies.models import Study

TARGETS_A_JOB = 200


def group(study_id: int) -> str:
    """For `{% progress %}`. It counts targets."""
    return f"suggestions-{study_id}"


@receiver(predictions_stored)
def follow_run(run: Run, target_ids: Iterable[int], **_: Any) -> None:
    study = run.sentence_set.study
    _enqueue(study.pk, Target.objects.filter(pk__in=target_ids))
    wordnets.request(study)


@receiver(analyses_changed)
def follow_correction(target_ids: Iterable[int], **_: Any) -> None:
    targets = Target.objects.filter(pk__in=list(target_ids), predictions__isnull=False)
    if study_id := targets.values_list("sentence_set__study", flat=True).first():
        Suggestion.objects.filter(target__in=targets).delete()
        _enqueue(study_id, targets)


@receiver(wordnet_changed)
def catch_up(study: Study, **_: Any) -> None:
    """Queues every suggestion that is missing, or was made without the study's wordnet."""
    lacking = _lacking(wordnets.of_study(study).source)
    lacking = lacking.filter(prediction__target__sentence_set__study=study)
    _enqueue(study.pk, Target.objects.filter(pk__in=lacking.values("prediction__target")))


def _lacking(wordnet: str) -> QuerySet[Candidate]:
    made = Suggestion.objects.filter(target=OuterRef("prediction__target"), word=OuterRef("word"))
    # A site with no wordnet keeps what an imported study had from one.
    current = made.filter(wordnet=wordnet) if wordnet else made
    return Candidate.objects.filter(~Exists(current), kind=Candidate.Kind.WORD)


def _enqueue(study_id: int, targets: QuerySet[Target]) -> None:
    in_queue_order = targets.order_by("variant__pair__draw", "variant__pair__position", "pk")
    ids = list(dict.fromkeys(in_queue_order.values_list("pk", flat=True)))
    batches = [ids[start : start + TARGETS_A_JOB] for start in range(0, len(ids), TARGETS_A_JOB)]
    jobs.enqueue(
        *(
            suggest.job(group=group(study_id), study_id=study_id, total=len(batch), targets=batch)
            for batch in batches
        )
    )


@jobs.handler("annotation.suggest")
def suggest(attempt: jobs.Attempt, targets: list[int]) -> None:
    study = Study.objects.get(pk=attempt.job.study_id or 0)
    while True:
        standing, slots = wordnets.of_study(study), _slots(targets)
        made = _propose(study, standing, slots, _words(targets, standing.source))
        with attempt.writing():
            # A correction or a wordnet that came meanwhile found nothing of ours to outdate.
            if (wordnets.of_study(study).source, _slots(targets)) == (standing.source, slots):
                Study.touch(study.pk)
                Suggestion.objects.bulk_create(
                    made,
                    update_conflicts=True,
                    unique_fields=["target", "word"],
                    update_fields=["step", "evidence", "lemma", "category", "wordnet"],
                )
                attempt.finish()
                return


def _slots(targets: list[int]) -> dict[int, Slot]:
    rows = Target.objects.filter(pk__in=targets).values_list(
        "pk", "variant__text", "start", "end", "lemma", "category", "morphology"
    )
    return {
        pk: Slot(text, start, end, steps.Analysis(fold(lemma), category, morphology))
        for pk, text, start, end, lemma, category, morphology in rows
    }


def _words(targets: list[int], wordnet: str) -> dict[tuple[int, str], str]:
    """Each (target, word) that lacks a suggestion, and how a model wrote the word."""
    lacking = _lacking(wordnet).filter(prediction__target__in=targets)
    # Sorted so that “stato” wins over “Stato”.
    rows = sorted(lacking.values_list("prediction__target", "word", "text"))
    return {(target, word): text for target, word, text in rows}


def _propose(
    study: Study,
    standing: wordnets.Standing,
    slots: dict[int, Slot],
    words: dict[tuple[int, str], str],
) -> list[Suggestion]:
    if not words:
        return []
    pipeline = resources.choose(resources.PIPELINE, study.language, study.pipeline)
    nlp = pipelines.load(pipeline.name, settings.DOWNLOADS)
    wordnet = standing.load() if standing.name else None
    analyses = analyse(nlp, [(slots[target], text) for (target, _), text in words.items()])
    made = []
    for (target, word), theirs in zip(words, analyses, strict=True):
        ours = slots[target].analysis
        relation = (
            wordnet.relation(ours.lemma, ours.category, theirs.lemma, theirs.category)
            if wordnet
            else ""
        )
        made.append(
            Suggestion(
                target_id=target,
                word=word,
                step=steps.step(ours, theirs, relation),
                evidence=steps.evidence(ours, theirs, relation),
                lemma=theirs.lemma,
                category=theirs.category,
                wordnet=standing.source,
            )
        )
    return made
