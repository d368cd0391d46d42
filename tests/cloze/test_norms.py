"""Files of norms: their layouts, how they name gaps, and what goes wrong."""

import gzip

import pytest
from django.core.files.storage import default_storage

from cloze import export, groups
from cloze.models import Answer, Group, NormsUpload
from cloze.norms import importing
from corpora import bulk
from studies import jobs
from studies.errors import Refusal
from tests.cloze.factories import cloze_of, imported, previewed, target_of
from tests.corpora.factories import ready_set

GAP = "Il ____ nero dorme."
SAME_NORMS = {
    "a row an answer": f"subject,sentence,response\n1,{GAP},cane\n2,{GAP},Cane\n3,{GAP},NA\n"
    f"4,{GAP},cane\n5,{GAP},gatto\n6,{GAP},\n",
    "with an item's own columns": "subject,word1,sentence,response,cloze\n"
    + "".join(f"1,Il,{GAP},{word},0.2\n" for word in ("cane", "cane", "cane", "gatto")),
    "counts": f"text,word,n\n{GAP},cane,30\n{GAP},gatto,10\n{GAP},topo,0\n",
    "percentages": f"Norme\n\nfrase;risposta;percentuale\n{GAP};cane;75,0%\n{GAP};gatto;25%",
    "across": gzip.compress(
        "Question\tAnswer_1\tAnswer_2\tAnswer_3\tAnswer_4\tPercent_of_Responses_1\t"
        "Percent_of_Responses_2\tPercent_of_Responses_3\tPercent_of_Responses_4\n"
        f"{GAP}\tcane\tNo Response\tgatto\t\t0.6\t0.2\t0.2\t\n".encode()
    ),
    "across by turns": f"text,response1,count1,response2,count2\n{GAP},cane,3,gatto,1\n",
    "by id": "id,variant,target,answer,count\n1,Canonical,gatto,cane,3\n1,c,Gatto,gatto,1\n",
    "brackets": "text,answer,count\nIl [gatto] nero dorme,cane,3\nil  ___ nero dorme .,gatto,1\n",
    "whole sentence": "text,target,answer,share\nIl gatto nero dorme.,gatto,cane,.75\n"
    "Il gatto nero dorme.,gatto,gatto,.25\n",
}


@pytest.mark.parametrize("content", SAME_NORMS.values(), ids=list(SAME_NORMS))
def test_every_layout_gives_the_same_probabilities(sentences, content):
    group = imported(sentences, content)
    assert cloze_of(group, target_of(sentences, "gatto")) == {"cane": 0.75, "gatto": 0.25}
    assert group.run.predictions.count() == 1


@pytest.mark.parametrize("cells", ["share\n{0},cane,0.6", "count,share\n{0},cane,30,0.6"])
def test_a_file_of_only_the_commonest_words_keeps_their_shares(sentences, cells):
    group = imported(sentences, f"text,answer,{cells.format(GAP)}")
    assert cloze_of(group, target_of(sentences, "gatto")) == {"cane": 0.6}


def test_the_preview_says_what_is_left_out_and_why(sentences):
    rows = [
        ["id", "text", "answer", "share"],
        ["", GAP, "cane", "0.5"],
        ["", "Un ____ vola.", "gufo", "1"],
        ["9", "", "gufo", "1"],
        ["2", "", "gufo", "1"],
        ["", "Il gatto ____ dorme.", "bianco", "0.5"],
        ["", "Il gatto ____ dorme.", "rosso", "many"],
        ["", "Il gatto nero ____.", "corre", "0.8"],
        ["", "Il gatto nero ___", "corre", "0.8"],
    ]
    preview = importing.preview_of(previewed(sentences, rows))
    assert (preview.gaps, preview.words) == (1, 1)
    expected = {3: "No masked word", 4: "no item", 5: "any of 6 gaps", 6: "Row 7: “many”"}
    expected |= {8: "add up to 160%", 9: "add up to 160%"}
    assert [each["row"] for each in preview.unmatched] == list(expected)
    assert all(expected[each["row"]] in each["reason"] for each in preview.unmatched)


def test_answers_go_to_every_gap_in_which_people_saw_the_same(study):
    made = ready_set(study, [("x", "Se mangia, dorme poco.", "Se mangia dorme tanto.")])
    content = "context,answer\nSe,beve\n"
    assert importing.preview_of(previewed(made, content, saw="left")).gaps == 2
    assert importing.preview_of(previewed(made, content, saw="both")).gaps == 0
    [gap] = importing.preview_of(
        previewed(made, 'context,answer\n"Se mangia,",ride', "left")
    ).sample
    assert gap["after"] == " poco."


def test_importing_again_replaces_the_same_gaps_and_keeps_the_rest(
    sentences, django_capture_on_commit_callbacks
):
    first = SAME_NORMS["counts"] + "Il gatto ____ dorme.,bianco,2\n"
    group = imported(sentences, first)
    assert imported(sentences, first) == group
    assert sum(group.answers.values_list("count", flat=True)) == 42

    upload = previewed(sentences, f"text,answer\n{GAP},lupo\n")
    assert importing.preview_of(upload).replaced == 1
    assert importing.confirm(upload) == importing.confirm(upload) == Group.objects.get()
    with django_capture_on_commit_callbacks(execute=True):
        jobs.drain([jobs.Queue.GENERAL])
    assert sorted(group.completions.values_list("word", flat=True)) == ["bianco", "lupo"]
    assert not NormsUpload.objects.exists() and not default_storage.exists(upload.file.name)
    with pytest.raises(Refusal, match="saw both sides"):
        previewed(sentences, first, saw="left")


def test_an_import_that_breaks_off_leaves_whole_gaps_and_then_stores_each_once(
    sentences, monkeypatch
):
    """Each part has a transaction of its own, so that saves can come between them."""
    stored_before_each_part = []

    def insert(model, names, rows, insert=bulk.insert):
        if model is Answer:
            stored_before_each_part.append(Answer.objects.count())
            if len(stored_before_each_part) == 2:
                raise OSError("The disk is full.")
        insert(model, names, rows)

    monkeypatch.setattr(importing, "CHUNK", 1)
    monkeypatch.setattr(bulk, "insert", insert)
    group = imported(sentences, SAME_NORMS["counts"] + "Il gatto ____ dorme.,bianco,2\n")
    # The second attempt begins by replacing the first gap's two answers.
    assert stored_before_each_part == [0, 2, 0, 2]
    assert cloze_of(group, target_of(sentences, "gatto")) == {"cane": 0.75, "gatto": 0.25}
    assert sum(group.answers.values_list("count", flat=True)) == 42


def test_shares_on_two_scales_are_refused(sentences):
    upload = previewed(sentences, f"text,answer,share\n{GAP},cane,60%\n{GAP},topo,0.4\n")
    assert "all one way" in importing.preview_of(upload).problem


def test_columns_can_be_chosen(sentences):
    upload = previewed(sentences, f"Satz,Antwort\n{GAP},cane\n")
    with pytest.raises(Refusal, match="Choose the column"):
        importing.confirm(upload)
    importing.choose_columns(upload, {"text": "Satz", "answer": "Antwort"})
    jobs.drain([jobs.Queue.GENERAL])
    upload.refresh_from_db()
    assert importing.preview_of(upload).gaps == 1


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("table", export.TABLES)
def test_a_download_imports_again(sentences, table, kind):
    group = imported(sentences, f"text,answer,n\n{GAP},=cane,2\n{GAP},topo,1\n{GAP},,4\n")
    gatto = target_of(sentences, "gatto")
    excluded = group.participants.create(number=1, is_excluded=True)
    excluded.answers.create(group=group, target=gatto, text="lupo")
    assert not groups.is_imported(group)
    content = b"".join(export.download(group, table, kind, None).streaming_content)
    assert cloze_of(imported(sentences, content, name="Copy"), gatto) == cloze_of(group, gatto)
