from difflib import SequenceMatcher
from html import escape

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from corpora.browsing import ShownChange, ShownItem, ShownSentence, ShownWord
from corpora.designs import Design
from corpora.forms import html_name
from corpora.sentence_drafts import Region, SentenceDraft
from corpora.text import segments

NAMES_LISTED = 12

register = template.Library()
register.filter(html_name)
register.filter("variant_label", Design.label)


def _join(parts: list[tuple[str, str]]) -> SafeString:
    """Each part is an element's name, or "" for plain text, and its text."""
    wrapped = (
        (format_html("<{0}>{1}</{0}>", name, text) if name else text,) for name, text in parts
    )
    return format_html_join("", "{}", wrapped)


@register.filter
def with_targets(sentence: ShownSentence) -> SafeString:
    """In Python, since a page of items has about a thousand stretches of text."""
    parts = (_shaded(word) if word else escape(text) for text, word in sentence.target_segments)
    return SafeString("".join(parts))


def _shaded(target: ShownWord) -> str:
    title = target.category_name
    if target.count is not None:
        title += f", {target.band_name}: {target.count:,} in {target.band_source}"
    return f'<mark title="{escape(title)}">{escape(target.word)}<sup>{target.mark}</sup></mark>'


@register.filter
def sentence_cells(row: ShownChange) -> list[SafeString]:
    """Each variant as read: with its marks and regions, or with what would change in it."""
    cells = []
    for variant in row.variants:
        after = row.after.sentences.get(variant)
        text = after.text if after else ""
        if row.before and (was := row.before.texts().get(variant, "")) != text:
            cells.append(_join(_edits(was.split(), text.split())))
        else:
            cells.append(_with_regions(after or SentenceDraft("")))
    return cells


def _with_regions(sentence: SentenceDraft) -> SafeString:
    parts = []
    at = 0
    for name, start, end in sentence.regions:
        if start < end:
            words = _with_marks(sentence, start, end)
            parts.append(_with_marks(sentence, at, start))
            parts.append(format_html('<span class="stretch" title="{}">{}</span>', name, words))
            at = end
    parts.append(_with_marks(sentence, at, len(sentence.text)))
    return format_html_join("", "{}", ((part,) for part in parts))


def _with_marks(sentence: SentenceDraft, start: int, end: int) -> SafeString:
    """That stretch of its text."""
    marks = [
        Region("", max(first, start) - start, min(last, end) - start)
        for first, last in sentence.marks
        if first < end and start < last
    ]
    stretches = segments(sentence.text[start:end], marks)
    return _join([("mark" if mark else "", text) for text, mark in stretches])


@register.filter
def lacking_in(design: Design, item: ShownItem) -> list[str]:
    """The design's variants that the item lacks."""
    present = {sentence.variant for sentence in item.sentences}
    return [variant for variant in design.variants if variant not in present]


@register.filter
def first_few(names: list[str]) -> str:
    listed = ", ".join(names[:NAMES_LISTED])
    rest = len(names) - NAMES_LISTED
    return f"{listed} and {rest:,} more" if rest > 0 else listed


def _edits(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    parts = []
    edits = SequenceMatcher(None, old, new).get_opcodes()
    for kind, old_start, old_end, new_start, new_end in edits:
        before, after = old[old_start:old_end], new[new_start:new_end]
        stretches = [("", after)] if kind == "equal" else [("del", before), ("ins", after)]
        for element, words in stretches:
            if words:
                parts += [(element, " ".join(words)), ("", " ")]
    return parts
