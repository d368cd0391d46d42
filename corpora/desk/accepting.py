"""A person accepts a text. It is checked and kept at once, and `applying` makes it a sentence."""

from collections.abc import Collection, Iterator
from dataclasses import asdict

from django.db import transaction

from corpora import costs, storing
from corpora.changes import ItemEdit
from corpora.curation import Unconfirmed, count_of_judgements
from corpora.designs import Design
from corpora.desk import applying, missing, starting
from corpora.imports import preview
from corpora.limits import checked_text
from corpora.marking import without_marks
from corpora.models import Acceptance, Item, SentenceSet, Upload
from corpora.text import has_letters, tidy, without_spaces
from studies.errors import Conflict, Refusal


class AlreadyWritten(Conflict):
    def __init__(self, theirs: str) -> None:
        self.theirs = theirs
        super().__init__(f"Someone else has written this variant meanwhile: “{theirs}”")


class MustWait(Conflict):
    """The text may be fine, but the set takes no change just now, as during an import."""


def accept(
    item: Item,
    variant: str,
    text: str,
    *,
    draft: str = "",
    original: str | None = None,
    replaces: Collection[str] = (),
    confirmed: bool = False,
) -> None:
    """`draft` and `original` are as the writer saw them. Asked again, it does nothing.

    Any text that the variant has already must be among those that this `replaces`.
    """
    text = checked_text(text)
    if not has_letters(text):
        raise Refusal("Write a sentence first.")
    sentence_set = item.sentence_set
    missing.check_variant(sentence_set.design, variant)
    # This takes longest, so it comes before the lock.
    warnings = _costs(item, variant, text)

    with transaction.atomic():
        storing.lock(sentence_set)
        missing.check_variant(sentence_set.design, variant)
        stored = _stored_text(item, variant)
        waiting = item.acceptances.waiting().filter(variant=variant).first()
        present = waiting.text if waiting else stored
        if _is_among(present, [text]):
            return
        if present and not _is_among(present, replaces):
            raise AlreadyWritten(present)
        if obstacle := storing.why_not_idle(sentence_set):
            raise MustWait(obstacle)
        start = _checked_start(item, variant, draft, original)
        warnings = [*_repeats(text, start), *warnings]
        if warnings and not confirmed:
            raise Unconfirmed("\n".join(warnings))

        if waiting:
            waiting.delete()
        item.acceptances.refused().filter(variant=variant, text=text).delete()
        Acceptance.objects.create(
            item=item,
            variant=variant,
            text=text,
            replaces=stored,
            offered_draft=draft,
            parser=start.parser if draft else "",
        )
        applying.resume(sentence_set)


def costs_to_runs(sentence_set: SentenceSet, lacking: dict[str, int]) -> list[str]:
    """Of writing every missing variant. `lacking` is as `missing.counts` gives it."""
    variants = [variant for variant, count in lacking.items() if count]
    firsts = (missing.items(sentence_set, variant).first() for variant in variants)
    positions = [item.position for item in firsts if item]
    if not positions:
        return []
    earlier = sentence_set.items.filter(retired_at=None, position__lt=min(positions))
    return costs.to_runs(sentence_set, earlier.count())


def _stored_text(item: Item, variant: str) -> str:
    sentence = item.sentences.filter(variant=variant, retired_at=None).first()
    return sentence.text if sentence else ""


def _is_among(present: str, texts: Collection[str]) -> bool:
    """A stored text has lost the [marks] that it was typed with."""
    return any(present in (tidy(text), without_marks(tidy(text))) for text in texts)


def _costs(item: Item, variant: str, text: str) -> list[str]:
    """As the preview of the item's form finds them. What that refuses, this does."""
    into = item.sentence_set
    edit = ItemEdit(item.code, {variant: text})
    unsaved = Upload(study=into.study, sentence_set=into, finds_set=False, edit=asdict(edit))
    report, _ = preview.plan(unsaved)
    if report.problems:
        raise Refusal("\n".join(report.problems))
    warnings = list(report.runs)
    if report.judgements:
        warnings.append(
            f"This takes up to {count_of_judgements(report.judgements)} out of reports. None is "
            "deleted: each counts again if its text comes back."
        )
    return warnings


def _checked_start(item: Item, variant: str, draft: str, original: str | None) -> starting.Start:
    start = starting.start_of(item, variant)
    if start is None:
        raise Conflict("This has no other sentence to be a variant of. Edit it on its own page.")
    if original not in (None, start.original.text):
        raise Conflict(f"The original has changed since you saw it, to “{start.original.text}”")
    if draft and not (start.draft and start.draft.text == draft):
        raise Conflict("The draft that you started from is not this sentence's present one.")
    return start


def _repeats(text: str, start: starting.Start) -> Iterator[str]:
    for sibling in start.siblings:
        if without_spaces(without_marks(text)) == without_spaces(sibling.text):
            yield f"This is the same as the sentence under “{Design.label(sibling.variant)}”."
