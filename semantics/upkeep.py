"""What suggestions and similarities share: a row for each target and candidate word."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db.models import OuterRef, QuerySet

from corpora.bulk import batches
from corpora.models import Target
from corpora.nlp import pipelines
from corpora.text import fold
from predictions.models import Candidate, Run
from semantics.science.analysis import TargetSlot, WordAnalysis, analyse, untagged
from studies import jobs, languages, resources
from studies.errors import Refusal
from studies.jobs.handlers import Handler
from studies.models import Job, Study

if TYPE_CHECKING:
    from spacy.language import Language

TARGETS_A_JOB = 200
# Finds a candidate's row, in a subquery.
SAME_WORD = {"target": OuterRef("prediction__target"), "word": OuterRef("word")}

# A target's id, the target in its sentence, a candidate word, and its analysis in that place.
Placed = tuple[int, TargetSlot, str, WordAnalysis]


@dataclass(eq=False)
class Upkeep(ABC):
    """Follows runs and corrections with short jobs, in the order in which targets are graded."""

    # Names its group of jobs.
    name: str
    # The model of its rows.
    model: Any
    priority: jobs.Priority
    # The jobs that call `plan` and `fill`.
    plan_job: Handler
    fill_job: Handler

    @abstractmethod
    def lacking(self, study: Study) -> QuerySet[Candidate]:
        """The candidates that need a row, or a newer one. The caller keeps the study's own."""

    @abstractmethod
    def make(self, study: Study, words: list[Placed]) -> list[Any]: ...

    @abstractmethod
    def store(self, study: Study, rows: list[Any]) -> None:
        """Called with the study locked."""

    def group(self, study_id: int) -> str:
        """For `{% progress %}`. It counts targets."""
        return f"{self.name}-{study_id}"

    def catch_up(self, study: Study, **_: Any) -> None:
        """Queues whatever the study lacks."""
        jobs.enqueue(self._job(self.plan_job, study))

    def follow_run(self, run: Run, target_ids: Iterable[int], **_: Any) -> None:
        jobs.enqueue(*self._jobs(run.sentence_set.study, pk__in=list(target_ids)))

    def follow_correction(self, target_ids: Iterable[int], **_: Any) -> None:
        ids = list(target_ids)
        if study := Study.objects.filter(sets__targets__in=ids[:1]).first():
            self.make_again(study, ids)

    def make_again(self, study: Study, target_ids: list[int]) -> None:
        self.model.objects.filter(target__in=target_ids).delete()
        jobs.enqueue(*self._jobs(study, pk__in=target_ids))

    def _job(self, handler: Handler, study: Study, **arguments: Any) -> Job:
        group = self.group(study.pk)
        return handler.job(group=group, study_id=study.pk, priority=self.priority, **arguments)

    def _jobs(self, study: Study, **where: Any) -> list[Job]:
        targets = Target.objects.filter(**where)
        ordered = targets.order_by("sentence__item__draw", "sentence__item__position", "pk")
        candidates = self.lacking(study).values_list("prediction__target", flat=True)
        ids = []
        # As one nested query, this takes PostgreSQL minutes where its statistics are out of date.
        for part in batches(ordered.values_list("pk", flat=True), 1000):
            lacking = set(candidates.filter(prediction__target__in=part))
            ids += [pk for pk in part if pk in lacking]
        return [
            self._job(self.fill_job, study, total=len(batch), targets=batch)
            for batch in batches(ids, TARGETS_A_JOB)
        ]

    def plan(self, attempt: jobs.Attempt) -> None:
        """Divides all that the study lacks among jobs that fill it in."""
        study = Study.objects.get(pk=attempt.job.study_id or 0)
        work = self._jobs(study, sentence_set__study=study)
        with attempt.finishing():
            jobs.enqueue(*work)

    def fill(self, attempt: jobs.Attempt, targets: list[int]) -> None:
        study, before = Study.objects.get(pk=attempt.job.study_id or 0), slots(targets)
        candidates = self.lacking(study).filter(prediction__target__in=targets)
        # Sorted so that “stato” is analysed, where a model also wrote “Stato”.
        written = sorted(candidates.values_list("prediction__target", "word", "text"))
        if not (texts := {(target, word): text for target, word, text in written}):
            return
        if study.pipeline:
            nlp = pipeline(study.language, study.pipeline)
            analyses = analyse(nlp, [(before[target], text) for (target, _), text in texts.items()])
        else:
            analyses = (untagged(text, study.language) for text in texts.values())
        words = [
            (t, before[t], word, each) for (t, word), each in zip(texts, analyses, strict=True)
        ]
        rows = self.make(study, words)
        with attempt.finishing():
            Study.touch(study.pk)
            # A correction that came meanwhile has queued its own job.
            now = slots(targets)
            self.store(study, [row for row in rows if now[row.target_id] == before[row.target_id]])


def slots(targets: list[int]) -> dict[int, TargetSlot]:
    rows = Target.objects.filter(pk__in=targets).values_list(
        "pk", "sentence__text", "start", "end", "lemma", "category", "morphology"
    )
    return {
        pk: TargetSlot(text, start, end, WordAnalysis(fold(lemma), category, morphology))
        for pk, text, start, end, lemma, category, morphology in rows
    }


def pipeline(language: str, name: str = "", *, parser: bool = False) -> "Language":
    # A study that came with an archive may name anything.
    if not (listed := resources.choose_if_any(resources.PIPELINE, language, name)):
        raise Refusal(
            f"There is no tagger for {languages.profile(language).name}, so raw text cannot be "
            "analysed. Give the corpus as CoNLL-U."
        )
    return pipelines.load(listed, settings.DOWNLOADS, parser=parser)
