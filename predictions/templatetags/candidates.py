from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe

from predictions.models import Candidate

register = template.Library()

NO_WORD_NOTE = ' <small lang="en">no word</small>'


@register.filter
def candidate_rows(candidates: Iterable[Candidate], has_context_cosines: bool) -> SafeString:
    """A run's page has over a thousand of these rows, which is slow work for a template."""
    return mark_safe("".join(_row(each, has_context_cosines) for each in candidates))


def _row(candidate: Candidate, has_context_cosines: bool) -> str:
    word = escape(candidate.display)
    if candidate.kind == Candidate.Kind.NO_WORD:
        word += NO_WORD_NOTE
    values = [word, f"{candidate.probability:.4f}", _cosine(candidate.cosine)]
    if has_context_cosines:
        values.append(_cosine(candidate.context_cosine))
    cells = "".join(f"<td>{value}</td>" for value in values)
    return f'<tr class="{escape(candidate.kind)}">{cells}</tr>'


def _cosine(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"
