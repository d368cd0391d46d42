"""Reads what the methods section says of a study: what was stored, not what the site has today."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone

from annotation.models import Judgement, Plan, Suggestion
from annotation.suggestions.evidence import DOUBTFUL_TARGET
from annotation.suggestions.work import thesauri_used
from corpora import choices, frequency
from corpora.desk import origins
from corpora.models import SentenceSet
from predictions.models import Prediction, Run, SentenceScore
from reports.analysis.facts import (
    Context,
    DeskFacts,
    Facts,
    History,
    ModelFacts,
    Record,
    SetFacts,
    TargetFacts,
)
from semantics import wordnets
from studies import provenance
from studies.models import Provenance, Study
from studies.provenance import WorkStep

STATISTICS_PACKAGES = ("gpboost", "numpy", "pandas", "scipy")


def read(study: Study, runs: list[Run]) -> Facts:
    """`runs` have one model and the same settings."""
    sets, scale = [run.sentence_set for run in runs], Plan.of(study.pk).scale
    wordnets_used = _wordnets_used(sets)
    suggestions = Suggestion.objects.filter(target__sentence_set__study=study).count()
    return Facts(
        study=study.name,
        taken_at=timezone.now(),
        versions=provenance.versions(STATISTICS_PACKAGES),
        language=study.profile.name,
        seed=study.seed,
        is_starter=study.is_starter,
        sets=[_set(run) for run in runs],
        frequency=frequency.describe(study),
        counting=_history(
            provenance.records(study.pk, WorkStep.COUNTING), study.form_counts.count()
        ),
        model=_model(study, runs),
        wordnets=wordnets_used,
        thesauri=thesauri_used(study),
        second_readings=_suggestions(sets).filter(evidence__endswith=DOUBTFUL_TARGET).count(),
        wordnet_problem=_wordnet_problem(study, wordnets_used),
        suggesting=_history(provenance.records(study.pk, WorkStep.SUGGESTION), suggestions),
        judged_between=_judged_between(sets),
        scale=[(int(row.step), row.label, row.value) for row in scale.rows],
        is_table_1=scale.is_table_1,
        is_scale_edited=scale.is_edited,
        scale_rules=scale.rules,
    )


def _history(stored: Iterable[Provenance], amount: int) -> History:
    """`amount` is how much work there is to account for. Work with the same versions is joined."""
    by_versions: dict[frozenset[tuple[str, str]], list[Provenance]] = {}
    recorded = 0
    for row in stored:
        by_versions.setdefault(frozenset(row.versions.items()), []).append(row)
        recorded += row.amount
    records = [
        Record(min(row.began_at for row in rows), max(row.ended_at for row in rows), dict(versions))
        for versions, rows in by_versions.items()
    ]
    return History(records, is_whole=recorded >= amount)


def _set(run: Run) -> SetFacts:
    each = run.sentence_set
    # Items that came analysed have no record, since no tagger ran.
    to_account_for = 0 if each.has_given_analyses else each.item_count
    tagging = _history(provenance.records(each.study_id, WorkStep.TAGGING, each), to_account_for)
    drafting = provenance.records(each.study_id, WorkStep.DRAFTING, each)
    parsers = sorted({record.details["parser"] for record in drafting})
    desk = DeskFacts(**origins.count(each), parsers=tuple(parsers))
    targets = TargetFacts(each.masking, **choices.count(each)) if run.has_candidates else None
    return SetFacts(each.name, each.credit, each.tagger, each.created_at, tagging, desk, targets)


def _model(study: Study, runs: list[Run]) -> ModelFacts:
    def history(step: WorkStep, amount: int) -> History:
        stored = [row for run in runs for row in provenance.records(study.pk, step, run)]
        return _history(stored, amount)

    counts = Prediction.objects.filter(run__in=runs).aggregate(
        all=Count("pk"), compared=Count("pk", filter=Q(has_context_cosines=True))
    )
    run = runs[0]
    return ModelFacts(
        name=run.model,
        revision=run.revision,
        is_left_to_right=run.is_left_to_right,
        is_plain=run.plain,
        has_whole_words=run.mode == Run.Mode.WHOLE_WORDS,
        context=Context(run.context),
        context_sentences=run.context_sentences or 0,
        predictions=history(WorkStep.PREDICTION, counts["all"]),
        context_cosines=history(WorkStep.CONTEXT_COSINE, counts["compared"]),
        surprisal=history(WorkStep.SURPRISAL, SentenceScore.objects.filter(run__in=runs).count()),
    )


def _suggestions(sets: list[SentenceSet]) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(target__sentence_set__in=sets, target__retired_at=None)


def _wordnets_used(sets: list[SentenceSet]) -> dict[str, int]:
    return dict(sorted(_suggestions(sets).values_list("wordnet").annotate(Count("pk"))))


def _wordnet_problem(study: Study, used: dict[str, int]) -> str:
    if thesauri_used(study):
        # Beside a thesaurus, a wordnet changes few scores. The methods say which were at hand.
        return ""
    if "" in used:
        return (
            f"{used['']:,} of {sum(used.values()):,} were made with no wordnet, so related words "
            "were not recognised. The study's overview says what the site lacks."
        )
    wordnet = wordnets.of_study(study)
    if wordnet.missing and wordnet.source in used:
        return "Their wordnet had no English one beside it, so only synonyms were recognised."
    return ""


def _judged_between(sets: list[SentenceSet]) -> tuple[datetime, datetime] | None:
    judgements = Judgement.objects.counted().filter(target__sentence_set__in=sets)
    times = judgements.aggregate(first=Min("saved_at"), last=Max("saved_at"))
    return (times["first"], times["last"]) if times["first"] else None
