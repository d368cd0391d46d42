"""The tagger's doubts about stored targets."""

from collections import defaultdict
from collections.abc import Collection

from annotation.suggestions import doubts
from corpora.models import Target
from corpora.text import fold
from corpora.words import load_words
from semantics import upkeep
from studies.models import Study


def of(study: Study, target_ids: Collection[int]) -> dict[int, doubts.Readings]:
    """A word has one analysis in all of an item's variants, so it has the same doubts in all.

    Otherwise they would raise the scores of the order that the tagger finds harder.
    """
    if not doubts.can_be_had(study.language):
        return {}
    words = _same_words(target_ids)
    slots = upkeep.slots([target.pk for word in words for target in word])
    nlp = upkeep.pipeline(study.language, study.pipeline)
    of_slots = doubts.readings_of(nlp, slots.values())
    readings: dict[int, doubts.Readings] = {}
    for word in words:
        tagged = [slots[target.pk] for target in word if slots[target.pk] in of_slots]
        if tagged and not any(map(_is_given, word)):
            readings |= {target.pk: of_slots[tagged[0]] for target in word}
    return readings


def _same_words(target_ids: Collection[int]) -> list[list[Target]]:
    """For each of these targets, those that are the same word, the baseline's first."""
    items = Target.objects.filter(pk__in=target_ids).values_list("sentence__item", flat=True)
    of_items = Target.objects.current().filter(sentence__item__in=set(items))
    words = defaultdict(list)
    for target in of_items.select_related("sentence__analysis").prefetch_related("sentence_set"):
        words[target.sentence.item_id, target.alignment, fold(target.word)].append(target)
    wanted = [word for word in words.values() if any(each.pk in target_ids for each in word)]
    return [sorted(word, key=_baseline_first) for word in wanted]


def _baseline_first(target: Target) -> tuple[bool, str]:
    variant = target.sentence.variant
    return variant != target.sentence_set.design.baseline, variant


def _is_given(target: Target) -> bool:
    """By a person or a treebank, which puts it beyond the tagger's doubts."""
    words = load_words(target.sentence.analysis.words)
    return any(word.is_given for word in words if word.start == target.start)
