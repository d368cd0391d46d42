"""Works out what importing an upload would do, and all that it would cost."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import count, zip_longest

from corpora import bulk, costs, limits, loading
from corpora.changes import Mentions, SetChange
from corpora.designs import Design
from corpora.drafts import Draft, region_names
from corpora.files import exported
from corpora.files.formats import MOST_PAIRS
from corpora.files.sentences import FileReading
from corpora.files.tables import MOST_COLUMNS
from corpora.imports import compare, contrasts, fitting, matching, merging
from corpora.imports.reading import UploadedFile, read_edit
from corpora.masking import CONTENT_WORDS, Masking
from corpora.models import PendingItem, Sentence, SentenceSet, Target, Upload
from corpora.models.uploads import Preview
from corpora.nlp import language_check
from studies.errors import Refusal

Change = PendingItem.Change
# Changes to stored items take effect in one transaction, during which nobody else can save.
MOST_CHANGES = 5_000


@dataclass(slots=True)
class Entry:
    draft: Draft
    position: int
    change: Change = Change.NEW
    has_new_text: bool = True


def plan(upload: Upload) -> tuple[Preview, list[Entry]]:
    """The entries have changes first. The upload is given its set, but is not saved."""
    if upload.sentence_set:
        upload.sentence_set.refresh_from_db()
    if upload.edit:
        reading, remembered = read_edit(upload), {}
    else:
        file = UploadedFile(upload)
        if upload.finds_set:
            upload.sentence_set = file.find_set()
        reading = file.read_for(upload.sentence_set)
        remembered = file.remembered_by(upload.sentence_set)
    into = upload.sentence_set
    design = fitting.fit(reading, into)
    preview = _summary(reading, design)
    preview.remembered = remembered
    entries = [Entry(draft, position) for position, draft in enumerate(reading.drafts)]
    if into:
        upload.set_version = into.version
    if into and entries:
        _identify(into, reading.change, preview)
        _compare(into, reading.change, entries, preview)
        if reading.change.mentions.guesses_variant:
            new = [entry.draft for entry in entries if entry.change == Change.NEW]
            preview.problems += fitting.place_lone_sentences(new, into)
        _place(into, entries, preview, removes_missing=upload.removes_missing)
    if entries and not preview.problems:
        preview.problems += _label_problems(preview, into or SentenceSet())
    if not upload.edit:
        new_texts = [entry.draft for entry in entries if entry.has_new_text]
        preview.warnings += _target_warnings(upload, new_texts, reading.change, design)
    preview.domains = Counter(draft.domain for draft in reading.drafts).most_common(12)
    preview.with_twin = sum(
        len(draft.sentences) == len(design.variants) > 1 for draft in reading.drafts
    )
    ranks = {change: rank for rank, change in enumerate(Change)}
    entries.sort(key=lambda entry: ranks[entry.change])
    preview.changes = dict(Counter(entry.change.value for entry in entries))
    stored = into.item_count if into else 0
    preview.problems += _past_limits(preview.changes, stored, design.item_noun)
    return preview, entries


def _target_warnings(
    upload: Upload, drafts: list[Draft], change: SetChange, design: Design
) -> Iterator[str]:
    language, into = upload.study.language, upload.sentence_set
    masking = into.masking if into else change.masking or CONTENT_WORDS
    if not upload.study.pipeline and not masking.overrides_marks:
        yield from language_check.untagged(drafts, language)
    yield from contrasts.warnings(drafts, design, masking, language, only_marks=change.only_marks)


def _summary(reading: FileReading, design: Design) -> Preview:
    change = reading.change
    return Preview(
        stored_design=design.as_json(),
        masking=asdict(change.masking) if change.masking else None,
        regions=region_names(change.drafts),
        only_marks=change.only_marks,
        mentions=asdict(change.mentions),
        format=reading.format,
        layout=reading.layout,
        measures=reading.measures,
        columns=reading.columns,
        roles=reading.roles,
        sample=reading.sample,
        problems=reading.problems,
        notes=reading.notes,
        warnings=reading.warnings,
        extras=reading.extras,
        has_analyses=any(s.words for draft in reading.drafts for s in draft.sentences.values()),
        encoding=reading.encoding,
        header_row=reading.header_row,
        offers=reading.offers,
        settings=reading.settings,
    )


def _identify(into: SentenceSet, change: SetChange, preview: Preview) -> None:
    codes = into.items.order_by("position", "pk").values_list("code", "retired_at")
    removed_at = dict(codes)
    if matching.ids_are_enough(change, removed_at):
        return
    stored = {code: matching.Wordings(is_removed=bool(at)) for code, at in removed_at.items()}
    sentences = Sentence.objects.filter(item__sentence_set=into)
    rows = sentences.values_list("item__code", "text", "regions", "retired_at")
    for code, text, regions, retired_at in rows:
        # An import may be adding items meanwhile.
        if code in stored:
            stored[code].add(text, regions, is_last=retired_at == removed_at[code])
    if replaced := matching.identify(change, stored):
        own, kept = next(iter(replaced.items()))
        preview.notes.append(
            f"{preview.design.item_noun.capitalize()}s that the set has under another id keep that "
            f"id: {len(replaced):,}, such as "
            f"the file's “{own}”, which is “{kept}”."
        )


def _compare(into: SentenceSet, change: SetChange, entries: list[Entry], preview: Preview) -> None:
    differences: Counter[str] = Counter()
    with_moved_texts = []
    terms = merging.Terms(preview.design, change.mentions, change.only_marks)
    # Cells on words and regions are stored with the words.
    mentions_cells = change.mentions.word_columns or change.mentions.region_columns
    for batch in bulk.batches(entries, 500):
        by_code = {entry.draft.code: entry for entry in batch}
        items = list(into.items.filter(code__in=list(by_code)))
        # Most of a corrected file is as it was, which shows without loading any words.
        for item, stored in zip(items, loading.load(items, with_words=False), strict=True):
            entry = by_code[item.code]
            is_same = entry.draft == stored
            if not is_same:
                merging.fill_in(entry.draft, stored, terms)
                is_same = entry.draft == stored
            entry.has_new_text = not is_same and entry.draft.texts() != stored.texts()
            if is_same and not (item.retired_at or mentions_cells):
                entry.change = Change.SAME
        items = [item for item in items if by_code[item.code].change != Change.SAME]
        changed = {}
        stored_drafts = loading.load(items)
        loading.add_desk_data(items, stored_drafts)
        for item, stored in zip(items, stored_drafts, strict=True):
            entry = by_code[item.code]
            merging.merge(entry.draft, stored, terms)
            if item.retired_at:
                entry.change = Change.RESTORED
            elif found := compare.differences(entry.draft, stored):
                entry.change, changed[item.pk] = Change.CHANGED, entry.draft
                differences.update(found)
                if compare.moves_a_text(entry.draft, stored):
                    with_moved_texts.append(item.code)
                preview.curated_words += compare.count_dropped_curation(entry.draft, stored)
            else:
                entry.change = Change.SAME
                continue
            try:
                # Only now is it known what the stored cells and the file's come to together.
                if entry.draft.extra != stored.extra or mentions_cells:
                    limits.check_item(entry.draft)
            except Refusal as problem:
                preview.problems.append(f"Id {item.code}: {problem}")
        preview.judgements += costs.judgements_on(_disturbed(changed, into.masking))
    preview.differences = dict(differences)
    if with_moved_texts:
        preview.warnings.append(
            f"{preview.design.item_noun.capitalize()}s in which a sentence would move to another "
            f"variant: {len(with_moved_texts):,}, such as {with_moved_texts[0]}. Check that the "
            "variants' names are not swapped."
        )
    # A cell that was about a whole item may now be one for each variant.
    changed_drafts = [entry.draft for entry in entries if entry.change != Change.SAME]
    used = [name for draft in changed_drafts for name in draft.extra if name not in into.columns]
    preview.extras = list(dict.fromkeys([*preview.extras, *used]))


def _disturbed(drafts: dict[int, Draft], masking: Masking) -> Iterator[int]:
    """The targets that these merged items, given by id, may retire or analyse anew."""
    staying = {pk: compare.sure_targets(draft, masking) for pk, draft in drafts.items()}
    targets = Target.objects.current().filter(sentence__item__in=list(drafts))
    place = ["sentence__variant", "sentence__text", "start", "end"]
    analysis = ["lemma", "category", "morphology"]
    for pk, item_id, *target in targets.values_list("pk", "sentence__item", *place, *analysis):
        if tuple(target) not in staying[item_id]:
            yield pk


def _place(
    into: SentenceSet, entries: list[Entry], preview: Preview, *, removes_missing: bool
) -> None:
    """A file of the whole set gives it its order. Otherwise what is new goes last."""
    current = dict(
        into.items.filter(retired_at=None).order_by("position").values_list("code", "position")
    )
    in_change = {entry.draft.code for entry in entries}
    missing = [code for code in current if code not in in_change]
    preview.missing = len(missing)
    order_in_file = [entry.position for entry in entries]
    _keep_places(into, entries, current)
    if removes_missing or not missing:
        places = [current[entry.draft.code] for entry in entries if entry.draft.code in current]
        preview.reorders = places != sorted(places)
        # Numbering afresh only where it must leaves removed items their places.
        kept = [entry.position for entry in entries]
        if kept != sorted(kept):
            for entry, position in zip(entries, order_in_file, strict=True):
                entry.position = position
    if removes_missing:
        entries += _removals(into, missing, preview)
    if (place := _first_changed_place(current, entries)) is not None:
        preview.runs = costs.to_runs(into, place)


def _keep_places(into: SentenceSet, entries: list[Entry], current: dict[str, int]) -> None:
    """A restored item goes back to its place, unless another has taken that."""
    removed = dict(into.items.exclude(retired_at=None).values_list("code", "position"))
    taken = set(current.values())
    after_all = count(max([-1, *taken, *removed.values()]) + 1)
    for entry in entries:
        code = entry.draft.code
        if code in current:
            entry.position = current[code]
        elif code in removed and removed[code] not in taken:
            entry.position = removed[code]
            taken.add(entry.position)
        else:
            entry.position = next(after_all)


def _removals(into: SentenceSet, codes: list[str], preview: Preview) -> Iterator[Entry]:
    for batch in bulk.batches(codes, 500):
        items = list(into.items.filter(code__in=batch).order_by("position"))
        targets = Target.objects.current().filter(sentence__item__in=items)
        preview.judgements += costs.count_judgements(targets)
        for item, draft in zip(items, loading.load(items, with_words=False), strict=True):
            draft.sentences.clear()
            yield Entry(draft, item.position, Change.REMOVED)


def _first_changed_place(current: dict[str, int], entries: list[Entry]) -> int | None:
    """Where the set, read from its start, would first differ. None if it would nowhere."""
    positions = current | {entry.draft.code: entry.position for entry in entries}
    for entry in entries:
        if entry.change == Change.REMOVED:
            del positions[entry.draft.code]
    reworded = {entry.draft.code for entry in entries if entry.has_new_text}
    new_order = sorted(positions, key=positions.__getitem__)
    for place, (before, after) in enumerate(zip_longest(current, new_order)):
        if before != after or after in reworded:
            return place
    return None


def _past_limits(changes: dict[str, int], stored: int, noun: str) -> Iterator[str]:
    counts = Counter(changes)
    touched = counts[Change.CHANGED] + counts[Change.REMOVED] + counts[Change.RESTORED]
    gained = counts[Change.NEW] + counts[Change.RESTORED] - counts[Change.REMOVED]
    if touched > MOST_CHANGES:
        yield (
            f"This would change {touched:,} stored {noun}s, and one import "
            f"may change {MOST_CHANGES:,}. Import it in parts, or as a new set."
        )
    if stored + gained > MOST_PAIRS:
        yield f"The set would have over {MOST_PAIRS:,} {noun}s, the limit. Import it as a new set."


def _label_problems(preview: Preview, into: SentenceSet) -> Iterator[str]:
    """Of the columns and regions that the set would have in all."""
    mentions = Mentions(**preview.mentions)
    regions = {*into.regions, *preview.regions}
    word_columns = [*into.word_columns, *mentions.word_columns]
    is_brief = exported.is_brief(preview.design, [*regions, *word_columns], into.masking)
    room = MOST_COLUMNS - len(exported.own_columns(preview.design, is_brief=is_brief))
    yield from limits.column_problems(preview.extras, into.columns, room)
    yield from limits.column_problems(mentions.word_columns, into.word_columns, MOST_COLUMNS)
    yield from limits.column_problems(mentions.region_columns, into.region_columns, MOST_COLUMNS)
    if len(regions) > limits.MOST_REGIONS:
        yield (
            f"The set would have {len(regions):,} names of regions, over the limit of "
            f"{limits.MOST_REGIONS}. A name is shared by the same region of every item."
        )
    if any(len(name) > limits.LONGEST_LABEL for name in regions):
        yield f"A region's name is over the limit of {limits.LONGEST_LABEL} characters."
