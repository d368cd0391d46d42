"""What a researcher asked for, resolved to runs and a source of scores."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from django.db.models import Exists, OuterRef
from rest_framework import serializers

from annotation.models import Judgement, Ruling
from annotation.resolution import ScoreSource
from annotation.suggestions.work import why_none
from corpora.extra_columns import split_column
from predictions.models import Prediction, Run, SentenceScore
from reports.designs import PooledDesign
from reports.terms import ALL, BAND_LABELS, Filters
from studies.errors import Conflict, Refusal
from studies.models import Study


class SelectionSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField(
        required=False, help_text="By default, the first run that has predictions."
    )
    set = serializers.RegexField(
        rf"^({ALL}|[0-9]{{1,18}})$",
        required=False,
        help_text="A set's id, or `all` to pool the sets run with the run's model and settings.",
    )
    source = serializers.ChoiceField(  # type: ignore[assignment]
        [source.value for source in ScoreSource],
        required=False,
        help_text="By default `annotators`, or any `suggestions` until someone has graded.",
    )
    domain = serializers.CharField(required=False, max_length=300, trim_whitespace=False)
    variant = serializers.CharField(required=False, max_length=100, trim_whitespace=False)
    structure = serializers.CharField(required=False, trim_whitespace=False)
    band = serializers.ChoiceField([ALL, *BAND_LABELS], required=False)
    measure = serializers.CharField(
        required=False,
        trim_whitespace=False,
        help_text="The numeric column of the set's file that the findings, the mixed models and "
        "the means by region use. By default, the first.",
    )
    snapshot = serializers.IntegerField(
        required=False,
        min_value=1,
        help_text="Keeps to the snapshot that an earlier answer named, for as long as it is kept.",
    )


@dataclass(frozen=True)
class Selection:
    """`runs` have one model and the same settings, and there is one for each set."""

    runs: list[Run]
    source: ScoreSource
    filters: Filters
    measure: str = ""

    def as_json(self) -> dict[str, Any]:
        return {
            "runs": [run.pk for run in self.runs],
            "source": self.source,
            **asdict(self.filters),
            "measure": self.measure,
        }

    def as_query(self) -> dict[str, Any]:
        """Parameters that ask for just this, even after the defaults have changed."""
        pooled = ALL if len(self.runs) > 1 else ""
        query = {
            "run": self.runs[0].pk,
            "set": pooled,
            "source": self.source,
            **asdict(self.filters),
            "measure": self.measure,
        }
        return {name: value for name, value in query.items() if value}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Selection":
        runs = Run.objects.select_related("sentence_set").in_bulk(stored["runs"])
        if len(runs) < len(stored["runs"]):
            raise Conflict("This report's run has been deleted.")
        filters = Filters(**{field.name: stored[field.name] for field in fields(Filters)})
        chosen = [runs[pk] for pk in stored["runs"]]
        return cls(chosen, ScoreSource(stored["source"]), filters, stored.get("measure", ""))


def reportable_runs(study: Study) -> list[Run]:
    """Those with results, oldest first. Then those of surprisal only, and of archived sets.

    A replacement is left out until it is complete: the run that it replaces stands for it.
    """
    predicted = Exists(Prediction.objects.filter(run=OuterRef("pk")))
    scored = Exists(SentenceScore.objects.filter(run=OuterRef("pk")))
    runs = Run.objects.filter(predicted | scored, sentence_set__study=study, outdated_runs=None)
    runs = runs.select_related("sentence_set")
    return sorted(
        runs,
        key=lambda run: (
            bool(run.sentence_set.archived_at),
            not run.has_candidates,
            run.created_at,
            run.pk,
        ),
    )


def design_of(runs: list[Run]) -> PooledDesign:
    return PooledDesign(tuple(run.sentence_set.design for run in runs))


def settings_of(run: Run) -> tuple[str, str]:
    """Equal for runs that would give the same predictions."""
    how = run.model, run.mode, run.context, run.context_sentences, run.has_candidates, run.plain
    return " ".join(map(str, how)), run.revision


def one_for_each_set(runs: list[Run]) -> list[Run]:
    """The last of each, with the oldest set first."""
    by_set = {run.sentence_set_id: run for run in runs}
    return sorted(
        by_set.values(), key=lambda run: (run.sentence_set.created_at, run.sentence_set_id)
    )


def select(runs: list[Run], asked: dict[str, Any]) -> Selection:
    """`runs` are a study's reportable ones, and `asked` has passed `SelectionSerializer`."""
    if not runs:
        raise Conflict("There is nothing to report until a run has made predictions.")
    wanted = asked.get("set", "")
    in_set = [run for run in runs if wanted in ("", ALL) or run.sentence_set_id == int(wanted)]
    named = [run for run in runs if run.pk == asked["run"]] if "run" in asked else in_set
    if not named:
        raise Refusal("This study has no such run or set with predictions. Choose another.")
    chosen = named[:1]
    if wanted:
        alike = [run for run in in_set if settings_of(run) == settings_of(named[0])]
        if wanted == ALL:
            alike = [run for run in alike if not run.sentence_set.archived_at]
        chosen = one_for_each_set(alike + [run for run in chosen if run in in_set])
    if not chosen:
        raise Refusal(f"That set has not been run with {named[0].label}. Choose another run.")
    source, measure = _source(chosen, asked.get("source")), _measure(chosen, asked.get("measure"))
    return Selection(chosen, source, _filters(runs, asked), measure)


def _measure(runs: list[Run], asked: str | None) -> str:
    """Reading the column would take long, so it is for the report to say if it has no numbers."""
    columns: set[str] = set()
    for each in (run.sentence_set for run in runs):
        columns.update(each.word_columns, each.region_columns)
        columns.update(split_column(name, each.design.variants)[0] for name in each.columns)
    if asked and asked not in columns:
        raise Refusal(f"These sentences have no measure “{asked[:60]}”. Choose another.")
    return asked or ""


def _filters(runs: list[Run], asked: dict[str, Any]) -> Filters:
    def unless_all(name: str) -> str:
        return "" if asked.get(name) == ALL else str(asked.get(name, ""))

    variant = unless_all("variant")
    if variant and variant not in design_of(runs).variants:
        raise Refusal(f"No set of this study has the variant “{variant}”. Choose another.")
    # A structure that is named "all" keeps its name, since no table has a total of structures.
    return Filters(unless_all("domain"), variant, asked.get("structure", ""), unless_all("band"))


def have_scores(runs: list[Run]) -> bool:
    return any(run.has_candidates and run.sentence_set.target_count for run in runs)


def _source(runs: list[Run], asked: str | None) -> ScoreSource:
    # With no score, nothing is provisional.
    if asked == ScoreSource.ANNOTATORS or not have_scores(runs):
        return ScoreSource.ANNOTATORS
    if why_no_suggestions := why_none(runs[0].sentence_set.study):
        if asked:
            raise Refusal(why_no_suggestions)
        return ScoreSource.ANNOTATORS
    if asked:
        return ScoreSource.SUGGESTIONS
    sets = [run.sentence_set_id for run in runs]
    people = (Judgement.objects.counted(), Ruling.objects.all())
    is_graded = any(steps.filter(target__sentence_set__in=sets).exists() for steps in people)
    return ScoreSource.ANNOTATORS if is_graded else ScoreSource.SUGGESTIONS
