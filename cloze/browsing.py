"""A group's answers by gap, as pages, the API and downloads show them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Case, Exists, OuterRef, QuerySet, Sum, When

from cloze.models import Group, Merge, ModelValue
from corpora.models import Target
from corpora.text import fold, tidy
from predictions.models import Run


class ModelMeasures(NamedTuple):
    """What a `ModelValue` stores. A download has too many to make a model object of each."""

    run: int
    probability: float | None
    cosine: float | None
    context_cosine: float | None


@dataclass(frozen=True)
class GivenWord:
    word: str
    rank: int
    count: int | None
    probability: float
    is_identical: bool
    # From the run that was asked for, once a worker has it.
    model: ModelMeasures | None


@dataclass(frozen=True)
class AnsweredGap:
    target: Target
    words: list[GivenWord]
    # With blanks. None in norms that give only shares.
    answers: int | None
    entropy: float | None
    merges: list[Merge]

    @property
    def before(self) -> str:
        return self.target.sentence.text[: self.target.start]

    @property
    def after(self) -> str:
        return self.target.sentence.text[self.target.end :]

    @property
    def variant_label(self) -> str:
        return self.target.sentence_set.design.label(self.target.sentence.variant)

    @property
    def cloze(self) -> float | None:
        """The hidden word's cloze probability."""
        if not self.words:
            return None
        return sum(each.probability for each in self.words if each.is_identical)

    @property
    def blanks(self) -> int | None:
        if self.answers is None:
            return None
        return self.answers - sum(each.count or 0 for each in self.words)


def answered_targets(group: Group, search: str = "") -> QuerySet[Target]:
    """The set's current targets in which the group has an answer, in the set's order."""
    sentence_set = group.sentence_set
    has_answers = Exists(group.answers.filter(target=OuterRef("pk")))
    targets = sentence_set.targets.current().filter(has_answers)
    if search := fold(tidy(search)):
        targets = targets.filter(sentence__item__search__contains=search)
    variants = sentence_set.design.variants
    places = [When(sentence__variant=name, then=place) for place, name in enumerate(variants)]
    in_order = targets.order_by("sentence__item__position", Case(*places), "start")
    return in_order.select_related("sentence__item")


def runs_beside(group: Group) -> list[Run]:
    """The runs of the group's set, those that saw what the people saw first."""
    runs = group.sentence_set.runs.order_by("created_at", "pk")
    return sorted(runs, key=lambda run: not group.saw_the_same_as(run))


def _model_values(run: Run, targets: Sequence[Target]) -> dict[tuple[int, str], ModelMeasures]:
    of_the_run = ModelValue.objects.filter(run=run, target__in=targets)
    rows = of_the_run.values_list("target", "word", *ModelMeasures._fields)
    return {(target_id, word): ModelMeasures(*measures) for target_id, word, *measures in rows}


def gaps(group: Group, targets: Sequence[Target], run: Run | None = None) -> list[AnsweredGap]:
    values = _model_values(run, targets) if run else {}
    words = defaultdict(list)
    completions = group.completions.filter(target__in=targets).order_by("rank")
    for target_id, word, rank, count, probability, is_identical in completions.values_list(
        "target", "word", "rank", "count", "probability", "is_identical"
    ):
        model = values.get((target_id, word))
        words[target_id].append(GivenWord(word, rank, count, probability, is_identical, model))
    merges = defaultdict(list)
    for merge in group.merges.filter(target__in=targets).order_by("pk"):
        merges[merge.target_id].append(merge)
    counted = group.answers.counted().filter(target__in=targets)
    answers = Counter(dict(counted.values_list("target").annotate(Sum("count"))))
    predictions = group.run.predictions.filter(target__in=targets)
    entropies = dict(predictions.values_list("target", "entropy"))
    return [
        AnsweredGap(each, words[each.pk], answers[each.pk], entropies.get(each.pk), merges[each.pk])
        for each in targets
    ]
