"""Imports a previewed file: all of it or nothing, yet in short transactions.

Workers tag and store it part by part, out of sight: in a set that is not ready, or as retired
items of one that is. One last transaction brings it all into view.
"""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import F, QuerySet

from corpora import bulk, loading, storing
from corpora.changes import Mentions
from corpora.counts import Counts
from corpora.drafts import Draft, region_names
from corpora.imports import merging, uploads
from corpora.imports.preview import Change
from corpora.imports.reading import lasting
from corpora.masking import Masking
from corpora.models import ImportReceipt, Item, PendingItem, Sentence, SentenceSet, Target, Upload
from corpora.models.sentences import GIVEN_ANALYSES
from corpora.models.uploads import Preview
from corpora.nlp import sharing, tagging
from corpora.sentence_drafts import SentenceDraft
from corpora.text import has_letters, tidy
from studies import jobs, provenance, resources
from studies.errors import Conflict, Refusal
from studies.models import Study

PART = 400


def import_file(
    study: Study, name: str, file_name: str, data: bytes, credit: str = "", **options: Any
) -> SentenceSet:
    """Makes a new set with no preview. It is ready once the jobs of its `work` have run."""
    upload = uploads.receive(
        study, ContentFile(data, name=file_name), name, credit=credit, sentence_set=None, **options
    )
    try:
        uploads.read_now(upload)
        return confirm(upload)
    except Refusal:
        upload.delete()
        raise


@transaction.atomic
def confirm(upload: Upload, **naming: str) -> SentenceSet:
    """Starts the import. `naming` may have another `name` and `credit` for a new set.

    Asked again, it gives the same set.
    """
    Study.touch(upload.study_id)
    if earlier := destination(upload.study, upload.pk):
        return earlier
    uploads.require_open(upload)
    upload.refresh_from_db()
    preview = upload.report
    if upload.state != Upload.State.PREVIEW:
        raise Conflict("The file is still being read.")
    if not preview.can_import:
        raise Refusal("\n".join(preview.problems) or "The set already has all of this file.")
    if into := upload.sentence_set:
        storing.require_idle(into)
        if not jobs.status(into.work).is_done:
            raise Conflict(
                "The set's new choice of targets is not applied yet. Let that end first."
            )
        if into.version != upload.set_version:
            raise Conflict("The set has changed since this preview. Read the file again.")
    elif double := _same_file_importing(upload):
        if double.options != upload.options or not double.sentence_set:
            raise Conflict("The same file is already being imported, with other settings.")
        _lead_to(double.sentence_set, [upload])
        return double.sentence_set
    else:
        into = upload.sentence_set = _new_set(upload, **naming)
    jobs.forget(upload.work)
    upload.state = Upload.State.IMPORTING
    upload.save()
    ImportReceipt.objects.create(upload_number=upload.pk, sentence_set=into)
    total = preview.to_store
    jobs.enqueue(
        *(
            store_part.job(
                group=into.work,
                study_id=into.study_id,
                total=min(PART, total - start),
                priority=jobs.Priority.NORMAL if total > PART else jobs.Priority.SOMEONE_WAITS,
                upload_id=upload.pk,
                start=start,
            )
            for start in range(0, max(total, 1), PART)
        )
    )
    return into


def destination(study: Study, upload_id: int) -> SentenceSet | None:
    """The set that the upload went into, if it has been confirmed."""
    receipts = ImportReceipt.objects.filter(upload_number=upload_id)
    return study.sets.filter(pk__in=receipts.values("sentence_set")).first()


def _same_file_importing(upload: Upload) -> Upload | None:
    return upload.study.uploads.filter(state=Upload.State.IMPORTING, digest=upload.digest).first()


def _lead_to(into: SentenceSet, doubles: list[Upload]) -> None:
    """Drops other previews of an imported file, as a double click makes."""
    for double in doubles:
        ImportReceipt.objects.create(upload_number=double.pk, sentence_set=into)
        jobs.forget(double.work)
        Upload.objects.filter(pk=double.pk).delete()


def _new_set(upload: Upload, name: str = "", credit: str = "") -> SentenceSet:
    report = upload.report
    into = SentenceSet(
        study=upload.study,
        name=name or upload.name,
        credit=credit or upload.credit or report.settings.get("set_credit", ""),
    )
    into.design = report.design
    if masking := report.masking:
        into.masking = Masking(tuple(masking["categories"]), tuple(masking["regions"]))
    into.save()
    return into


def _importing(upload_id: int) -> tuple[Upload, SentenceSet]:
    upload = Upload.objects.select_related("study", "sentence_set").get(pk=upload_id)
    assert upload.sentence_set
    return upload, upload.sentence_set


@jobs.handler("corpora.store_part")
def store_part(attempt: jobs.Attempt, upload_id: int, start: int) -> None:
    with attempt.writing():
        upload, into = _importing(upload_id)
    pending = _part(upload, start)
    drafts = [Draft.load(row.draft) for row in pending]
    known = list(into.items.filter(code__in=[row.code for row in pending]))
    before = {draft.code: draft for draft in loading.load(known)}
    retired = loading.load_retired(known)
    recalled = {draft.code: merging.recall(draft, retired) for draft in drafts}
    tagger = tag(upload.study, drafts, _outlook(upload, start))
    report = upload.report
    terms = merging.Terms(report.design, Mentions(**report.mentions), report.only_marks)
    new_items, new_drafts, revised = [], [], []
    for row, draft in zip(pending, drafts, strict=True):
        merging.complete(draft, before.get(draft.code), recalled[draft.code], terms)
        if row.change == Change.NEW:
            item = Item(sentence_set=into, code=row.code, position=row.position, draw=row.draw)
            new_items.append(item)
            new_drafts.append(draft)
        else:
            revised.append((draft.dump(), row.pk))
    # Loads the sources of counts before the lock is taken.
    Counts(upload.study, drafts).learn()
    with attempt.writing():
        storing.store(into, new_items, new_drafts, hidden=into.is_ready)
        bulk.update(PendingItem, ["draft"], revised)
        if tagger:
            Upload.objects.filter(pk=upload_id).update(tagger=tagger)
            provenance.record(
                into.study_id,
                provenance.WorkStep.TAGGING,
                len(drafts),
                about=into,
                packages=provenance.analysis_packages(upload.study),
            )
        attempt.finish()
        if jobs.status(into.work).is_done:
            urgent = jobs.Priority.SOMEONE_WAITS
            jobs.enqueue(
                publish.job(
                    group=into.work, study_id=into.study_id, priority=urgent, upload_id=upload_id
                )
            )


def _part(upload: Upload, start: int) -> list[PendingItem]:
    part = upload.items.filter(number__gte=start, number__lt=start + PART)
    return list(part.exclude(change=Change.SAME).order_by("number"))


def _outlook(upload: Upload, start: int) -> sharing.Outlook:
    later_starts = range(start + PART, upload.report.to_store, PART)
    next_part = _part(upload, later_starts[0]) if later_starts else []
    bare = _without_words(Draft.load(row.draft) for row in next_part)
    return sharing.Outlook([sentence.text for sentence in bare], len(later_starts))


def _without_words(drafts: Iterable[Draft]) -> list[SentenceDraft]:
    sentences = (sentence for draft in drafts for sentence in draft.sentences.values())
    return [each for each in sentences if not each.words and has_letters(each.text)]


def tag(study: Study, drafts: list[Draft], outlook: sharing.Outlook = sharing.NOTHING_LEFT) -> str:
    """Gives words to each sentence that has none, and names the tagger if one was needed."""
    bare = _without_words(drafts)
    if not bare:
        return ""
    if not study.pipeline:
        return tagging.divide(bare, study.language)
    name = resources.choose(resources.PIPELINE, study.language, study.pipeline).name
    return sharing.tagger.tag(bare, name, settings.DOWNLOADS, outlook)


@jobs.handler("corpora.publish")
def publish(attempt: jobs.Attempt, upload_id: int) -> None:
    with attempt.finishing():
        upload, into = _importing(upload_id)
        storing.lock(into)
        changes = storing.Changes()
        into.design = upload.report.design
        if into.is_ready:
            changes = _apply_to_ready_set(upload, into)
        into.add_taggers(_source_of_analyses(upload.report), upload.tagger)
        _add_columns_and_regions(into, upload.report)
        storing.gather_labels(into)
        into.is_ready = True
        whole_set = Change.NEW in upload.report.changes
        if not upload.edit:
            into.import_options = lasting(into.import_options) | upload.options_used
            into.import_digest = upload.digest
            # They would offer the file as new again.
            same_file = upload.study.uploads.filter(digest=upload.digest)
            _lead_to(into, list(same_file.filter(finds_set=True, sentence_set=None)))
        upload.delete()
        storing.announce(into, changes, whole_set=whole_set)


def _add_columns_and_regions(into: SentenceSet, report: Preview) -> None:
    def extended(stored: list[str], new: Iterable[str]) -> list[str]:
        return list(dict.fromkeys([*stored, *new]))

    mentions = Mentions(**report.mentions)
    into.columns = extended(into.columns, report.extras)
    into.word_columns = extended(into.word_columns, mentions.word_columns)
    into.region_columns = extended(into.region_columns, mentions.region_columns)
    into.regions = extended(into.regions, report.regions)


def _source_of_analyses(report: Preview) -> str:
    return tidy(report.settings.get("set_tagger", GIVEN_ANALYSES)) if report.has_analyses else ""


def _apply_to_ready_set(upload: Upload, into: SentenceSet) -> storing.Changes:
    new = _new_items(upload, into)
    Target.objects.filter(sentence__item__in=new).update(retired_at=None)
    Sentence.objects.filter(item__in=new).update(retired_at=None)
    new.update(retired_at=None)
    revised = upload.items.exclude(change__in=[Change.NEW, Change.SAME])
    drafts = {row.code: Draft.load(row.draft) for row in revised}
    items = list(into.items.filter(code__in=revised.values("code")))
    changes = storing.store(into, items, [drafts[item.code] for item in items])
    # Items that come back bring their regions.
    into.regions = list(dict.fromkeys([*into.regions, *region_names(drafts.values())]))
    wanted = dict(upload.items.values_list("code", "position"))
    placed = into.items.filter(code__in=upload.items.values("code"))
    rows = placed.values_list("pk", "code", "position")
    moved = [(wanted[code], pk) for pk, code, position in rows if wanted[code] != position]
    bulk.update(Item, ["position"], moved)
    return changes


def _new_items(upload: Upload, into: SentenceSet) -> QuerySet[Item]:
    return into.items.filter(code__in=upload.items.filter(change=Change.NEW).values("code"))


@transaction.atomic
def discard(upload: Upload) -> None:
    """Drops a preview, or stops an import and takes back what it has stored."""
    Study.touch(upload.study_id)
    if not (current := Upload.objects.select_for_update().filter(pk=upload.pk).first()):
        raise Conflict("This file has already been imported or discarded.")
    jobs.forget(current.work)
    if current.state in Upload.UNDER_WAY and current.sentence_set:
        Upload.objects.filter(pk=current.pk).update(state=Upload.State.DISCARDING)
        ImportReceipt.objects.filter(upload_number=current.pk).delete()
        _start_taking_back(current.sentence_set)
    else:
        current.delete()


@transaction.atomic
def abandon(sentence_set: SentenceSet) -> None:
    """Deletes a set whose first import never ended."""
    storing.lock(sentence_set)
    if sentence_set.is_ready:
        raise Conflict("A set that has been imported cannot be deleted. Archive it instead.")
    sentence_set.uploads.update(state=Upload.State.DISCARDING)
    _start_taking_back(sentence_set)


def _start_taking_back(into: SentenceSet) -> None:
    jobs.forget(into.work)
    jobs.enqueue(take_back.job(group=into.work, study_id=into.study_id, set_id=into.pk))


@jobs.handler("corpora.take_back")
def take_back(attempt: jobs.Attempt, set_id: int) -> None:
    attempt.progress(note="Discarding")
    into = SentenceSet.objects.get(pk=set_id)
    doomed = into.uploads.get(state=Upload.State.DISCARDING) if into.is_ready else into
    items = _new_items(doomed, into) if isinstance(doomed, Upload) else into.items.all()
    for batch in bulk.batches(list(items.values_list("pk", flat=True)), 100):
        with attempt.writing():
            Item.objects.filter(pk__in=batch).delete()
    with attempt.finishing():
        # A preview that was made meanwhile may have counted on the items that have just gone.
        SentenceSet.objects.filter(pk=set_id).update(version=F("version") + 1)
        doomed.delete()
