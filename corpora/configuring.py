"""An admin's changes to a whole set: its name, what it masks and its design."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Case, Count, Q, Value, When
from django.utils import timezone

from corpora import bulk, costs, refreshing, signals, storing
from corpora.curation import Unconfirmed, count_of_judgements
from corpora.designs import Design
from corpora.drafts import Draft
from corpora.extra_columns import rename_column
from corpora.files import exported
from corpora.files.tables import MOST_COLUMNS
from corpora.masking import Masking
from corpora.models import Acceptance, Item, Sentence, SentenceSet
from corpora.staleness import own_changes
from corpora.words import CATEGORIES
from studies.errors import Conflict, Refusal


def set_fields(sentence_set: SentenceSet) -> dict[str, Any]:
    return {
        "name": sentence_set.name,
        "credit": sentence_set.credit,
        "categories": _in_order(sentence_set.categories),
        "masked_regions": sorted(sentence_set.masked_regions),
        "archived": sentence_set.archived_at is not None,
    }


def _in_order(categories: list[str]) -> list[str]:
    return [name for name in CATEGORIES if name in categories]


def _comparable(fields: dict[str, Any]) -> dict[str, Any]:
    """With its lists in the order that `set_fields` has them."""
    fields = dict(fields)
    if isinstance(fields.get("categories"), list):
        fields["categories"] = _in_order(fields["categories"])
    if isinstance(fields.get("masked_regions"), list):
        fields["masked_regions"] = sorted(set(map(str, fields["masked_regions"])))
    return fields


@transaction.atomic
def change_set(
    sentence_set: SentenceSet,
    *,
    confirmed: bool = False,
    seen: dict[str, Any] | None = None,
    **wanted: Any,
) -> None:
    """`wanted`, and `seen` as the caller saw them, may have any of the `set_fields`."""
    storing.lock(sentence_set)
    present = set_fields(sentence_set)
    changed = own_changes(_comparable(wanted), _comparable(seen or {}), present)
    changed = {name: value for name, value in changed.items() if value != present[name]}
    fields = present | changed
    sentence_set.name, sentence_set.credit = fields["name"], fields["credit"]
    if changed.get("archived") is False:
        sentence_set.archived_at = None
    if changed.keys() & {"categories", "masked_regions"}:
        storing.require_idle(sentence_set)
        masking = Masking(tuple(fields["categories"]), tuple(fields["masked_regions"]))
        _choose_targets(sentence_set, masking, confirmed)
    if changed.get("archived"):
        storing.require_idle(sentence_set)
        sentence_set.archived_at = timezone.now()
    storing.announce(sentence_set, storing.Changes(), whole_set="archived" in changed)


def _choose_targets(sentence_set: SentenceSet, masking: Masking, confirmed: bool) -> None:
    before = sentence_set.masking
    if unknown := set(masking.regions) - {*sentence_set.regions, *before.regions}:
        raise Refusal(f"The set has no region “{min(unknown)[:40]}”.")
    # Only where marks are overridden, before or after, can a word of any category leave.
    staying = Q(category__in=masking.categories)
    if masking.regions:
        staying &= Q(region__in=masking.regions)
    at_risk = sentence_set.targets.current()
    if masking.overrides_marks or not before.overrides_marks:
        at_risk = at_risk.exclude(staying)
    if not masking.overrides_marks and not before.overrides_marks:
        at_risk = at_risk.filter(category__in=before.categories)
    if not confirmed and (count := costs.count_judgements(at_risk)):
        raise Unconfirmed(
            f"This takes up to {count_of_judgements(count)} out of reports. None is deleted: each "
            "counts again if its word is masked again."
        )
    sentence_set.masking = masking
    refreshing.start(sentence_set.work, sentence_set.study, [sentence_set])


@transaction.atomic
def change_design(
    sentence_set: SentenceSet,
    design: Design,
    renamed: Mapping[str, str] | None = None,
    *,
    seen: Design | None = None,
    confirmed: bool = False,
) -> None:
    """`renamed` has the new name of each variant that changes. Every target stays as it is."""
    storing.lock(sentence_set)
    storing.require_idle(sentence_set)
    before = sentence_set.design
    names = {old: new for old, new in (renamed or {}).items() if old != new}
    if seen not in (None, before):
        raise Conflict(
            "Someone else has changed the set's variants since you opened this. Your change has "
            "not been made."
        )
    design.check()
    if unknown := names.keys() - set(before.variants):
        raise Refusal(f"The set has no variant “{min(unknown)[:40]}”.")
    _check_room(sentence_set, design)
    dropped = _dropped(sentence_set, design, names)
    reads_the_same = _reads_the_same(sentence_set, design, names)
    if not (reads_the_same or confirmed) and (warnings := costs.to_runs(sentence_set, 0)):
        raise Unconfirmed("\n".join(warnings))

    if names:
        _rename(sentence_set, names, dropped)
    sentence_set.design = design
    sentence_set.save()
    if names and reads_the_same:
        signals.variants_renamed.send(SentenceSet, sentence_set=sentence_set)
    storing.announce(sentence_set, storing.Changes())


def _check_room(sentence_set: SentenceSet, design: Design) -> None:
    own = exported.own_columns(design, is_brief=design.is_paper)
    if len(own) + len(sentence_set.columns) > MOST_COLUMNS:
        raise Refusal(f"The set's export would have over {MOST_COLUMNS} columns, the limit.")


def _dropped(sentence_set: SentenceSet, design: Design, names: Mapping[str, str]) -> set[str]:
    """The variants that the design leaves out. Refuses to lose or to merge any sentences."""
    in_use = sentence_set.variants_in_use()
    new_names = [names.get(variant, variant) for variant in in_use]
    for variant, name in zip(in_use, new_names, strict=True):
        if name not in design.variants:
            raise Refusal(f"The variant “{variant}” has sentences, so the set must keep it.")
        if new_names.count(name) > 1:
            raise Refusal(f"Two variants are named “{name}”.")
    return set(sentence_set.design.variants) - set(in_use) - names.keys()


def _reads_the_same(sentence_set: SentenceSet, design: Design, names: Mapping[str, str]) -> bool:
    """In running text, an item that lacks a variant is read in another, which the design picks."""
    before = sentence_set.design.renamed(names)
    in_use = [names.get(variant, variant) for variant in sentence_set.variants_in_use()]

    def preference(each: Design) -> list[str]:
        return [variant for variant in (each.baseline, *each.others) if variant in in_use]

    if preference(before) == preference(design):
        return True
    current = Sentence.objects.filter(item__sentence_set=sentence_set, retired_at=None)
    sizes = current.values("item").annotate(size=Count("pk"))
    return not sizes.filter(size__gt=1, size__lt=len(in_use)).exists()


def _rename(sentence_set: SentenceSet, names: Mapping[str, str], unused: set[str]) -> None:
    # Retired sentences of a variant whose name is taken over must not pass for its new owner's.
    swaps = dict(names)
    freed = [old for old in names if old not in names.values()]
    taken_over = [name for name in names.values() if name in unused]
    swaps.update(zip(taken_over, freed, strict=False))

    sentences = Sentence.objects.filter(item__sentence_set=sentence_set, variant__in=list(swaps))
    cases = [When(variant=old, then=Value(new)) for old, new in swaps.items()]
    sentences.update(variant=Case(*cases))
    accepted = Acceptance.objects.filter(item__sentence_set=sentence_set, variant__in=list(swaps))
    accepted.update(variant=Case(*cases))
    columns = [rename_column(column, swaps) for column in sentence_set.columns]
    if len(set(columns)) < len(columns):
        raise Refusal("With these names, two of the set's extra columns would have one header.")
    items = sentence_set.items.all()
    if columns == sentence_set.columns:
        items = items.exclude(former_links=[])
    sentence_set.columns = columns
    revised = []
    for pk, extra, former_links in items.values_list("pk", "extra", "former_links"):
        draft = Draft("", "", {}, extra=extra, former_links=former_links)
        draft.rename_variants(swaps)
        revised.append((draft.extra, draft.former_links, pk))
    bulk.update(Item, ["extra", "former_links"], revised)

    former = {old: names.get(name, name) for old, name in sentence_set.former_names.items()}
    sentence_set.former_names = former | dict(names)
