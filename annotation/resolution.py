"""What each candidate is worth: the one place where rules, rulings and judgements are combined."""

from enum import StrEnum
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet

from annotation.models import Judgement, Plan, Ruling, Suggestion
from annotation.scale import NO_SUGGESTIONS, Scale
from corpora.models import Target
from predictions.models import Candidate, Run
from studies.errors import Refusal
from studies.models import Study

if TYPE_CHECKING:
    import pandas as pd


class ScoreSource(StrEnum):
    ANNOTATORS = "annotators"
    SUGGESTIONS = "suggestions"


def candidates(run: Run, source: ScoreSource) -> "pd.DataFrame":
    """A row for each candidate of the run's current targets, excluded ones too, by target and rank.

    Beside `target_id`, `rank`, `text`, `word`, `kind`, `probability`, `cosine` and
    `context_cosine`, it has these, all missing until the candidate is resolved:
    `value`; `step`, the mean one where annotators differ; `basis`, which is rule, adjudication,
    judgements or suggestion; and `votes`, the number of steps behind them.
    `is_identical` says that it is a hit: by rule, or as each of those steps is Table 1's 9.
    """
    import numpy as np
    import pandas as pd

    scale = Plan.of(run.sentence_set.study_id).scale
    if source == ScoreSource.SUGGESTIONS and not scale.is_table_1:
        raise Refusal(NO_SUGGESTIONS)

    own = ["rank", "text", "word", "kind", "probability", "cosine", "context_cosine"]
    stored = Candidate.objects.filter(prediction__run=run, prediction__target__retired_at=None)
    frame = _frame(stored, ["prediction__target_id", *own]).set_axis(["target_id", *own], axis=1)
    frame = frame.astype(
        {"rank": int, "probability": float, "cosine": float, "context_cosine": float}
    )
    frame = frame.sort_values(["target_id", "rank"], ignore_index=True)

    by_rule = frame["kind"].map(_steps_by_rule(scale)).dropna()
    votes = [pd.DataFrame({"index": by_rule.index, "step": by_rule, "basis": "rule"})]
    waiting = frame.loc[frame["kind"] == Candidate.Kind.WORD.value, ["target_id", "word"]]
    for basis, steps in _steps(source).items():
        given = steps.filter(target__sentence_set=run.sentence_set_id)
        found = waiting.reset_index().merge(_frame(given, ["target_id", "word", "step"]))
        votes.append(found[["index", "step"]].assign(basis=basis))
        waiting = waiting[~waiting.index.isin(found["index"])]
    cast = pd.concat(votes).astype({"step": int}).sort_values(["index", "step"])

    ranks = frame["rank"].to_numpy()
    every_rank = range(1, ranks.max(initial=1) + 1)
    values = np.array(
        [[scale.value(step.key, rank) for rank in every_rank] for step in scale.steps]
    )
    cast["value"] = values[cast["step"], ranks[cast["index"]] - 1]
    resolved = cast.groupby("index").agg(
        value=("value", "mean"), step=("step", "mean"), votes=("step", "size")
    )
    resolved["basis"] = cast.drop_duplicates("index").set_index("index")["basis"]
    frame = frame.join(resolved)
    is_identical = frame["kind"] == Candidate.Kind.IDENTICAL.value
    if scale.identical_key is not None:
        is_identical |= frame["step"] == scale.identical_key
    # Equal means must be equal numbers, or they would not tie in a rank correlation.
    return frame.assign(value=frame["value"].round(12), is_identical=is_identical)


def excluded(study: Study) -> QuerySet[Target]:
    """The current targets that an admin took out of the study. `case__note` says why."""
    return Target.objects.current().filter(case__study=study, case__is_excluded=True)


def judgements(run: Run) -> "pd.DataFrame":
    """The judgements that count, of the current targets of the run's set, by pseudonym.

    Columns: `target_id`, `word`, `annotator`, `step`, and `suggested` and `carried`, which are
    missing where none was shown.
    """
    counted = Judgement.objects.counted().filter(target__in=run.targets())
    frame = _frame(counted, ["target_id", "word", "member__number", "step", "suggested", "carried"])
    frame = frame.sort_values(["target_id", "word", "member__number"], ignore_index=True)
    pseudonyms = {m.number: m.pseudonym for m in run.sentence_set.study.members.all()}
    frame.insert(2, "annotator", frame.pop("member__number").map(pseudonyms))
    return frame.astype({"step": int, "suggested": "Int64", "carried": "Int64"})


def _steps_by_rule(scale: Scale) -> dict[str, int]:
    """By the candidate's kind."""
    return {
        Candidate.Kind.IDENTICAL.value: scale.top.key,
        Candidate.Kind.FRAGMENT.value: scale.bottom.key,
        Candidate.Kind.NO_WORD.value: scale.bottom.key,
    }


def _steps(source: ScoreSource) -> dict[str, QuerySet[Any]]:
    """Where a word's step comes from. The first that has it decides."""
    if source == ScoreSource.SUGGESTIONS:
        return {"suggestion": Suggestion.objects.all()}
    return {"adjudication": Ruling.objects.all(), "judgements": Judgement.objects.counted()}


def _frame(rows: QuerySet[Any], fields: list[str]) -> "pd.DataFrame":
    """The first field is a target's id."""
    import pandas as pd

    frame = pd.DataFrame(list(rows.values_list(*fields)), columns=fields)
    return frame.astype({fields[0]: int, "word": str})
