"""Makes sentences of accepted texts, by the steps that import the edit of an item."""

from django.db import transaction

from corpora import loading, storing
from corpora.changes import ItemEdit, SetChange
from corpora.counts import Counts
from corpora.desk import missing
from corpora.drafts import Draft, region_names
from corpora.imports import commit, merging
from corpora.imports.reading import read_item_edit
from corpora.models import Acceptance, Item, SentenceSet
from corpora.words import Word
from studies import jobs, provenance
from studies.errors import Refusal
from studies.models import Job

# They are stored in one transaction, during which nobody else can save.
PART = 20


def work(sentence_set: SentenceSet) -> str:
    return f"desk-{sentence_set.pk}"


@transaction.atomic
def resume(sentence_set: SentenceSet) -> None:
    """Sees that a job is on its way, if any text waits for one."""
    if not missing.acceptances(sentence_set).waiting().exists():
        return
    group = work(sentence_set)
    jobs.retry(group)
    if not Job.objects.filter(group=group, state=Job.State.WAITING).exists():
        jobs.enqueue(
            apply.job(
                group=group,
                study_id=sentence_set.study_id,
                priority=jobs.Priority.SOMEONE_WAITS,
                set_id=sentence_set.pk,
            )
        )


@jobs.handler("corpora.apply_accepted")
def apply(attempt: jobs.Attempt, set_id: int) -> None:
    into = SentenceSet.objects.select_related("study").get(pk=set_id)
    waiting = missing.acceptances(into).waiting()
    words, tagger = _tag(into, list(waiting[:PART]))
    with attempt.finishing():
        storing.lock(into)
        changes, stored = storing.Changes(), []
        # Some may have been replaced, or stored by another worker, during the tagging.
        for acceptance in waiting.filter(pk__in=list(words)):
            try:
                changes.add(_store(into, acceptance, words[acceptance.pk]))
            except Refusal as refusal:
                acceptance.problem = str(refusal)
                acceptance.save()
            else:
                stored.append(acceptance)
                acceptance.delete()
        if stored:
            into.add_taggers(tagger)
            _record(into, stored)
            storing.gather_labels(into)
            storing.announce(into, changes)
        resume(into)


def _read(into: SentenceSet, acceptance: Acceptance) -> SetChange:
    """Refuses if the variant has another text by now than its writer saw."""
    variant = acceptance.variant
    missing.check_variant(into.design, variant)
    seen = {variant: acceptance.replaces}
    return read_item_edit(
        ItemEdit(acceptance.item.code, {variant: acceptance.text}, seen=seen), into
    )


def _tag(into: SentenceSet, acceptances: list[Acceptance]) -> tuple[dict[int, list[Word]], str]:
    """The words of each by its id, and the tagger's name. It is slow, so it takes no lock."""
    drafts: dict[int, Draft] = {}
    for acceptance in acceptances:
        try:
            [drafts[acceptance.pk]] = _read(into, acceptance).drafts
        except Refusal as refusal:
            Acceptance.objects.filter(pk=acceptance.pk).update(problem=str(refusal))
    tagger = commit.tag(into.study, list(drafts.values()))
    Counts(into.study, drafts.values()).learn()
    words = {pk: [word for _, word in draft.words()] for pk, draft in drafts.items()}
    return words, tagger


def _store(into: SentenceSet, acceptance: Acceptance, words: list[Word]) -> storing.Changes:
    storing.require_idle(into)
    change = _read(into, acceptance)
    [draft] = change.drafts
    sentence = draft.sentences[acceptance.variant]
    item: Item = into.items.get(pk=acceptance.item_id)
    [stored] = loading.load([item])
    if sentence.text != stored.texts().get(acceptance.variant):
        sentence.offered_draft = acceptance.offered_draft

    terms = merging.Terms(into.design, change.mentions, change.only_marks)
    merging.fill_in(draft, stored, terms)
    merging.merge(draft, stored, terms)
    recalled = merging.recall(draft, loading.load_retired([item]))
    sentence.words = sentence.words or words
    merging.complete(draft, stored, recalled, terms)

    into.columns = list(dict.fromkeys([*into.columns, *draft.extra]))
    into.regions = list(dict.fromkeys([*into.regions, *region_names([draft])]))
    return storing.store(into, [item], [draft])


def _record(into: SentenceSet, stored: list[Acceptance]) -> None:
    steps, study = provenance.WorkStep, into.study
    packages = provenance.analysis_packages(study)
    provenance.record(study.pk, steps.TAGGING, len(stored), about=into, packages=packages)
    for acceptance in stored:
        if acceptance.offered_draft:
            provenance.record(study.pk, steps.DRAFTING, 1, about=into, parser=acceptance.parser)
