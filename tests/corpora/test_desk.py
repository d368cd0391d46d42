"""The writing desk's drafts, what it stores, and what it never stores."""

import csv
import io

import pytest

from corpora import configuring, curation, measures
from corpora.designs import PAPER, Design
from corpora.desk import missing, origins
from corpora.files import conllu
from corpora.imports import commit, uploads
from corpora.models import Acceptance, Sentence, Tree
from predictions.models import Run
from studies import jobs
from tests import factories as people
from tests.annotation import factories as grading
from tests.corpora.factories import export_of, imported, preview, words
from tests.predictions.factories import run
from tests.workflows import test_archives as archives

ROWS = """\
# sent_id = 1
# text = Di sera, Maria legge.
1 Di di ADP _ _ 2 case _ _
2 sera sera NOUN _ _ 5 obl _ SpaceAfter=No
3 , , PUNCT _ _ 2 punct _ _
4 Maria Maria PROPN _ _ 5 nsubj _ _
5 legge leggere VERB _ Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 0 root _ SpaceAfter=No
6 . . PUNCT _ _ 5 punct _ _

# sent_id = 2
# text = Nel parco, il cane dorme.
1-2 Nel _ _ _ _ _ _ _ _
1 In in ADP _ _ 3 case _ _
2 il il DET _ _ 3 det _ _
3 parco parco NOUN _ _ 7 obl _ SpaceAfter=No
4 , , PUNCT _ _ 3 punct _ _
5 il il DET _ _ 6 det _ _
6 cane cane NOUN _ Number=Sing 7 nsubj _ _
7 dorme dormire VERB _ Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 0 root _ SpaceAfter=No
8 . . PUNCT _ _ 7 punct _ _

# sent_id = 3
# text = Luca mangia pane.
1 Luca Luca PROPN _ _ 2 nsubj _ _
2 mangia mangiare VERB _ Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 0 root _ _
3 pane pane NOUN _ _ 2 obj _ SpaceAfter=No
4 . . PUNCT _ _ 2 punct _ _
"""
TREEBANK = "\n".join(
    line if line.startswith("#") else line.replace(" ", "\t") for line in ROWS.split("\n")
).encode()
DRAFT = "Il cane dorme nel parco."


def marked_set(study, data=TREEBANK, name="marked.conllu", **options):
    """Single sentences, made into pairs that lack their canonical variant."""
    made = imported(preview(study, data, name, **options))
    missing.add_second_variant(made, "canonical")
    return made


def drain():
    jobs.drain([jobs.Queue.GENERAL])


class Desk:
    """One admin's use of the API."""

    def __init__(self, client, sentence_set):
        self.client, self.set = client, sentence_set
        self.study_url = f"/api/studies/{sentence_set.study_id}"
        self.url = f"{self.study_url}/sets/{sentence_set.pk}"

    def listed(self, **query):
        return {
            i["code"]: i for i in self.client.get(f"{self.url}/missing/", query).data["results"]
        }

    def state(self):
        return self.client.get(f"{self.url}/desk/").data

    def accept(self, code, text, variant="canonical", **fields):
        item = self.set.items.get(code=code)
        body = {"variant": variant, "text": text, **fields}
        return self.client.post(f"{self.study_url}/pairs/{item.pk}/accept/", body)

    def texts(self, variant="canonical"):
        current = Sentence.objects.filter(item__sentence_set=self.set, retired_at=None)
        return dict(current.filter(variant=variant).values_list("item__code", "text"))

    def edit_by_form(self, code, **texts):
        imported(uploads.start_edit(self.set.items.get(code=code), **texts))


@pytest.fixture
def desk(study, admin, client_of):
    return Desk(client_of(admin), marked_set(study))


def counted(unchanged=0, edited=0, without_draft=0):
    return {"unchanged": unchanged, "edited": edited, "without_draft": without_draft}


def test_a_treebanks_tree_gives_the_draft_and_listing_stores_nothing(desk):
    assert desk.set.design == PAPER
    listed = desk.listed()
    assert listed["2"]["draft"]["text"] == "".join(listed["2"]["draft"]["phrases"]) == DRAFT
    assert [rule["code"] for rule in listed["2"]["rules"]] == ["fronted_adjunct"]
    assert "your file's tree" in listed["2"]["explanation"]
    assert listed["3"]["draft"] is None
    assert listed["3"]["original"]["text"] == "Luca mangia pane."
    assert "No rule applies" in listed["3"]["explanation"]
    assert list(desk.listed(start=listed["2"]["id"])) == ["2", "3"]
    assert not desk.set.study.jobs.filter(kind="corpora.parse").exists()
    drain()
    assert desk.texts() == {}


def test_a_worker_parses_a_sentence_that_has_no_tree(study, admin, client_of):
    desk = Desk(client_of(admin), marked_set(study, b"Nel parco, il cane dorme.\n", "one.txt"))
    assert desk.listed()["1"]["is_parsing"]
    desk.listed()
    assert study.jobs.filter(kind="corpora.parse").count() == 1
    drain()
    [item] = desk.listed().values()
    assert (item["is_parsing"], item["draft"]["text"]) == (False, DRAFT)

    desk.accept("1", DRAFT, draft=DRAFT)
    drain()
    run(desk.set, ["casa"])
    methods = archives.report_of(study.pk)["annotators/methods.txt"]
    assert "A person accepted 1 draft unchanged, and edited 0." in methods
    assert "The trees came from spaCy it_core_news" in methods


def test_the_methods_tell_a_treebanks_analyses_from_the_taggers(desk):
    desk.accept("2", DRAFT, draft=DRAFT)
    drain()
    run(desk.set, ["casa"])
    methods = archives.report_of(desk.set.study_id)["annotators/methods.txt"]
    assert "analysed with the file's own analyses and spaCy it_core_news" in methods
    assert "The automatic analyses were made on" in methods


def test_an_accepted_text_is_stored_as_the_items_form_would_store_it(desk):
    other = Desk(None, marked_set(people.study()))
    other.edit_by_form("2", canonical=DRAFT)
    assert desk.accept("2", DRAFT, draft=DRAFT).status_code == 202
    assert list(desk.listed()) == ["1", "3"]
    assert (desk.state()["missing"]["canonical"], desk.state()["waiting"]) == (2, 1)
    drain()

    def stored(sentence_set):
        sentence_set.refresh_from_db()
        columns = ["sentence__text", "start", "lemma", "category", "alignment", "band"]
        targets = sentence_set.targets.current().order_by(*columns).values_list(*columns)
        return list(targets), sentence_set.target_count, sentence_set.tagger

    assert stored(desk.set) == stored(other.set)
    assert words(desk.set) == ["cane", "dorme", "parco"]
    assert (desk.state()["missing"]["canonical"], desk.state()["waiting"]) == (2, 0)


def test_a_repeat_changes_nothing_and_a_colleagues_text_is_never_replaced_unseen(desk):
    for _ in ("while it waits", "once it is stored"):
        assert desk.accept("2", DRAFT, draft=DRAFT).status_code == 202
        assert desk.accept("2", DRAFT).status_code == 202
        rival = desk.accept("2", "Dorme nel parco il cane.")
        assert (rival.status_code, rival.data["theirs"]) == (409, DRAFT)
        drain()
    assert Sentence.objects.filter(variant="canonical").count() == 1
    assert desk.state()["written"] == counted(unchanged=1)

    assert desk.accept("2", "Il cane dorme là.", draft=DRAFT, replaces=[DRAFT]).status_code == 202
    desk.accept("2", "Il cane dorme qui.", draft=DRAFT, replaces=[DRAFT, "Il cane dorme là."])
    drain()
    assert desk.texts() == {"2": "Il cane dorme qui."}
    assert desk.state()["written"] == counted(edited=1)


def test_a_text_that_the_worker_cannot_store_is_kept_until_it_is_dismissed(desk):
    desk.accept("1", "Maria legge il libro.")
    desk.accept("2", DRAFT)
    desk.accept("3", "Luca mangia del pane.")
    waiting = list(jobs.running.waiting([jobs.Queue.GENERAL]))
    jobs.forget(desk.state()["work"])
    desk.edit_by_form("1", canonical="Maria legge un libro.")
    curation.remove_item(desk.set.items.get(code="2"))
    jobs.enqueue(*waiting)
    drain()

    assert desk.texts() == {"1": "Maria legge un libro.", "3": "Luca mangia del pane."}
    replaced, removed = desk.state()["refused"]
    assert (replaced["text"], removed["text"]) == ("Maria legge il libro.", DRAFT)
    assert "Maria legge un libro." in replaced["problem"]
    assert "removed" in removed["problem"]
    desk.client.delete(f"{desk.url}/desk/?refused={replaced['id']}")
    assert desk.state()["refused"] == [removed]


@pytest.mark.parametrize(
    ("text", "fields", "status", "cause"),
    [
        ("Nel parco , il cane dorme.", {}, 409, "same as the sentence under “Non-canonical”"),
        (DRAFT, {"original": "Nel bosco, il cane dorme."}, 409, "original has changed"),
        ("Il cane.", {"draft": "Il cane."}, 409, "not this sentence's present one"),
        ("…", {}, 400, "Write a sentence"),
        ("a" * 5_001, {}, 400, "over the limit"),
        (DRAFT, {"variant": "passive"}, 400, "no variant “passive”"),
    ],
    ids=["same", "stale", "false draft", "no words", "long", "variant"],
)
def test_what_is_refused_stores_nothing(desk, text, fields, status, cause):
    answer = desk.accept("2", text, **fields)
    assert (answer.status_code, cause in answer.data["detail"]) == (status, True)
    assert not Acceptance.objects.exists()


def test_nothing_is_accepted_beneath_an_import(desk):
    commit.confirm(uploads.start_edit(desk.set.items.get(code="2"), domain="verse"))
    refused = desk.accept("2", DRAFT)
    assert (refused.status_code, refused.data["detail"]) == (409, desk.state()["obstacle"])
    drain()
    assert (desk.state()["obstacle"], desk.accept("2", DRAFT).status_code) == ("", 202)


def test_costs_to_runs_and_judgements_need_confirming(desk, annotator):
    made = run(desk.set, ["casa"])
    Run.objects.filter(pk=made.pk).update(context=Run.Context.SET)
    [warning] = desk.state()["warnings"]
    assert desk.accept("2", DRAFT).data["warnings"] == [warning]
    desk.accept("2", DRAFT, confirmed=True)
    drain()
    made.refresh_from_db()
    assert made.is_outdated

    made.delete()
    run(desk.set, ["casa"])
    grading.grade(annotator)
    answer = desk.accept("2", "Il cane dorme.", replaces=[DRAFT])
    assert "3 judgements" in answer.data["detail"]


def test_origins_and_trees_outlast_edits_exports_and_archives(desk):
    desk.accept("2", DRAFT, draft=DRAFT)
    desk.accept("3", "Luca mangia del pane.")
    drain()
    assert origins.count(desk.set) == counted(unchanged=1, without_draft=1)
    desk.edit_by_form("2", canonical="Il cane dorme nel prato.")
    desk.edit_by_form("3", canonical="Luca mangia il pane.")
    assert origins.count(desk.set) == counted(edited=1, without_draft=1)
    desk.edit_by_form("2", canonical=DRAFT)
    assert origins.count(desk.set) == counted(unchanged=1, without_draft=1)

    def trees(sentence_set):
        current = Tree.objects.filter(sentence__item__sentence_set=sentence_set)
        current = current.filter(sentence__retired_at=None)
        return dict(current.values_list("sentence__text", "conllu"))

    of_the_file = trees(desk.set)
    desk.edit_by_form("1", non_canonical="Di sera, Maria scrive.")
    assert len(trees(desk.set)) == 2
    desk.edit_by_form("1", non_canonical="Di sera, Maria legge.")
    assert trees(desk.set) == of_the_file

    desk.set.refresh_from_db()
    copies = [archives.imported(archives.archive_of(desk.set.study_id)).sets.get()]
    for kind in ("csv", "xlsx"):
        exported = export_of(desk.set, kind)
        assert not preview(desk.set.study, exported, f"set.{kind}").report.can_import
        copies.append(imported(preview(people.study(), exported, f"set.{kind}")))
    for copy in copies:
        assert (trees(copy), copy.columns) == (of_the_file, desk.set.columns)
        assert origins.count(copy) == counted(unchanged=1, without_draft=1)


def test_a_damaged_desk_cell_is_named(desk):
    header, *rows = csv.reader(io.StringIO(export_of(desk.set, "csv").decode("utf-8-sig")))
    at = header.index("non_canonical_desk")
    rows[0][at] = rows[0][at].replace("Maria", "Mario")
    csv.writer(damaged := io.StringIO()).writerows([header, *rows])
    [problem] = preview(people.study(), damaged.getvalue().encode()).report.problems
    assert "“non_canonical_desk” cell is damaged" in problem


def test_the_same_treebank_again_gives_its_trees_to_a_set_that_lacks_them(desk):
    assert not preview(desk.set.study, TREEBANK, "marked.conllu").report.can_import
    Tree.objects.all().delete()
    again = preview(desk.set.study, TREEBANK, "marked.conllu")
    assert again.report.differences == {"dependency trees": 3}
    imported(again)
    assert desk.listed()["2"]["draft"]["text"] == DRAFT


def test_the_originals_marks_regions_and_measures_stay_its_own(study, admin, client_of):
    file = b"id,sentence,rating,note\n1,[place = Nel parco] dorme il cane.,4.5,mine\n"
    desk = Desk(client_of(admin), marked_set(study, file, "rated.csv", brackets="only"))
    original = Sentence.objects.get()
    desk.accept("1", DRAFT)
    drain()
    desk.set.refresh_from_db()
    assert Sentence.objects.get(pk=original.pk).regions == original.regions == [["place", 0, 9]]
    assert (words(desk.set, "non_canonical"), words(desk.set)) == (
        ["Nel", "parco"],
        ["nel", "parco"],
    )
    assert [(m.sentence_id, m.name, m.value) for m in measures.read([desk.set])] == [
        (original.pk, "rating", 4.5)
    ]
    assert desk.set.items.get().extra["note"] == "mine"


def test_another_design_starts_from_the_baseline_and_follows_a_new_name(study, admin, client_of):
    desk = Desk(client_of(admin), imported(preview(study, TREEBANK, "marked.conllu")))
    design = Design(("passive", "active"), "active")
    configuring.change_design(desk.set, design, {"sentence": "active"})
    item = desk.listed()["2"]
    assert (item["variant"], item["draft"]) == ("passive", None)
    assert item["original"]["text"] == "Nel parco, il cane dorme."
    desk.accept("3", "Il pane è mangiato da Luca.", variant="passive")
    configuring.change_design(desk.set, design.renamed({"passive": "b"}), {"passive": "b"})
    drain()
    assert desk.texts("b") == {"3": "Il pane è mangiato da Luca."}


def test_a_study_with_no_tagger_has_the_desk_too(db, client_of):
    study = people.study("tr")
    assert not study.pipeline
    made = marked_set(study, b"Okudu [kitap] Ali.\n", "one.txt")
    desk = Desk(client_of(people.member(study, "admin")), made)
    [item] = desk.listed().values()
    assert (item["is_parsing"], item["original"]["phrases"]) == (
        False,
        ["Okudu ", "kitap ", "Ali."],
    )
    desk.accept("1", "[Ali] kitap okudu.")
    drain()
    assert desk.accept("1", "[Ali] kitap okudu.").status_code == 202
    assert (desk.texts(), words(made)) == ({"1": "Ali kitap okudu."}, ["Ali", "kitap"])


def test_pages_that_show_a_missing_variant_lead_to_the_desk(desk, researcher, client_of):
    study_url = f"/studies/{desk.set.study_id}"
    link = f'href="{study_url}/sets/{desk.set.pk}/desk/'
    item = desk.set.items.get(code="2")
    for page, count in (("sets/", 1), (f"sets/{desk.set.pk}/", 2), (f"pairs/{item.pk}/", 1)):
        assert desk.client.get(f"{study_url}/{page}").text.count(link) == count
        assert link not in client_of(researcher).get(f"{study_url}/{page}").text


def test_a_tree_has_each_word_of_a_multiword_token_and_needs_every_head():
    block = list(conllu.read_sentences([TREEBANK.decode()]))[1]
    text, lines = block.comments["text"], "\n".join(block.tokens.values())
    tree = conllu.locate_tree(text, lines)
    assert [(t.start, t.end, t.form, t.head) for t in tree[:3]] == [
        (0, 3, "In", 2),
        (0, 3, "il", 2),
        (4, 9, "parco", 6),
    ]
    assert tree[6].head is None
    assert conllu.locate_tree(text, lines.replace("7\tobl", "_\t_")) == []
