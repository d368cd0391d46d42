"""Reads all that a report needs from the database, as it stood at one moment."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

import pandas as pd
from django.db.models import Exists, OuterRef

from annotation import budget, resolution
from annotation.models import Judgement, Plan, Suggestion
from annotation.statistics import agreement
from annotation.suggestions.relations import Relations
from annotation.suggestions.work import thesauri_used, why_none
from corpora.models import SentenceSet, Target
from predictions import stored_surprisal
from predictions.models import Candidate, Prediction, Run
from reports import facts, people
from reports.analysis import chance
from reports.analysis.comparisons import Rival
from reports.analysis.data import Correlate, Results, Settings, Stimuli, units_frame
from reports.analysis.dictionary import Part
from reports.analysis.report import Report
from reports.analysis.sample import Sample
from reports.frames import read_frame
from reports.selection import Selection, design_of, one_for_each_set, reportable_runs, settings_of
from reports.stimuli import read as read_stimuli
from reports.terms import NO_SOURCE
from semantics import similarities, wordnets
from studies.models import Study


def read(selection: Selection, parts: Collection[Part]) -> Report:
    """Call it inside `consistent_reads`. The report never touches the database again."""
    study = Study.objects.get(pk=selection.runs[0].sentence_set.study_id)
    sets = [run.sentence_set for run in selection.runs]
    stimuli = whole_sets = read_stimuli(study, sets, design_of(selection.runs))
    if not selection.runs[0].has_candidates:
        # It masks no word, so nothing may wait for the set's targets.
        stimuli = replace(stimuli, targets=stimuli.targets[:0])
    elif selection.source == resolution.ScoreSource.ANNOTATORS:
        stimuli = _with_budget(stimuli, study, sets)
    results, selected = _with_similarities(study, _results(selection.runs, selection), selection)
    why_no_suggestions = why_none(study)
    if why_no_suggestions and selection.source == resolution.ScoreSource.SUGGESTIONS:
        # Rules alone would score the hits and little else.
        results = replace(results, candidates=results.candidates.assign(value=float("nan")))
    sample = Sample.of(stimuli, results, selection.filters, selected)
    about = facts.read(study, selection.runs)
    report = Report(
        stimuli,
        sample,
        selection.filters,
        NO_SOURCE if stimuli.targets.empty else str(selection.source),
        about,
        why_no_suggestions=why_no_suggestions,
        units=units_frame(stored_surprisal.units(selection.runs)),
        totals=pd.Series(stored_surprisal.totals(selection.runs), dtype=float),
        measure=selection.measure,
    )
    report = people.add_to(report, selection, _results)
    if stimuli.outside_budget or not report.has_targets:
        wider = Sample.of(whole_sets, results, selection.filters, selected)
        report = replace(report, wider_sample=wider)
    if Part.CHANCE in parts:
        report = replace(report, dealt=_dealt(study, sample))
    if Part.RIVALS in parts and report.has_targets:
        report = replace(report, rivals=list(_rivals(study, stimuli, selection)))
    if Part.JUDGEMENTS in parts:
        judgements = pd.concat(resolution.judgements(run) for run in selection.runs)
        judgements = judgements.rename(columns={"target_id": "target", "word": "candidate"})
        report = replace(report, all_judgements=judgements.astype({"candidate": "category"}))
    if Part.GRADING in parts and not report.is_provisional:
        report = replace(report, grading=agreement.describe(study))
    return report


def _with_budget(stimuli: Stimuli, study: Study, sets: list[SentenceSet]) -> Stimuli:
    """A budget saves people's time, so it has no bearing on scores from suggestions."""
    outside = budget.left_out(study, Target.objects.filter(sentence_set__in=sets))
    return replace(stimuli, outside_budget=frozenset(outside), budget=tuple(budget.describe(study)))


def _results(runs: list[Run], selection: Selection) -> Results:
    predictions = read_frame(
        Prediction.objects.filter(run__in=runs),
        key=("target", int),
        windowed=("is_windowed", float),
        unknown_word=("is_unknown_word", float),
        unknown_token=("has_unknown_token", float),
        **{name: (name, float) for name in ("pieces", "surprisal", "entropy", "target_rank")},
    )
    candidates = pd.concat(
        (resolution.candidates(run, selection.source) for run in runs), ignore_index=True
    )
    outdated = [run for run in runs if run.is_outdated]
    out_of_reach = [pk for run in outdated for pk in run.unpredicted().values_list("pk", flat=True)]
    candidates = candidates.astype(dict.fromkeys(["text", "word", "kind", "basis"], "category"))
    candidates = candidates.rename(columns={"target_id": "target"})
    scale = Plan.of(runs[0].sentence_set.study_id).scale
    settings = _settings(runs[0], is_outdated=bool(outdated))
    return Results(settings, scale, predictions, candidates, out_of_reach)


def _settings(run: Run, *, is_outdated: bool) -> Settings:
    return Settings(
        label=run.label,
        model=run.model,
        revision=run.revision,
        mode=run.mode,
        context=(run.context, run.context_sentences),
        most_pieces=run.most_pieces,
        sees_both_sides=not run.is_left_to_right,
        is_outdated=is_outdated,
    )


def _dealt(study: Study, sample: Sample) -> pd.DataFrame:
    """Dealt candidates get the suggestions' own wordnet and thesaurus, so that the two compare."""
    chosen = chance.chosen_targets(sample, study.seed).index.tolist()
    suggestions = Suggestion.objects.filter(target__in=chosen).exclude(morphology=None)
    wordnet = wordnets.of_study(study)
    used_a_wordnet = suggestions.exclude(wordnet="").exists()
    if used_a_wordnet:
        suggestions = suggestions.filter(wordnet=wordnet.source)
    relations = Relations(
        study.language,
        wordnet.load() if used_a_wordnet and wordnet.name else None,
        with_thesaurus=bool(thesauri_used(study)),
    )
    rows = list(suggestions.values_list(*chance.SUGGESTION_COLUMNS))
    found = pd.DataFrame(rows, columns=chance.SUGGESTION_COLUMNS)
    return chance.scores(sample, found, relations, study.seed)


def _with_similarities(
    study: Study, results: Results, selection: Selection
) -> tuple[Results, list[Correlate]]:
    """Gives the candidates a column for each similarity that the study has selected."""
    sets = [run.sentence_set_id for run in selection.runs]
    candidates, correlates = results.candidates, []
    for selected in similarities.of_study(study):
        known = {
            (target, word): value for pk in sets for target, word, value in selected.values(pk)
        }
        keys = zip(candidates.target.tolist(), candidates.word.tolist(), strict=True)
        values = pd.Series([known.get(key) for key in keys], candidates.index, float)
        # A fragment is not the word with the same letters.
        is_whole = candidates.kind != Candidate.Kind.FRAGMENT.value
        candidates = candidates.assign(**{selected.name: values.where(is_whole)})
        is_circular = selected.uses_wordnet and _wordnet_helped(sets, selection)
        correlates.append(
            Correlate(selected.name, selected.label, selected.description, is_circular)
        )
    return replace(results, candidates=candidates), correlates


def _wordnet_helped(sets: list[int], selection: Selection) -> bool:
    """Whether any score comes from a wordnet's suggestion, or from someone who was shown one."""
    helped = Suggestion.objects.filter(target__sentence_set__in=sets).exclude(wordnet="")
    if selection.source == resolution.ScoreSource.ANNOTATORS:
        shown = Judgement.objects.counted().exclude(suggested=None)
        helped = helped.filter(
            Exists(shown.filter(target=OuterRef("target"), word=OuterRef("word")))
        )
    return helped.exists()


def _rivals(study: Study, stimuli: Stimuli, selection: Selection) -> Iterator[Rival]:
    sets, alike = [run.sentence_set_id for run in selection.runs], defaultdict(list)
    for run in reportable_runs(study):
        is_comparable = run.sentence_set_id in sets and run.has_candidates
        if is_comparable and settings_of(run) != settings_of(selection.runs[0]):
            alike[settings_of(run)].append(run)
    labels = [selection.runs[0].label, *(runs[0].label for runs in alike.values())]
    for runs in alike.values():
        results = _results(one_for_each_set(runs), selection)
        if labels.count(runs[0].label) > 1:
            label = f"{runs[0].label} ({runs[0].model} at {runs[0].revision[:8]})"
            results = replace(results, settings=replace(results.settings, label=label))
        yield Rival.of(Sample.of(stimuli, results, selection.filters, []))
