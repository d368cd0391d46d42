"""Only what an admin wrote is stored, and what earlier formats stored reads as it did."""

import pytest

from annotation import guidelines, plans, upgrading
from annotation.models import Change, Plan
from annotation.suggestions import evidence
from workflows.archives import format_2


@pytest.mark.parametrize(
    "english",
    [
        "",
        "other",
        "conjunction · antonym",
        "noun, masc sg · other spelling",
        "verb, subj imp 3 pl · same word",
        "verb, cond pres 1 sg",
        "adjective, cmp masc,neut sg acc · hyponym",
    ],
)
def test_evidence_that_was_stored_in_english_reads_the_same(english):
    assert evidence.in_words(upgrading.evidence_as_codes(english)) == english


def test_an_earlier_archive_keeps_only_the_admins_own_texts():
    edited = guidelines.built_in(is_table_1=True) + " Ask me."
    assert upgrading.own_guidelines(edited) == edited
    stored = format_2.BUILT_IN_TEXTS | {"title": "Parole"}
    upgraded = format_2.without_english("cloze.collection", stored)
    assert {text for text in upgraded.values() if text} == {"Parole"}


def test_built_in_guidelines_are_not_stored_even_if_sent_back(study, admin):
    built_in = Plan.of(study.pk).shown_guidelines
    assert plans.update(admin, guidelines=built_in, overlap=2).guidelines == ""
    assert [change.subject for change in Change.objects.all()] == ["overlap"]
    assert plans.update(admin, guidelines="Ours").shown_guidelines == "Ours"
    assert plans.update(admin, guidelines="").shown_guidelines == built_in
