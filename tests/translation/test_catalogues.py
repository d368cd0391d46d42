"""Run `python -m tests.translation.catalogues` when one of these fails, and do as it says."""

import gettext
import io
import re

import pytest
from django.conf import settings

from tests.translation import catalogues

PLACEHOLDER_OR_TAG = re.compile(r"%\(\w+\)s|%.?|<[^>]*>")


def test_each_language_on_offer_has_a_catalogue():
    assert sorted(["en", *catalogues.languages()]) == sorted(dict(settings.LANGUAGES))


@pytest.mark.parametrize("language", catalogues.languages())
@pytest.mark.parametrize("domain", catalogues.DOMAINS)
def test_every_marked_message_is_translated_and_compiled(language, domain):
    catalogue = catalogues.read(language, domain)
    assert messages_in(catalogue) == messages_in(catalogues.marked(domain))
    assert catalogues.untranslated(catalogue) == []
    for message in filter(lambda message: message.id, catalogue):
        wanted = sorted(PLACEHOLDER_OR_TAG.findall(catalogues.forms(message.id)[0]))
        for translation in catalogues.forms(message.string):
            assert sorted(PLACEHOLDER_OR_TAG.findall(translation)) == wanted, translation

    shipped = catalogues.path_of(language, domain).with_suffix(".mo").read_bytes()
    assert translations_in(shipped) == translations_in(catalogues.compiled(catalogue))


def messages_in(catalogue):
    return {(each.context, *catalogues.forms(each.id)) for each in catalogue if each.id}


def translations_in(compiled):
    """Without the heading, which names the version of Babel."""
    translations = gettext.GNUTranslations(io.BytesIO(compiled))._catalog
    return {message: text for message, text in translations.items() if message}
