"""What participants read where the admin has written nothing. Only an admin's text is stored."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from cloze.models import Collection
from studies.translating import active_language

BUILT_IN = {
    "title": _("Fill in the missing word"),
    "agree_label": _("I agree. Begin"),
    "answer_label": _("The missing word"),
    "next_label": _("Next"),
    "skip_label": _("I cannot think of one"),
    "retry_text": _("Your word was not saved. Wait a moment, and send it again."),
    "refusal_text": _("Sorry, you cannot take part at present."),
    "thanks": _("Thank you. Your answers are saved."),
}


def of(collection: Collection) -> dict[str, str]:
    """Each text that has a built-in one: the admin's, or else that, in the active language."""
    return {name: getattr(collection, name) or str(text) for name, text in BUILT_IN.items()}


class Text(NamedTuple):
    words: str
    language: str


def with_languages(collection: Collection, study_language: str) -> dict[str, Text]:
    """An admin is taken to write in the study's language."""
    readers_language = active_language()
    return {
        name: Text(words, study_language if getattr(collection, name) else readers_language)
        for name, words in of(collection).items()
    }


def without_built_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A program may send back the built-in texts that it read. They are still not its own."""
    with translation.override(None):
        english = {name: str(text) for name, text in BUILT_IN.items()}
    return {name: "" if value == english.get(name) else value for name, value in settings.items()}
