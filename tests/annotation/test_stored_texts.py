"""Only what an admin wrote is stored, and what earlier formats stored reads as it did."""

from importlib import import_module

import pytest
from django.apps import apps

from annotation import guidelines, plans, upgrading
from annotation.models import Card, Change, Plan
from annotation.queue import assigning
from annotation.suggestions import evidence
from cloze.models import Collection
from semantics.science.analysis import WordAnalysis
from tests.annotation.factories import one_target
from tests.cloze.test_collecting import opened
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


def test_evidence_tells_the_imperfect_from_the_imperative():
    def shown(morphology):
        return evidence.in_words(evidence.of_word(WordAnalysis("dire", "VERB", morphology)))

    assert shown("Mood=Ind|Number=Sing|Person=3|Tense=Imp") == "verb, imperf 3 sg"
    assert shown("Mood=Imp|Number=Plur|Person=2|Tense=Pres") == "verb, imperat pres 2 pl"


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


def test_the_migrations_convert_cards_and_collections(study, annotator):
    """The released databases in `test_releases` are SQLite's, and have no collection."""
    opened(one_target(study, ["casa"]).sentence_set)
    Collection.objects.update(**format_2.BUILT_IN_TEXTS | {"title": "Parole"})
    [card] = assigning.hand_out(annotator)
    Card.objects.update(rows=[card.rows[0] | {"evidence": "noun, fem sg · same word"}])

    import_module("annotation.migrations.0009_no_stored_english").store_codes(apps, None)
    import_module("cloze.migrations.0003_no_stored_english").empty_built_in_texts(apps, None)
    assert Card.objects.get().rows == [card.rows[0] | {"evidence": "NOUN|Fem Sing|same_word"}]
    assert Collection.objects.values_list("title", "next_label").get() == ("Parole", "")
