"""Sets with named variants, regions and measures."""

import csv
import io
from types import SimpleNamespace

import pytest

from corpora import browsing, configuring, curation, measures
from corpora.curation import Unconfirmed
from corpora.designs import PAPER, SINGLE, Design
from corpora.drafts import Draft
from corpora.files import export_headers, exported, writing
from corpora.nlp import alignment
from corpora.regions import Rewording
from corpora.sentence_drafts import Region
from corpora.words import CATEGORIES
from predictions import export, running_text
from studies import jobs
from studies.errors import Refusal
from tests import factories as people
from tests.annotation import factories as grading
from tests.corpora import designed, factories
from tests.corpora.designed import FACTORS, ORDERS
from tests.corpora.factories import as_csv, export_of, imported, preview, words
from tests.corpora.test_changes import correct, counted_judgements, edit, pair_of, stored
from tests.predictions.factories import run

CLITIC = "clitic dislocation"


@pytest.fixture
def orders(study):
    return designed.ready_set(study)


def linked(draft, variant, form):
    """The start of the word in each variant that has it."""
    start = draft.texts()[variant].index(form)
    [word] = [word for word in draft.sentences[variant].words if word.start == start]
    return {name: each.start for name, each in draft.aligned_with(word).items()}


def choose(sentence_set, **wanted):
    configuring.change_set(sentence_set, **wanted)
    jobs.drain([jobs.Queue.GENERAL])


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        (Design(tuple("abcdefghijklm"), "a"), "1 to 12"),
        (Design(("a", "A"), "a"), "Two variants"),
        (Design(("a", "domain"), "a"), "cannot be named"),
        (Design(("a", "b"), "c"), "baseline"),
        (Design(("a", "b"), "a", {"f": {"a": "x"}}), "every variant a level"),
        (Design(ORDERS.variants, "SVO", {"first": FACTORS["first"]}), "not crossed"),
    ],
)
def test_an_impossible_design_is_refused(design, cause):
    with pytest.raises(Refusal, match=cause):
        design.check()


def test_words_are_aligned_across_all_variants_and_within_their_regions(orders):
    item = stored(orders, "2")
    assert linked(item, "SVO", "nonna").keys() == set(ORDERS.variants)
    assert linked(item, "OSV", "adesso").keys() == {"OSV", CLITIC}
    assert linked(item, CLITIC, "la legge").keys() == {CLITIC}
    by_word = {}
    for target in orders.targets.filter(sentence__item__code="2"):
        by_word.setdefault(target.alignment, set()).add((target.word.lower(), target.region))
    expected = [("nonna", "S"), ("legge", "V"), ("lettera", "O"), ("oggi", "T"), ("adesso", "T")]
    assert sorted(map(list, by_word.values())) == sorted([each] for each in expected)


def test_regions_decide_between_repeated_words():
    texts = {"a": "S:cane|V:vede|O:cane", "b": "O:cane|V:vede|S:cane"}
    draft = Draft("1", "", {name: designed.sentence(parts) for name, parts in texts.items()})
    alignment.link(draft, "a")
    assert linked(draft, "a", "cane") == {"a": 0, "b": 10}


def test_a_word_is_masked_corrected_and_linked_in_all_its_variants(orders):
    correct(orders, "cane", order="VOS", masked=False, lemma="mastino")
    assert [words(orders, name).count("cane") for name in ORDERS.variants] == [0] * 4
    assert sum(word.lemma == "mastino" for _, word in stored(orders).words()) == 4
    adesso = linked(stored(orders, "2"), "OSV", "adesso")
    correct(orders, "oggi", "2", "SVO", links={"OSV": adesso["OSV"]})
    assert linked(stored(orders, "2"), "VOS", "oggi").keys() == set(ORDERS.variants)
    with pytest.raises(Refusal, match="exactly one other"):
        correct(orders, "oggi", "2", "SVO", twin=0)


def test_hand_work_that_is_taken_back_leaves_nothing(pairs):
    before = stored(pairs)
    correct(pairs, "nero", masked=False, lemma="scuro")
    edit(pairs, canonical="Il gatto nero dorme ora.")
    correct(pairs, "nero", masked=True, lemma="nero")
    edit(pairs, canonical=before.texts()["canonical"])
    assert stored(pairs) == before


def test_a_set_masks_regions_or_every_word_or_only_marked_ones(orders, annotator):
    run(orders, ["casa"])
    grading.grade(annotator)
    judged = counted_judgements()
    with pytest.raises(Unconfirmed, match="judgements"):
        choose(orders, categories=list(CATEGORIES), masked_regions=["V"])
    choose(orders, categories=list(CATEGORIES), masked_regions=["V"], confirmed=True)
    assert words(orders, CLITIC) == ["lo", "morde", "la", "legge"]
    choose(orders, masked_regions=[])
    assert words(orders, "SVO")[:5] == ["Il", "cane", "morde", "il", "postino"]
    assert counted_judgements() == judged
    correct(orders, "Il", order="SVO", masked=True)
    choose(orders, categories=[], confirmed=True)
    assert words(orders, "SVO") == ["Il"]
    with pytest.raises(Refusal, match="no region “Z”"):
        choose(orders, masked_regions=["Z"])


def test_every_word_can_be_masked_after_marks_named_the_only_targets(study):
    data = as_csv([["text"], ["Il [gatto] dorme."]])
    marked = imported(preview(study, data, brackets="only"))
    choose(marked, categories=list(CATEGORIES))
    correct(marked, "dorme", order="sentence", masked=False)
    assert words(marked, "sentence") == ["Il", "gatto"]
    assert preview(study, data).report.changes == {"unchanged": 1}
    copy = imported(preview(people.study(), export_of(marked, "csv")))
    assert words(copy, "sentence") == ["Il", "gatto"]
    choose(marked, categories=["NOUN", "VERB"])
    assert words(marked, "sentence") == ["gatto"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Il cane azzanna il postino.", "S:Il cane|V:azzanna|O:il postino."),
        ("Il grosso cane morde il postino!", "S:Il grosso cane|V:morde|O:il postino!"),
        ("Il cane ora morde", "S:Il cane|V:morde"),
        ("Morde il postino. Il cane", "V:Morde|O:il postino.|S:Il cane"),
    ],
)
def test_regions_follow_their_words_through_an_edit(text, expected):
    before = designed.sentence(designed.ITEMS[0]["SVO"])
    regions = Rewording(before, factories.sentence(text)).regions()
    assert "|".join(f"{name}:{text[start:end]}" for name, start, end in regions) == expected


def values(sentence_set, variant="SVO"):
    sentence = pair_of(sentence_set).sentences.get(variant=variant, retired_at=None)
    own = [each for each in measures.read([sentence_set]) if each.sentence_id == sentence.pk]
    return {(m.name, sentence.text[m.start : m.end], m.region): m.value for m in own}


def test_measures_outlast_edits_of_other_words(orders):
    before = values(orders)
    assert len(before) == 5 + 3 + 1
    assert before["rt", "postino.", "O"] == 800
    assert before["n400", "Il cane", "S"] == -7
    assert before["rating", "Il cane morde il postino.", ""] == 25.5
    others = values(orders, "VOS")
    edit(orders, SVO="Il vecchio lupo morde il postino.")
    assert values(orders) == {
        ("rt", "Il", "S"): 200,
        ("rt", "morde", "V"): 500,
        ("rt", "il", "O"): 200,
        ("rt", "postino.", "O"): 800,
        ("n400", "morde", "V"): -5,
        ("n400", "il postino.", "O"): -11,
        ("rating", "Il vecchio lupo morde il postino.", ""): 25.5,
    }
    edit(orders, SVO="Il cane morde il postino.")
    assert (values(orders), values(orders, "VOS")) == (before, others)


def test_only_a_word_at_a_region_s_edge_can_be_moved(orders):
    correct(orders, "lo", order=CLITIC, region="O")
    regions = stored(orders).sentences[CLITIC].regions
    assert regions[:2] == [Region("O", 0, 14), Region("V", 15, 20)]
    with pytest.raises(Refusal, match="unbroken"):
        correct(orders, "cane", order=CLITIC, region="O")


@pytest.mark.parametrize("kind", writing.FORMATS)
def test_an_export_has_the_whole_design_and_imports_again_unchanged(study, orders, kind):
    design = Design(ORDERS.variants[::-1], "OSV", FACTORS)
    configuring.change_design(orders, design)
    choose(orders, categories=["NOUN"], masked_regions=["O", "S"])
    correct(orders, "morde", order="SVO", masked=True, lemma="mordere", links={"VOS": None})
    data = export_of(orders, kind)
    assert preview(study, data, f"a.{kind}").report.changes == {"unchanged": 3}
    copy = imported(preview(people.study(), data, f"a.{kind}"))
    assert (copy.design, copy.masking) == (design, orders.masking)
    assert designed.drafts(copy) == designed.drafts(orders)
    assert export_of(copy, "csv") == export_of(orders, "csv")


@pytest.mark.parametrize("respell", [str.upper, lambda name: name.replace("_", " ").title()])
def test_an_export_with_respelt_headers_keeps_its_design_and_curation(orders, respell):
    correct(orders, "morde", order="SVO", masked=True, lemma="mordere", links={"VOS": None})
    header, *rows = csv.reader(io.StringIO(export_of(orders, "csv").decode("utf-8-sig")))
    header = [name if name.startswith("rating") else respell(name) for name in header]
    copy = imported(preview(people.study(), as_csv([header, *rows])))
    assert export_of(copy, "csv") == export_of(orders, "csv")


def test_only_an_export_has_its_headers_respelt():
    own = exported.OWN_COLUMNS
    assert export_headers.as_exported([name.upper() for name in own], []) == own
    assert export_headers.as_exported([*own, "ID"], []) == [*own, "ID"]
    counted = ["Canonical", "Canonical words"]
    assert export_headers.as_exported(counted, []) == counted


@pytest.mark.parametrize("column", ["SVO_regions", "SVO_words", "set_design"])
@pytest.mark.parametrize("damage", ["", "[[[1,2,3]],[],{}]", '{"variants":3}', "zlib:AA=="])
def test_a_damaged_cell_of_an_export_is_named(study, column, damage):
    header, first, *_ = csv.reader(io.StringIO(designed.file().decode()))
    first[header.index(column)] = first[header.index(column)][:9] + damage
    [problem] = preview(study, as_csv([header, first])).report.problems
    assert f"“{column}”" in problem


def test_renaming_a_variant_loses_nothing_and_old_files_still_fit(study, orders, annotator):
    made = run(orders, ["casa"])
    made.context = "set"
    made.context_digest = running_text.digest(made)
    made.save()
    grading.grade(annotator)
    before = counted_judgements(), measures.read([orders])
    names = {"SVO": "neutral", "OSV": "fronted"}
    configuring.change_design(orders, ORDERS.renamed(names), names)
    made.refresh_from_db()
    assert not made.is_outdated
    assert (counted_judgements(), measures.read([orders])) == before
    assert preview(study, designed.file()).report.changes == {"unchanged": 3}
    with pytest.raises(Refusal, match="must keep it"):
        configuring.change_design(orders, Design(("neutral",), "neutral"))
    # The third item has no neutral sentence, so the baseline decides what is read in its place.
    with pytest.raises(Unconfirmed, match="running text"):
        configuring.change_design(orders, Design(orders.design.variants, "VOS"))


def test_a_set_filed_as_canonical_takes_its_file_again_before_and_after_renaming(
    study, admin, annotator, client_of
):
    texts = ["Il gatto nero dorme.", "Il governo approva la riforma."]
    old = factories.ready_set(study, [("general", None, text) for text in texts])
    old_export = export_of(old, "csv")
    run(old, ["casa"])
    grading.grade(annotator)
    judged = counted_judgements()
    same = as_csv([["id", "text"], *enumerate(texts, 1)])
    assert preview(study, same).report.changes == {"unchanged": 2}
    imported(preview(study, same + b"3,Piove piano.\r\n"))
    assert (old.design, old.variants_in_use()) == (PAPER, ["canonical"])

    here = f"/studies/{study.pk}/sets/{old.pk}/settings/"
    assert "File them under no variant" in client_of(admin).get(here).text
    client_of(admin).post(here, {"action": "name_no_variant"}, format="multipart")
    old.refresh_from_db()
    assert (old.design, len(words(old, "sentence")), counted_judgements()) == (SINGLE, 8, judged)
    for data in (same, old_export):
        assert preview(study, data).report.changes == {"unchanged": 2}


def test_a_file_adds_a_variant_or_must_name_one(study, orders):
    lone = preview(study, as_csv([["id", "text"], ["9", "Piove."]]), sentence_set=orders)
    assert "which variant" in lone.report.problems[0]
    rows = [["id", "variant", "text"], ["1", "svo", "Il cane morde il postino."]]
    rows.append(["1", "cleft", "È il cane che morde il postino."])
    upload = preview(study, as_csv(rows), sentence_set=orders)
    assert "gain these variants: cleft" in upload.report.warnings[0]
    orders = imported(upload)
    assert orders.design == Design((*ORDERS.variants, "cleft"), "SVO")
    assert linked(stored(orders), "cleft", "cane").keys() == set(orders.design.variants)
    assert len(values(orders)) == 9


def test_the_preview_warns_of_a_contrast_that_would_not_be_masked(db):
    study = people.study(language="en")

    def warnings(first, second, **settings):
        data = as_csv([["id", "variant", "text"], ["7", "match", first], ["7", "other", second]])
        return " ".join(preview(study, data, **settings).report.warnings)

    assert "“himself” and “herself” in 7" in warnings("Al hurt himself.", "Al hurt herself.")
    assert not warnings("Al hurt [himself].", "Al hurt [herself].", brackets="only")
    assert not warnings("The dog barks.", "The dog bark.")
    assert "“barks” and “bark”" in warnings("The [dog] barks.", "The [dog] bark.", brackets="only")


def test_a_run_reads_and_lists_each_variant_in_the_design_s_order(orders):
    made = run(orders, ["casa"])
    header, rows = export.table(made)
    cells = [(row[0], row[2], row[header.index("region")]) for row in rows]
    assert list(dict.fromkeys(row[1] for row in cells if row[0] == "1")) == list(ORDERS.variants)
    assert cells[0] == ("1", "SVO", "S")
    made.context = "set"
    made.context_digest = running_text.digest(made)
    target = made.targets().get(word="nonna", sentence__variant=CLITIC)
    [gap] = running_text.gaps(made, [target], SimpleNamespace(kind="masked", limit=500))
    assert gap.text == (
        "Il postino, lo morde il cane. La lettera, la legge la nonna adesso. "
        "Il latte il gatto beve."
    )
    assert gap.text[gap.start : gap.end] == "nonna"


def test_a_design_over_the_api(study, orders, admin, client_of):
    client, root = client_of(admin), f"/api/studies/{study.pk}/"

    def send(method, path, body, status=200):
        response = getattr(client, method)(root + path, body, content_type="application/json")
        assert response.status_code == status, response.content
        return response.json()

    here = f"sets/{orders.pk}/"
    shown = send("patch", here, {"design": {"factors": FACTORS}})
    assert (shown["pair_count"], shown["regions"]) == (3, ["S", "V", "O", "T"])
    shown = send("patch", here, {"renamed": {"VOS": "verb first"}, "design": {"baseline": "OSV"}})
    assert shown["design"]["factors"]["end"]["verb first"] == "y"
    send("patch", here, {"name": "Lost", "design": {"baseline": "VOS"}}, status=400)

    def codes(query):
        return [
            item["code"] for item in client.get(f"{root}{here}pairs/?{query}").json()["results"]
        ]

    assert (codes("variant=SVO"), codes("region=T")) == (["1", "2"], ["2"])
    item = f"pairs/{pair_of(orders).pk}/"
    change = {"variant": "SVO", "start": 3, "word": "cane", "links": {"OSV": None}}
    first = send("post", f"{item}words/", change)["variants"][0]
    assert first["words"][1]["links"] == {CLITIC: 24, "verb first": 20}
    assert first["regions"][1] == {"name": "V", "start": 8, "end": 13}
    upload = send("post", f"{item}edits/", {"texts": {"verb first": ""}}, status=201)
    assert upload["preview"]["differences"] == {"text": 1}
    send("post", f"{item}edits/", {"texts": {"VOS": "Piove."}}, status=400)


def test_an_admin_works_on_a_four_order_set_in_the_browser(study, orders, admin, page_of):
    page, here = page_of(admin), f"/studies/{study.pk}/sets/{orders.pk}/"
    page.goto(f"{here}settings/")
    page.get_by_label("Name of variant 4").fill("verb first")
    page.get_by_label("Place of variant 4").fill("1")
    page.get_by_label("Variant 2 is the baseline").check()
    page.get_by_role("button", name="Save the variants").click()
    page.get_by_label("Variant", exact=True).select_option(CLITIC)
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**variant=clitic*")
    assert page.locator("article .sentence").count() == 2
    orders.refresh_from_db()
    assert orders.design == Design(("verb first", "SVO", "OSV", CLITIC), "OSV")

    page.get_by_label("Item 1").click()
    page.locator(f"[data-variant='{CLITIC}']").get_by_role("button", name="il", exact=True).click()
    page.wait_for_url("**#word-*")
    assert page.locator(".linked path.shown").count() == 4 * 3
    assert page.locator(".region").count() == 3 * 4
    page.get_by_label("Correct lo", exact=True).click()
    page.get_by_label("In SVO").select_option("4. il")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**#row-*")
    assert "SVO" in linked(stored(orders), CLITIC, "lo")
    page.get_by_role("textbox", name=CLITIC).fill("Il postino, lo morde un cane.")
    page.get_by_role("button", name="Preview the edit").click()
    assert page.locator("ins").all_inner_texts() == ["un"]

    page.goto(f"{here}settings/")
    page.get_by_label("The words of some regions").check()
    page.get_by_label("V", exact=True).check()
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url(f"**{here}")
    orders.refresh_from_db()
    assert (orders.masked_regions, len(orders.categories)) == (["V"], len(CATEGORIES))


def test_a_settings_page_left_open_cannot_rename_the_wrong_variant(study, orders, admin, client_of):
    here = f"/studies/{study.pk}/sets/{orders.pk}/settings/"
    form = client_of(admin).get(here).context["design_form"]
    sent = {field.name: field.value() for field in form} | {"name_0": "mine", "action": "design"}
    configuring.change_design(orders, Design(ORDERS.variants[::-1], "SVO"))
    assert "Someone else has changed" in client_of(admin).post(here, sent, format="multipart").text
    assert len(browsing.search(orders, variant="SVO")) == 2
    curation.remove_item(pair_of(orders, "2"))
    orders.refresh_from_db()
    assert orders.regions == ["S", "V", "O"]
