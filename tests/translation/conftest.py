import gettext
import re

import pytest
from django.utils.translation import trans_real

from annotation.suggestions import evidence
from studies.templatetags import translating

# A placeholder, a tag or an entity stays. Any other Latin letter goes.
KEPT_OR_LETTER = re.compile(r"(%\(\w+\)\w|%\w|\{\w*\}|<[^>]*>|&\w+;)|[A-Za-z]")


@pytest.fixture
def pseudo_language(monkeypatch):
    """Every translation, Django's too, loses its letters. Any left on a page are English."""
    parse = gettext.GNUTranslations._parse

    def parse_and_blot(self, file):
        parse(self, file)
        for message, text in self._catalog.items():
            self._catalog[message] = KEPT_OR_LETTER.sub(lambda found: found[1] or "ж", text)

    monkeypatch.setattr(gettext.GNUTranslations, "_parse", parse_and_blot)
    monkeypatch.setattr(gettext, "_translations", {})
    monkeypatch.setattr(trans_real, "_translations", {})
    forget_what_was_translated()
    yield
    forget_what_was_translated()


def forget_what_was_translated():
    evidence._in_words.cache_clear()
    translating._script_messages.cache_clear()
