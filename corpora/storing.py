"""Between drafts and rows. Every change to an item, from a file or a click, is stored here.

No sentence or target is deleted or moved. One that is no longer wanted is retired, and comes back,
with its judgements, when the same text or word is wanted again.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Sum
from django.utils import timezone

from corpora import bulk, signals
from corpora.counts import Counts
from corpora.drafts import Draft
from corpora.masking import Masking
from corpora.models import Analysis, Item, Sentence, SentenceSet, Target, Tree, Upload
from corpora.text import fold
from corpora.words import dump_words
from studies.errors import Conflict
from studies.models import Study

ITEM_FIELDS = [
    "domain",
    "structures",
    "extra",
    "former_links",
    "retired_at",
    "target_count",
    "search",
    "tags",
]
# Each sentence's id, by its item's code and its variant.
SentenceIds = dict[tuple[str, str], int]


class TargetPlace(NamedTuple):
    """The columns that never change."""

    sentence_id: int
    start: int
    end: int


class TargetState(NamedTuple):
    """The columns that follow the item's curation and the study's bands."""

    lemma: str
    category: str
    morphology: str
    alignment: int | None
    region: str
    count: int | None  # type: ignore[assignment]
    band: str
    band_source: str

    @property
    def analysis(self) -> tuple[str, str, str]:
        return self.lemma, self.category, self.morphology


class WantedTarget(NamedTuple):
    variant: str
    start: int
    end: int
    word: str
    state: TargetState


class StoredTarget(NamedTuple):
    pk: int
    is_retired: bool
    state: TargetState


@dataclass
class Changes:
    """Ids of targets."""

    added: list[int] = field(default_factory=list)
    retired: list[int] = field(default_factory=list)
    realigned: list[int] = field(default_factory=list)
    reanalysed: list[int] = field(default_factory=list)

    def add(self, later: "Changes") -> None:
        self.added += later.added
        self.retired += later.retired
        self.realigned += later.realigned
        self.reanalysed += later.reanalysed


@dataclass(frozen=True)
class Moment:
    now: datetime
    # The `retired_at` of the rows that are wanted. It is set only while an import hides them.
    hidden_since: datetime | None


def tag(kind: str, value: str) -> str:
    """As in `Item.tags`. It is a checksum because SQLite's LIKE ignores letter case."""
    return f"{kind}{zlib.crc32(value.encode()):08x}|"


def store(
    sentence_set: SentenceSet,
    items: Sequence[Item],
    drafts: Sequence[Draft],
    *,
    hidden: bool = False,
) -> Changes:
    """Makes the rows of each item say what its draft says. Call it with the study locked.

    A draft with no sentence retires its item. `hidden` stores new items as retired.
    """
    now = timezone.now()
    moment = Moment(now, hidden_since=now if hidden else None)
    counts = Counts(sentence_set.study, drafts)
    counts.remember()
    masking = sentence_set.masking
    wanted = {draft.code: _wanted_targets(draft, masking, counts) for draft in drafts}

    for item, draft in zip(items, drafts, strict=True):
        _describe(item, draft, wanted[draft.code])
        item.retired_at = moment.hidden_since if draft.sentences else now
    _store_items(items)
    sentence_ids = _store_sentences(items, drafts, moment)
    by_place = {
        TargetPlace(sentence_ids[code, target.variant], target.start, target.end): target
        for code, targets in wanted.items()
        for target in targets
    }
    return _store_targets(sentence_set, items, by_place, moment)


def _wanted_targets(draft: Draft, masking: Masking, counts: Counts) -> list[WantedTarget]:
    targets = []
    for variant, word in draft.targets(masking):
        sentence = draft.sentences[variant]
        form = sentence.form(word)
        frequency = counts.of(form, word.category)
        state = TargetState(*word.analysis, word.alignment, sentence.region_of(word), *frequency)
        targets.append(WantedTarget(variant, word.start, word.end, form, state))
    return targets


def _describe(item: Item, draft: Draft, targets: list[WantedTarget]) -> None:
    item.domain = draft.domain
    item.structures = draft.structures
    item.extra = draft.extra
    item.former_links = draft.former_links
    item.target_count = len(targets)
    item.search = fold("\n".join([draft.code, *draft.texts().values()]))
    bands = sorted({target.state.band for target in targets})
    tags = [tag("band", band) for band in bands]
    tags += [tag("structure", name) for name in draft.structures]
    tags += [tag("region", name) for name in draft.region_names()]
    item.tags = "".join(tags)


def _store_items(items: Sequence[Item]) -> None:
    stored = [item for item in items if item.pk]
    new = [item for item in items if not item.pk]
    rows = ([*(getattr(item, name) for name in ITEM_FIELDS), item.pk] for item in stored)
    bulk.update(Item, ITEM_FIELDS, rows)
    Item.objects.bulk_create(new)


def _store_sentences(items: Sequence[Item], drafts: Sequence[Draft], moment: Moment) -> SentenceIds:
    stored = Sentence.objects.filter(item__in=[item.pk for item in items])
    revisions = defaultdict(list)
    present: dict[int, list[Sentence]] = defaultdict(list)
    for row in stored:
        revisions[row.item_id, row.variant].append(row)
        if not row.retired_at:
            present[row.item_id].append(row)

    wanted = []
    for item, draft in zip(items, drafts, strict=True):
        for variant, sentence in draft.sentences.items():
            row = _row_for(item, variant, sentence.text, revisions[item.pk, variant])
            if sentence.offered_draft is not None:
                row.offered_draft = sentence.offered_draft
            elif not row.pk:
                row.offered_draft = _inherited_draft(row, present[item.pk], draft)
            row.tokens = len(sentence.words)
            row.regions = sentence.regions
            row.retired_at = moment.hidden_since
            wanted.append((draft.code, row, sentence))
    kept = [row for _, row, _ in wanted if row.pk]
    new = [row for _, row, _ in wanted if not row.pk]

    unwanted = stored.filter(retired_at=None).exclude(pk__in=[row.pk for row in kept])
    unwanted.update(retired_at=moment.now)
    revised = ((row.tokens, row.regions, row.offered_draft, row.retired_at, row.pk) for row in kept)
    bulk.update(Sentence, ["tokens", "regions", "offered_draft", "retired_at"], revised)
    Sentence.objects.bulk_create(new)

    Analysis.objects.filter(sentence__in=kept).delete()
    analyses = (
        (row.pk, dump_words(each.words), json.dumps(each.applied_marks), each.dump_cells())
        for _, row, each in wanted
    )
    bulk.insert(Analysis, ["sentence_id", "words", "marks", "cells"], analyses)
    trees = {row.pk: sentence.tree for _, row, sentence in wanted if sentence.tree}
    Tree.objects.filter(sentence__in=[row.pk for row in kept if row.pk in trees]).delete()
    bulk.insert(Tree, ["sentence_id", "conllu"], trees.items())
    return {(code, row.variant): row.pk for code, row, _ in wanted}


def _inherited_draft(new: Sentence, present: list[Sentence], draft: Draft) -> str | None:
    """The `offered_draft` of the sentence that has moved to its variant, or that it rewords."""
    texts = draft.texts()
    leaving = [row for row in present if row.text != texts.get(row.variant)]
    for row in leaving:
        if row.text == new.text:
            return row.offered_draft
    for row in leaving:
        if row.variant == new.variant:
            return row.offered_draft
    return None


def _row_for(item: Item, variant: str, text: str, revisions: list[Sentence]) -> Sentence:
    """The revision that has this very text, or else a new one."""
    for row in revisions:
        if row.text == text:
            return row
    return Sentence(item_id=item.pk, variant=variant, text=text, revision=len(revisions) + 1)


def _store_targets(
    sentence_set: SentenceSet,
    items: Sequence[Item],
    wanted: dict[TargetPlace, WantedTarget],
    moment: Moment,
) -> Changes:
    rows = Target.objects.filter(sentence__item__in=[item.pk for item in items])
    columns = [*TargetPlace._fields, "pk", "retired_at", *TargetState._fields]
    stored = {
        TargetPlace(sentence_id, start, end): StoredTarget(pk, bool(retired), TargetState(*state))
        for sentence_id, start, end, pk, retired, *state in rows.values_list(*columns)
    }

    changes = Changes()
    revised = []
    for place, before in stored.items():
        if place in wanted:
            state = wanted[place].state
            _note_change(changes, before, state)
            if before.is_retired or before.state != state:
                revised.append((*state, moment.hidden_since, before.pk))
        elif not before.is_retired:
            changes.retired.append(before.pk)
    bulk.update(Target, [*TargetState._fields, "retired_at"], revised)
    bulk.update(Target, ["retired_at"], ((moment.now, pk) for pk in changes.retired))

    new = [
        (*place, *target.state, target.word, sentence_set.pk, moment.hidden_since)
        for place, target in wanted.items()
        if place not in stored
    ]
    if new:
        columns = [*TargetPlace._fields, *TargetState._fields]
        bulk.insert(Target, [*columns, "word", "sentence_set_id", "retired_at"], new)
        earlier_ids = {before.pk for before in stored.values()}
        changes.added += [pk for pk in rows.values_list("pk", flat=True) if pk not in earlier_ids]
    return changes


def _note_change(changes: Changes, before: StoredTarget, state: TargetState) -> None:
    if before.is_retired:
        changes.added.append(before.pk)
    elif before.state.alignment != state.alignment:
        changes.realigned.append(before.pk)
    if before.state.analysis != state.analysis:
        changes.reanalysed.append(before.pk)


def gather_labels(sentence_set: SentenceSet) -> None:
    """Brings its lists of domains, structures and regions up to date, for `announce` to save."""
    current = sentence_set.items.filter(retired_at=None)
    sentence_set.domains = sorted(current.values_list("domain", flat=True).distinct())
    structures = current.values_list("structures", flat=True).distinct()
    sentence_set.structures = sorted({name for names in structures for name in names})
    sentence_set.regions = [
        name
        for name in sentence_set.regions
        if current.filter(tags__contains=tag("region", name)).exists()
    ]


def announce(sentence_set: SentenceSet, changes: Changes, *, whole_set: bool = False) -> None:
    """Saves the set with its totals brought up to date, and tells later apps of the changes."""
    current = sentence_set.items.filter(retired_at=None)
    totals = current.aggregate(items=Count("pk"), targets=Sum("target_count", default=0))
    sentence_set.item_count = totals["items"]
    sentence_set.target_count = totals["targets"]
    sentence_set.version += 1
    sentence_set.save()
    ids = None if whole_set else [*changes.added, *changes.retired, *changes.realigned]
    signals.targets_changed.send(SentenceSet, sentence_set=sentence_set, target_ids=ids)
    for batch in bulk.batches(changes.reanalysed, 10_000):
        signals.analyses_changed.send(Target, target_ids=batch)


def lock(sentence_set: SentenceSet) -> None:
    """Starts a change to the set, in a transaction, and reads the set afresh."""
    Study.touch(sentence_set.study_id)
    sentence_set.refresh_from_db()


def why_not_idle(sentence_set: SentenceSet) -> str:
    """Empty if the set can be changed now."""
    name = sentence_set.name
    unfinished = sentence_set.uploads.filter(state__in=Upload.UNDER_WAY)
    if not sentence_set.is_ready or unfinished.exists():
        return f"An import into “{name}” is not finished. Wait for it, or discard it."
    if sentence_set.archived_at:
        return f"“{name}” is archived. Bring it back to change it."
    return ""


def require_idle(sentence_set: SentenceSet) -> None:
    if obstacle := why_not_idle(sentence_set):
        raise Conflict(obstacle)
