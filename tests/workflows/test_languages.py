"""Whole studies in other languages, from upload to report, with real taggers and a real model."""

import pytest
from playwright.sync_api import expect

from annotation.models import Suggestion
from corpora.models import Target
from predictions import runs, trials
from predictions.models import Candidate
from studies import jobs, members, resources
from studies.models import Study
from tests import factories
from tests.annotation.factories import grade
from tests.corpora.factories import imported, preview
from tests.reports import factories as reports

MODEL = "FacebookAI/xlm-roberta-base"
HEADER = "non_canonical\tcanonical\n"
GERMAN = HEADER + (
    "Den Hund hat die Frau gesehen.\tDie Frau hat den Hund gesehen.\n"
    "Das Buch hat der Schüler gelesen.\tDer Schüler hat das Buch gelesen.\n"
)
CHINESE = HEADER + "这个问题我们讨论了。\t我们讨论了这个问题。\n音乐学生喜欢。\t学生喜欢音乐。\n"
LATIN = HEADER + (
    "[Rosam] puella [amat].\tPuella [rosam] [amat].\n"
    "In tres [partes] Gallia divisa est.\tGallia divisa est in [partes] tres.\n"
)
LATIN_TREEBANK = (
    "# text = Puella rosam amat\n"
    "1\tPuella\tpuella\tNOUN\t_\tCase=Nom\t3\tnsubj\t_\t_\n"
    "2\trosam\trosa\tNOUN\t_\tCase=Acc\t3\tobj\t_\t_\n"
    "3\tamat\tamo\tVERB\t_\t_\t0\troot\t_\t_\n"
)


def study_in(language, small_pipeline):
    resources.add(resources.PIPELINE, small_pipeline, language=language)
    return members.create_study(None, language, language, small_pipeline)


def predict_grade_and_report(sentences, client_of):
    """The member who did it all, and the rows of the report's file of targets."""
    member = factories.member(sentences.study, "admin", "annotator", "researcher")
    runs.start_run(sentences, MODEL)
    jobs.drain()
    grade(member, step=3)
    url = f"/api/studies/{member.study_id}/report/files/targets.csv"
    rows = reports.rows(reports.fetch(client_of(member), url, source="annotators").getvalue())
    assert len(rows) == sentences.target_count
    assert all(row["score"] for row in rows)
    return member, rows


def test_a_study_in_german(db, client_of):
    study = study_in("German", "de_core_news_sm")
    sentences = imported(preview(study, GERMAN.encode("cp1252"), "pairs.tsv"))
    _, rows = predict_grade_and_report(sentences, client_of)
    assert {(row["word"], row["lemma"]) for row in rows} == {
        *((noun, noun) for noun in ("Hund", "Frau", "Buch", "Schüler")),
        ("gesehen", "sehen"),
        ("gelesen", "lesen"),
    }
    assert {row["band"] for row in rows} == {"high"}
    assert all(row["twin_start"] for row in rows)
    assert any(row["hit_rank"] for row in rows)
    assert Suggestion.objects.filter(evidence__regex=r"NOUN\|\w+ Sing Acc").exists()


def test_a_study_in_chinese(db, client_of):
    study = study_in("Chinese", "zh_core_web_sm")
    sentences = imported(preview(study, CHINESE.encode("gb18030"), "pairs.tsv"))
    member, rows = predict_grade_and_report(sentences, client_of)
    assert {row["word"] for row in rows} == {"问题", "讨论", "音乐", "学生", "喜欢"}
    assert {row["band"] for row in rows} == {"high"}
    assert any(row["hit_rank"] for row in rows)
    assert Suggestion.objects.exists()
    assert "simplemma" not in sentences.tagger

    trial = trials.try_sentence(member, "学生喜欢音乐。", MODEL)
    jobs.drain()
    trial.refresh_from_db()
    assert [trial.text[start:end] for start, end, _ in trial.outcomes] == ["学生", "喜欢", "音乐"]


def test_a_study_in_latin_from_marked_words(db, client_of):
    study = factories.study("Latin")
    unmarked = LATIN.replace("[", "").replace("]", "")
    [warning] = preview(study, unmarked.encode(), "a.tsv").report.warnings
    assert "no tagger for Latin" in warning
    sentences = imported(preview(study, LATIN.encode(), "pairs.tsv", brackets="only"))
    member, rows = predict_grade_and_report(sentences, client_of)
    assert {row["word"].lower() for row in rows} == {"rosam", "amat", "partes"}
    assert {row["lemma"] for row in rows if row["word"] == "partes"} == {"pars"}
    assert {(row["count"], row["band_source"]) for row in rows} == {("", "")}
    assert Candidate.objects.filter(kind="word").exists()
    assert not Suggestion.objects.exists()
    assert "no tagger for Latin" in client_of(member).get(f"/studies/{study.pk}/").text


def test_latin_from_a_treebank(db):
    upload = preview(factories.study("la"), LATIN_TREEBANK.encode(), "caesar.conllu")
    assert not upload.report.warnings
    imported(upload)
    targets = Target.objects.order_by("start").values_list("lemma", "category", "count")
    assert list(targets) == [
        ("puella", "NOUN", None),
        ("rosa", "NOUN", None),
        ("amo", "VERB", None),
    ]


@pytest.mark.django_db(transaction=True)
def test_a_right_to_left_language_is_chosen_by_name_and_shown_so(page_of):
    page = page_of(factories.user(is_owner=True))
    page.goto("/")
    page.get_by_label("Name", exact=True).fill("Fronting")
    expect(page.get_by_label("Which one?")).to_be_hidden()
    page.get_by_label("Language").select_option(label="Another, with no tagger")
    page.get_by_label("Which one?").fill("Hebrew")
    page.get_by_role("button", name="Create the study").click()
    expect(page.get_by_text("There is no tagger for Hebrew")).to_be_visible()

    study = Study.objects.get(language="he")
    sentences = imported(preview(study, "text\nהילד קרא [ספר].".encode(), brackets="only"))
    page.goto(f"/studies/{study.pk}/sets/{sentences.pk}/")
    expect(page.locator(".sentence[lang=he]")).to_have_css("direction", "rtl")
    expect(page.get_by_role("heading", level=1)).to_have_css("direction", "ltr")
