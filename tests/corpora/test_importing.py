import pytest
from django.conf import settings
from django.core.files.storage import default_storage

from annotation.models import Judgement
from corpora import browsing, configuring, curation, loading
from corpora.files import writing
from corpora.imports import commit, compare, uploads
from corpora.models import Item, PendingItem, SentenceSet, Target, Upload
from corpora.nlp import pipelines
from corpora.signals import targets_changed
from studies import jobs
from studies.errors import Conflict, Refusal
from studies.jobs import running
from tests import factories as people
from tests.corpora.factories import (
    PAIRS,
    as_csv,
    draft,
    export_of,
    imported,
    preview,
    ready_set,
    tagged_file,
    targets,
    twin_word,
    words,
)

HEADER = ["id", "domain", "non_canonical", "canonical"]
ROWS = [[str(number), *pair] for number, pair in enumerate(PAIRS, 1)]
MORE = [("poetry", f"Scende{n} la sera.", f"La sera scende{n}.") for n in range(4)]


def lines(study, *sentences, **options):
    return imported(preview(study, "\n".join(sentences).encode(), "lines.txt", **options))


def run_one_job():
    running.run(running.claim([jobs.Queue.GENERAL]))


def test_hard_input_2_each_occurrence_is_its_own_target(study):
    found = targets(lines(study, "Pasta e ancora pasta."))
    assert [(t.start, t.word) for t in found] == [(0, "Pasta"), (8, "ancora"), (15, "pasta")]


def test_hard_input_5_accents_are_composed_and_apostrophes_kept(study):
    typed, plain = (
        targets(lines(study, text, sentence_set=None))
        for text in ("Perche\u0301 l’uva e\u0300 cara?", "Perché l'uva è cara?")
    )
    assert typed[0].sentence.text == "Perché l’uva è cara?"
    assert "uva" in [target.word for target in typed]
    for first, second in zip(typed, plain, strict=True):
        assert (first.start, first.word, first.lemma, first.band) == (
            second.start,
            second.word,
            second.lemma,
            second.band,
        )


def test_english_contractions_are_whole_words(db):
    english = lines(people.study("en"), "Ann's dogs don’t bark.", "?!")
    assert words(english) == ["Ann", "dogs", "bark"]
    assert [pair.sentences.get().tokens for pair in browsing.search(english)] == [5, 0]


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [("only", ["Il", "gatto"]), ("also", ["Il", "gatto", "dorme"])],
)
def test_marked_words_are_targets_in_both_variants(study, brackets, expected):
    data = as_csv([HEADER, ["1", "a", "Dorme [il] gatto.", "Il [gatto] dorme."]])
    marked = imported(preview(study, data, brackets=brackets))
    assert words(marked) == expected
    assert [twin_word(target).lower() for target in targets(marked)] == [
        w.lower() for w in expected
    ]
    assert not preview(study, data, brackets=brackets).report.can_import


def test_a_preview_stores_nothing_and_a_problem_stops_the_import(study):
    upload = preview(study, as_csv([HEADER, *ROWS, ROWS[0]]))
    with pytest.raises(Refusal, match="Row 4: The id “1” is already used by row 2"):
        commit.confirm(upload)
    assert not study.sets.exists()


def test_an_import_leaves_no_upload_behind(study, django_capture_on_commit_callbacks):
    upload = preview(study, tagged_file(PAIRS))
    with django_capture_on_commit_callbacks(execute=True):
        assert imported(upload).target_count == 12
    assert not (Upload.objects.exists() or PendingItem.objects.exists())
    assert not default_storage.exists(upload.file.name)


def test_the_same_file_adds_nothing_even_after_curation(study, pairs):
    curation.change_word(pairs.items.get(code="1"), "canonical", 0, "Il", masked=True)
    upload = preview(study, as_csv([HEADER, *ROWS]), "renamed.csv")
    assert (upload.sentence_set, upload.report.changes) == (pairs, {"unchanged": 2})
    with pytest.raises(Refusal, match="already has"):
        commit.confirm(upload)


def test_a_file_s_set_is_found_once_its_columns_are_chosen(study, pairs):
    upload = preview(study, as_csv([["a", "b", "x", "y"], *ROWS]))
    uploads.revise(upload, roles=dict(zip(HEADER, "abxy", strict=True)))
    assert (upload.sentence_set, upload.report.can_import) == (pairs, False)
    uploads.revise(upload, sentence_set=None)
    uploads.revise(upload, domain="other")
    assert upload.report.changes == {"new": 2}


def test_a_file_cannot_be_imported_twice_at_once(study):
    first, second = preview(study, tagged_file(PAIRS)), preview(study, tagged_file(PAIRS))
    other = preview(study, tagged_file(PAIRS), domain="other")
    into = commit.confirm(first)
    assert [commit.confirm(upload) for upload in (first, second, second)] == [into] * 3
    with pytest.raises(Conflict, match="already being imported, with other settings"):
        commit.confirm(other)
    jobs.drain()
    assert (study.sets.count(), study.uploads.count()) == (1, 0)


def test_a_corrected_file_changes_only_what_differs(study, graded):
    kept = targets(graded, "non_canonical")
    corrected = ["1", "poetry", PAIRS[0][1], "Il gatto bianco dorme."]
    upload = preview(study, as_csv([HEADER, ["3", "a", "", "Piove."], corrected, ROWS[1]]))
    assert upload.report.changes == {"changed": 1, "new": 1, "unchanged": 1}
    assert upload.report.judgements == 3
    imported(upload)
    assert words(graded) == ["Piove", "gatto", "bianco", "dorme", "governo", "approva", "riforma"]
    assert targets(graded, "non_canonical") == kept
    assert [twin_word(t) for t in targets(graded)[1:4]] == ["gatto", None, "Dorme"]
    assert [t.category for t in targets(graded, "non_canonical")] == [t.category for t in kept]
    assert not Judgement.objects.filter(target__sentence__text__contains="bianco").exists()
    assert Judgement.objects.count() == 12


def test_the_earlier_text_comes_back_with_its_judgements(study, graded):
    before = targets(graded)
    imported(preview(study, as_csv([HEADER, [*ROWS[0][:3], "Dorme."]]), sentence_set=graded))
    assert targets(graded)[0].sentence.revision == 2
    imported(preview(study, as_csv([HEADER, *ROWS])))
    assert targets(graded) == before


def test_pairs_that_a_file_lacks_go_only_when_asked(study, graded):
    data = as_csv([HEADER, ROWS[1]])
    assert preview(study, data).report.changes == {"unchanged": 1}
    upload = preview(study, data, removes_missing=True)
    assert (upload.report.changes["removed"], upload.report.judgements) == (1, 6)
    assert imported(upload).item_count == 1
    assert imported(preview(study, tagged_file(PAIRS))).target_count == 12
    assert Judgement.objects.filter(target__retired_at=None).count() == 12


def test_a_file_with_no_ids_is_matched_by_its_text(study):
    poem = lines(study, "Scende la sera.", "Il gato dorme.", "Piove piano.")
    text = b"Nuovo verso.\nScende la sera.\nIl gatto dorme.\nPiove piano."
    upload = preview(study, text, "lines.txt")
    assert upload.report.changes == {"changed": 1, "new": 1, "unchanged": 2}
    imported(upload)
    assert [pair.code for pair in browsing.search(poem)] == ["4", "1", "2", "3"]
    added = preview(study, b"Nuovo verso, poi.", "lines.txt", sentence_set=poem)
    assert added.report.changes == {"new": 1}


def test_a_preview_is_refused_once_its_set_has_changed(study, pairs):
    upload = preview(study, tagged_file([*PAIRS, MORE[0]]))
    curation.change_word(pairs.items.get(code="1"), "canonical", 0, "Il", masked=True)
    with pytest.raises(Conflict, match="changed since"):
        commit.confirm(upload)


def test_too_many_changes_are_refused(study, pairs, monkeypatch):
    monkeypatch.setattr("corpora.imports.preview.MOST_CHANGES", 1)
    upload = preview(study, tagged_file(MORE), sentence_set=pairs)
    assert "would change 2 stored pairs" in upload.report.problems[0]


@pytest.mark.parametrize("ends", ["resumed", "discarded"])
def test_an_import_is_all_or_nothing(study, pairs, monkeypatch, ends):
    monkeypatch.setattr(commit, "PART", 2)
    before = targets(pairs)
    upload = preview(study, tagged_file([PAIRS[0], *MORE]), sentence_set=pairs)
    commit.confirm(upload)
    run_one_job()
    jobs.cancel(pairs.work)
    assert Item.objects.count() == 3
    assert (targets(pairs), browsing.search(pairs).count()) == (before, 2)
    with pytest.raises(Conflict, match="not finished"):
        curation.remove_item(pairs.items.get(code="1"))
    jobs.retry(pairs.work) if ends == "resumed" else commit.discard(upload)
    jobs.drain()
    assert Item.objects.count() == (5 if ends == "resumed" else 2)
    assert len(targets(pairs)) == (11 if ends == "resumed" else 6)
    assert not Upload.objects.exists()


def test_a_new_set_is_announced_once_whole(study, monkeypatch):
    monkeypatch.setattr(commit, "PART", 3)
    heard = []

    def listen(sentence_set, **_):
        heard.append((sentence_set.is_ready, sentence_set.targets.count()))

    targets_changed.connect(listen)
    ready_set(study, MORE)
    assert heard == [(True, 16)]


def test_a_missing_pipeline_fails_the_import_with_its_cause(study, tmp_path):
    with pytest.raises(Refusal, match="cannot be loaded"):
        pipelines.load(str(tmp_path), settings.DOWNLOADS)
    study.pipeline = str(tmp_path)
    study.save()
    failed = commit.import_file(study, "Lines", "a.txt", b"Piove.")
    jobs.drain()
    assert "not on this site's list" in jobs.status(failed.work).error
    commit.abandon(failed)
    jobs.drain()
    assert not (SentenceSet.objects.exists() or Target.objects.exists())


@pytest.mark.parametrize("kind", writing.FORMATS)
def test_an_export_imports_again_unchanged(study, kind):
    rows = [[*HEADER, "structures", "Voto"], [*ROWS[0], "a|b", "007"], ["=2", "b", "- [Sì]", ""]]
    first = imported(preview(study, as_csv(rows), credit="A corpus"))
    pair = first.items.get(code="1")
    curation.change_word(pair, "canonical", 0, "Il", masked=True, lemma="lo", twin=0)
    configuring.change_set(first, categories=["NOUN", "INTJ"])
    jobs.drain()
    first.refresh_from_db()
    data = export_of(first, kind)
    assert preview(study, data, f"a.{kind}").report.changes == {"unchanged": 2}
    second = imported(preview(people.study(), data, f"a.{kind}"))

    def content(sentence_set):
        fields = ["word", "start", "lemma", "category", "band", "alignment", "sentence__text"]
        found = sorted(sentence_set.targets.current().values_list(*fields), key=str)
        said = [getattr(sentence_set, f) for f in ("credit", "categories", "tagger", "columns")]
        return loading.load(list(browsing.search(sentence_set))), found, said

    assert content(second) == content(first)


def test_a_sentence_edited_in_an_export_is_analysed_again(study):
    edited = tagged_file(PAIRS).replace(b"Il gatto nero dorme.", b"Un gatto dorme.")
    assert words(imported(preview(study, edited)))[:2] == ["gatto", "dorme"]
    damaged = tagged_file(PAIRS).replace(b"[[0,5,", b"[[0,500,")
    assert "cell is damaged" in preview(study, damaged).report.problems[0]


def test_the_grading_order_is_seeded_and_stratified():
    drafts = [draft(f"Frase {n}", code=str(n), domain="ab"[n < 20]) for n in range(100)]
    draws = compare.draws(drafts, seed=1)
    assert draws == compare.draws(drafts[::-1], seed=1) != compare.draws(drafts, seed=2)
    ordered = sorted(drafts, key=lambda pair: draws[pair.code])
    for length in range(1, 101):
        assert abs(sum(pair.domain == "b" for pair in ordered[:length]) - length / 5) < 1.5


def test_sets_from_files_of_one_name_can_be_told_apart(study):
    files = [tagged_file([pair]) for pair in PAIRS[:2]]
    names = [imported(preview(study, file, "pairs.csv")).name for file in files]
    assert names == ["pairs", "pairs (2)"]
