"""What a page needs to be in its reader's language."""

from functools import cache
from typing import Any

from django import template
from django.conf import settings
from django.utils import translation
from django.utils.html import json_script
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JavaScriptCatalog

from studies import languages, role_names
from studies.translating import SWITCH_PARAMETER, active_language

register = template.Library()
register.filter("role_names", role_names.each_of)
register.filter("roles_in_words", role_names.all_of)


@register.inclusion_tag("partials/language_switch.html", takes_context=True)
def language_switch(context: template.Context) -> dict[str, Any]:
    """A link for each other language, named in that language."""
    current = active_language()
    query = context["request"].GET.copy()
    links = []
    for code, name in settings.LANGUAGES:
        if code != current:
            query[SWITCH_PARAMETER] = code
            links.append({"code": code, "name": name, "address": f"?{query.urlencode()}"})
    return {"links": links, "is_translation": current != settings.LANGUAGE_CODE}


@register.simple_tag
def script_messages() -> str:
    """The translations that static/messages.js reads. An English page needs none."""
    language = active_language()
    return "" if language == settings.LANGUAGE_CODE else _script_messages(language)


@cache
def _script_messages(language: str) -> str:
    view: Any = JavaScriptCatalog()
    folders = [str(folder) for folder in settings.LOCALE_PATHS]
    view.translation = DjangoTranslation(language, "djangojs", folders)
    return json_script(view.get_catalog(), "script-messages")


@register.filter
def language_name(code: str) -> str:
    """A study's language, named in the reader's."""
    english_name = languages.profile(code).name
    readers_language = active_language()
    if readers_language == settings.LANGUAGE_CODE:
        return english_name
    # Slow to load, and English pages do without it.
    from babel import Locale

    names = Locale.parse(translation.to_locale(readers_language)).languages
    return str(names.get(code, english_name))
