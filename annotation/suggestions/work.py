"""Keeps a suggestion for every candidate word that needs a person."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import receiver

from annotation.models import Suggestion
from annotation.suggestions import steps
from corpora.signals import analyses_changed
from predictions.models import Candidate, Run
from predictions.signals import predictions_stored
from semantics import candidates, wordnets
from semantics.science.analysis import Slot
from semantics.signals import wordnet_changed
from studies import jobs
from studies.models import Study


def group(study_id: int) -> str:
    """For `{% progress %}`. It counts targets."""
    return f"suggestions-{study_id}"


@receiver(predictions_stored)
def follow_run(run: Run, target_ids: Iterable[int], **_: Any) -> None:
    catch_up(run.sentence_set.study, list(target_ids))
    wordnets.request(run.sentence_set.study)


@receiver(analyses_changed)
def follow_correction(target_ids: Iterable[int], **_: Any) -> None:
    ids = list(target_ids)
    if study := candidates.study_of(ids):
        Suggestion.objects.filter(target__in=ids).delete()
        catch_up(study, ids)


@receiver(wordnet_changed)
def catch_up(study: Study, target_ids: list[int] | None = None, **_: Any) -> None:
    """Queues every suggestion that is missing, or was made without the study's wordnet."""
    lacking = candidates.within(_lacking(wordnets.of_study(study).source), study, target_ids)
    jobs.enqueue(
        *(
            suggest.job(group=group(study.pk), study_id=study.pk, total=len(batch), targets=batch)
            for batch in candidates.batches(lacking)
        )
    )


def _lacking(wordnet: str) -> QuerySet[Candidate]:
    made = Suggestion.objects.filter(target=OuterRef("prediction__target"), word=OuterRef("word"))
    # A site with no wordnet keeps what an imported study had from one.
    current = made.filter(wordnet=wordnet) if wordnet else made
    return Candidate.objects.filter(~Exists(current), kind=Candidate.Kind.WORD)


@jobs.handler("annotation.suggest")
def suggest(attempt: jobs.Attempt, targets: list[int]) -> None:
    study = Study.objects.get(pk=attempt.job.study_id or 0)
    standing, slots = wordnets.of_study(study), candidates.slots(targets)
    made = _propose(study, standing, slots)
    with attempt.finishing():
        # A wordnet or a correction that came meanwhile has queued its own job.
        if made and wordnets.of_study(study).source == standing.source:
            Study.touch(study.pk)
            unchanged = candidates.unchanged(slots)
            Suggestion.objects.bulk_create(
                [suggestion for suggestion in made if suggestion.target_id in unchanged],
                update_conflicts=True,
                unique_fields=["target", "word"],
                update_fields=["step", "evidence", "lemma", "category", "wordnet"],
            )


def _propose(study: Study, standing: wordnets.Standing, slots: dict[int, Slot]) -> list[Suggestion]:
    wordnet = standing.load() if standing.name else None
    made = []
    for (target, word), theirs in candidates.analyses(
        study, slots, _lacking(standing.source)
    ).items():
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
