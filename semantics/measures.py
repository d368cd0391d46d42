"""A study's selected methods, with a stored value for each target and candidate word."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver

from corpora.signals import analyses_changed
from corpora.text import fold
from predictions.models import Candidate, Run
from predictions.signals import predictions_stored
from semantics import candidates
from semantics.library import Shelf
from semantics.models import Measure, MeasuredPair, Method
from semantics.science.analysis import Analysis, Slot
from semantics.science.similarity import Word
from studies import jobs
from studies.errors import Conflict
from studies.models import Study


def measures(study: Study) -> list[Measure]:
    return sorted(Measure.objects.filter(study=study), key=lambda measure: measure.name)


def group(study_id: int) -> str:
    """The jobs that compute values. It counts targets."""
    return f"measures-{study_id}"


@transaction.atomic
def select(study: Study, method: Method) -> Measure:
    Study.touch(study.pk)
    copied = {name: getattr(method, name) for name in ("label", "description", "uses_wordnet")}
    measure, _ = Measure.objects.get_or_create(
        study=study,
        name=f"similarity_{method.name.replace('-', '_')}",
        defaults={"method_key": method.key, **copied},
    )
    if measure.method_key != method.key:
        raise Conflict(f"Take “{measure.label}” out of the report first: it has the same name.")
    # Waiting jobs would cover only some of the targets, and a failed one would hide the progress.
    jobs.forget(group(study.pk))
    catch_up(study)
    return measure


@transaction.atomic
def unselect(measure: Measure) -> None:
    Study.touch(measure.study_id)
    measure.delete()


@receiver(predictions_stored)
def follow_run(run: Run, target_ids: Iterable[int], **_: Any) -> None:
    catch_up(run.sentence_set.study, list(target_ids))


@receiver(analyses_changed)
def follow_correction(target_ids: Iterable[int], **_: Any) -> None:
    ids = list(target_ids)
    if study := candidates.study_of(ids):
        MeasuredPair.objects.filter(target__in=ids).delete()
        catch_up(study, ids)


def catch_up(study: Study, target_ids: list[int] | None = None) -> None:
    """Queues every value that is missing and that this site can compute."""
    if selected := _computable(study):
        shared: dict[str, Any] = {"study_id": study.pk, "priority": jobs.Priority.BACKGROUND}
        batches = candidates.batches(candidates.within(_lacking(selected), study, target_ids))
        jobs.enqueue(
            *(fill.job(group=group(study.pk), total=len(b), targets=b, **shared) for b in batches)
        )


def _computable(study: Study) -> dict[Measure, Method]:
    """A method may have been deleted, or be on the site that the study's archive came from."""
    selected = measures(study)
    keys = [measure.method_key for measure in selected]
    methods = Shelf.of(study).ready(Method).in_bulk(keys, field_name="key")
    return {each: methods[each.method_key] for each in selected if each.method_key in methods}


def _lacking(selected: Iterable[Measure]) -> QuerySet[Candidate]:
    pair = MeasuredPair.objects.filter(target=OuterRef("prediction__target"), word=OuterRef("word"))
    has_all = Q(*(Exists(pair.filter(measure=measure)) for measure in selected))
    kinds = Candidate.Kind.WORD, Candidate.Kind.IDENTICAL
    return Candidate.objects.filter(~has_all, kind__in=kinds)


@jobs.handler("semantics.measure")
def fill(attempt: jobs.Attempt, targets: list[int]) -> None:
    from semantics import building

    study = Study.objects.get(pk=attempt.job.study_id or 0)
    if not (selected := _computable(study)):
        return
    slots = candidates.slots(targets)
    analyses = candidates.analyses(study, slots, _lacking(selected))
    stored = MeasuredPair.objects.filter(target__in=targets)
    done = set(stored.values_list("measure", "target", "word"))
    made = []
    for measure, method in selected.items():
        similarity = building.load(method)
        for (target, word), analysis in analyses.items():
            if (measure.pk, target, word) not in done:
                value = similarity.between(*_words(slots[target], word, analysis))
                made.append(MeasuredPair(measure=measure, target_id=target, word=word, value=value))
    with attempt.finishing():
        Study.touch(study.pk)
        unchanged, kept = candidates.unchanged(slots), measures(study)
        MeasuredPair.objects.bulk_create(
            [pair for pair in made if pair.target_id in unchanged and pair.measure in kept],
            ignore_conflicts=True,
        )


def _words(slot: Slot, word: str, analysis: Analysis) -> tuple[Word, Word]:
    target = Word(
        fold(slot.text[slot.start : slot.end]), slot.analysis.lemma, slot.analysis.category
    )
    # A hit is the target itself, however the tagger reads it.
    return target, target if word == target.form else Word(word, analysis.lemma, analysis.category)
