"""Keeps a suggestion for every candidate word that needs a person."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, QuerySet

from annotation.models import Plan, Suggestion
from annotation.scale import NO_SUGGESTIONS
from annotation.suggestions import evidence, target_readings, thesaurus
from annotation.suggestions.comparing import compare
from annotation.suggestions.relations import AnalysedWord, Relations
from corpora.bulk import batches
from predictions.models import Candidate, Run
from semantics import wordnets
from semantics.upkeep import SAME_WORD, Placed, Upkeep
from studies import jobs, provenance
from studies.models import Study
from studies.release import VERSION

# Provenance gives the version of a thesaurus under this name, if one was used.
THESAURUS = "model_written_thesaurus"
DELETIONS_A_TRANSACTION = 10_000
NO_TAGGER = "This study has no tagger, so it has no suggestions: each needs the word's category."


def why_none(study: Study) -> str:
    """Why the study can have no suggestions. Empty if it can."""
    if not Plan.of(study.pk).scale.is_table_1:
        return NO_SUGGESTIONS
    return "" if study.pipeline else NO_TAGGER


def thesauri_used(study: Study) -> list[str]:
    """Their versions. A study from an earlier release keeps suggestions made with none."""
    records = provenance.records(study.pk, provenance.WorkStep.SUGGESTION)
    return sorted({each.details[THESAURUS] for each in records if THESAURUS in each.details})


def _suggestions_of(study: Study) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(target__sentence_set__study=study)


class Suggesting(Upkeep):
    def follow_run(self, run: Run, target_ids: Iterable[int], **_: Any) -> None:
        study = run.sentence_set.study
        self._renew_after_an_upgrade(study)
        super().follow_run(run, target_ids)
        wordnets.request(study)

    def make_again(self, study: Study, target_ids: list[int]) -> None:
        self._renew_after_an_upgrade(study)
        super().make_again(study, target_ids)

    def _renew_after_an_upgrade(self, study: Study) -> None:
        """Otherwise a report would compare runs or targets that different rules have scored."""
        if Plan.of(study.pk).suggestions_release == VERSION or why_none(study):
            return
        Plan.objects.update_or_create(study=study, defaults={"suggestions_release": VERSION})
        if _suggestions_of(study).exists():
            jobs.enqueue(self._job(renew_job, study))

    def renew(self, attempt: jobs.Attempt) -> None:
        """Withdraws all of a study's suggestions, and has them made again."""
        study = Study.objects.get(pk=attempt.job.study_id or 0)
        ids = list(_suggestions_of(study).values_list("pk", flat=True))
        for part in batches(ids, DELETIONS_A_TRANSACTION):
            with attempt.writing():
                Study.touch(study.pk)
                Suggestion.objects.filter(pk__in=part).delete()
        self.plan(attempt)

    def lacking(self, study: Study) -> QuerySet[Candidate]:
        if why_none(study):
            return Candidate.objects.none()
        current = Suggestion.objects.filter(**SAME_WORD)
        # A site with no wordnet keeps what an imported study had from one.
        if source := wordnets.of_study(study).source:
            current = current.filter(wordnet=source)
        return Candidate.objects.filter(~Exists(current), kind=Candidate.Kind.WORD)

    def make(self, study: Study, words: list[Placed]) -> list[Suggestion]:
        wordnet = wordnets.of_study(study)
        relations = Relations(study.language, wordnet.load() if wordnet.name else None)
        readings = target_readings.of(study, {target for target, *_ in words})
        made = []
        for target, slot, word, theirs in words:
            ours = AnalysedWord.in_slot(slot)
            found = compare(ours, AnalysedWord(word, theirs), relations, readings.get(target))
            made.append(
                Suggestion(
                    target_id=target,
                    word=word,
                    step=found.step,
                    evidence=evidence.of_candidate(theirs, found),
                    lemma=theirs.lemma,
                    category=theirs.category,
                    morphology=theirs.morphology,
                    wordnet=wordnet.source,
                )
            )
        return made

    def store(self, study: Study, rows: list[Suggestion]) -> None:
        # The study may have taken a scale of its own meanwhile.
        if why_none(study):
            return
        # A wordnet that came meanwhile has queued its own jobs.
        source = wordnets.of_study(study).source
        kept = [row for row in rows if row.wordnet == source]
        Suggestion.objects.bulk_create(
            kept,
            update_conflicts=True,
            unique_fields=["target", "word"],
            update_fields=["step", "evidence", "lemma", "category", "morphology", "wordnet"],
        )
        packages = list(provenance.analysis_packages(study))
        if source:
            packages.append("wn")
        details: dict[str, Any] = {"pipeline": study.pipeline, "wordnet": source}
        if used := thesaurus.of(study.language):
            details[THESAURUS] = used.version
        provenance.record(
            study.pk,
            provenance.WorkStep.SUGGESTION,
            len(kept),
            packages=packages,
            **details,
        )


@jobs.handler("suggestions.plan")
def plan_job(attempt: jobs.Attempt) -> None:
    suggesting.plan(attempt)


@jobs.handler("suggestions.renew")
def renew_job(attempt: jobs.Attempt) -> None:
    suggesting.renew(attempt)


@jobs.handler("suggestions.fill")
def fill_job(attempt: jobs.Attempt, targets: list[int]) -> None:
    suggesting.fill(attempt, targets)


suggesting = Suggesting("suggestions", Suggestion, jobs.Priority.NORMAL, plan_job, fill_job)
group, catch_up = suggesting.group, suggesting.catch_up
