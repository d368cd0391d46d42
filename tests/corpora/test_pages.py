from playwright.sync_api import expect

from corpora import configuring, curation
from corpora.imports import uploads
from studies import jobs
from tests.accessibility import violations
from tests.corpora.factories import imported, ready_set, words


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_an_admin_pastes_maps_imports_and_filters(page_of, admin, study, tmp_path):
    too_large = tmp_path / "large.csv"
    too_large.write_bytes(bytes(50_000_001))
    page = page_of(admin)
    page.goto(f"/studies/{study.pk}/sets/")
    faults = violations(page)
    chooser = page.get_by_label("File")
    chooser.set_input_files(too_large)
    assert "limit of 50 MB" in chooser.evaluate("input => input.validationMessage")
    chooser.set_input_files([])
    page.get_by_label("Or paste them").fill("A\tB\nDorme il [gatto].\tIl gatto dorme.\n<b>Sì</b>\t")
    press(page, "Preview")
    expect(page.get_by_role("alert")).to_contain_text("not clear which column")
    page.get_by_label("Non-canonical sentence").select_option("A")
    page.get_by_label("Canonical sentence", exact=True).select_option("B")
    press(page, "Use these columns")
    expect(page.locator("tbody")).to_contain_text("<b>Sì</b>")
    page.get_by_label("[Square brackets]").select_option("only")
    press(page, "Import")
    expect(page.get_by_role("status")).to_contain_text("The settings changed")
    expect(page.locator("mark")).to_have_text(["gatto"])
    faults += violations(page)
    page.get_by_label("Name of the new set").fill("Cats")
    press(page, "Import")
    expect(page.get_by_role("heading", name="Cats")).to_be_visible()
    jobs.drain()
    expect(page.locator("mark")).to_have_text(["gatto°", "gatto°"])
    page.get_by_label("Search").fill("<b>sì")
    press(page, "Filter")
    expect(page.locator(".sentence")).to_have_text(["<b>Sì</b>"])
    assert faults + violations(page) == []


def test_an_admin_curates_a_graded_pair(page_of, admin, graded):
    page = page_of(admin)
    page.goto(f"/studies/{graded.study_id}/pairs/{graded.items.get(code='1').pk}/")
    expect(page.locator("path.shown")).to_have_count(3)
    press(page, "il")
    expect(page.locator("path.shown")).to_have_count(4)
    expect(page.locator("#word-non_canonical-6")).to_be_focused()
    page.locator("#word-canonical-3").click()
    expect(page.locator(".notice")).to_contain_text("2 judgements")
    press(page, "Make the change")
    expect(page.locator("path.shown")).to_have_count(3)
    page.get_by_label("Correct Il", exact=True).click()
    page.get_by_label("Morphology").fill("masculine")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Gender=Fem")
    assert violations(page) == []
    page.get_by_label("Morphology").fill("Gender=Masc")
    page.get_by_label("Twin").select_option("None")
    press(page, "Save")
    expect(page.locator("path.shown")).to_have_count(2)
    page.get_by_label("Canonical", exact=True).fill("Il cane nero dorme.")
    press(page, "Preview the edit")
    expect(page.locator("ins")).to_have_text("cane")
    expect(page.locator(".notice.warning")).to_contain_text(["2 judgements", "lacks 1 word that"])
    press(page, "Make the edit")
    expect(page.locator("progress")).to_be_visible()
    jobs.drain([jobs.Queue.GENERAL])
    assert words(graded)[:4] == ["Il", "cane", "nero", "dorme"]


def test_hard_input_8_a_target_after_an_emoji(page_of, researcher, study):
    emoji = ready_set(study, [("poetry", None, "🙂 Il gatto è qui.")])
    page = page_of(researcher)
    page.goto(f"/studies/{study.pk}/sets/{emoji.pk}/")
    assert page.locator("mark").evaluate("mark => mark.firstChild.data") == "gatto"
    page.get_by_label("Pair 1").click()
    expect(page.locator("[aria-pressed=true]")).to_have_text("gatto°")
    expect(page.locator("[aria-pressed=true]")).to_be_disabled()


def test_an_admin_uploads_a_list_and_chooses_categories(page_of, admin, pairs):
    page = page_of(admin)
    page.goto(f"/studies/{pairs.study_id}/bands/")
    file = {"name": "ours.csv", "mimeType": "text/csv", "buffer": b"forma;freq\nla;5"}
    page.get_by_label("Files").set_input_files(file)
    page.get_by_label("Tokens in its corpus").fill("1910000000")
    page.get_by_label("Complete").check()
    press(page, "Upload the list")
    expect(page.locator("progress")).to_be_visible()
    jobs.drain()
    expect(page.locator(".lead")).to_contain_text("“ours.csv”")
    faults = violations(page)
    page.goto(f"/studies/{pairs.study_id}/sets/{pairs.pk}/settings/")
    faults += violations(page)
    page.get_by_label("Noun", exact=True).uncheck()
    page.get_by_label("Determiner").check()
    press(page, "Save")
    expect(page.locator("progress")).to_be_visible()
    jobs.drain()
    expect(page.locator(".sentence").last.locator("mark")).to_have_text(["Il***", "la**"])
    assert faults == []


def test_the_preview_mends_a_file_with_its_offers_and_settings(page_of, admin, study):
    page = page_of(admin)
    page.goto(f"/studies/{study.pk}/sets/")
    data = "Esempi\n(12a) *La citta' è già là\n".encode("cp850")
    page.get_by_label("File").set_input_files(
        {"name": "esempi.txt", "mimeType": "text/plain", "buffer": data}
    )
    press(page, "Preview")
    expect(page.locator(".lead")).to_contain_text("in MS-DOS: 2 items")
    assert violations(page) == []
    page.get_by_label("Row of the header").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".sentence").last).to_have_text("(12a) *La citta' è già là")
    expect(page.locator(".lead")).to_contain_text("1 item.")
    press(page, "Use real accents")
    press(page, "Move example numbers and stars out of the text")
    expect(page.locator(".sentence").last).to_have_text("La città è già là")
    expect(page.get_by_role("rowheader")).to_have_text("12a")
    expect(page.locator("dt:text('Other columns, kept') + dd")).to_have_text("acceptability")
    page.get_by_label("Encoding").select_option("cp1252")
    press(page, "Read the file again")
    expect(page.locator(".lead")).to_contain_text("in Windows-1252")


def test_a_stale_tab_cannot_undo_newer_work(page_of, admin, pairs):
    pair = pairs.items.get(code="1")
    page = page_of(admin)
    page.goto(f"/studies/{pairs.study_id}/pairs/{pair.pk}/")
    imported(uploads.start_edit(pair, canonical="Il cane dorme.", domain="theirs"))
    page.get_by_label("Canonical", exact=True).fill("Il topo dorme.")
    press(page, "Preview the edit")
    expect(page.get_by_role("alert").first).to_contain_text("Il cane dorme.")
    press(page, "Preview the edit")
    configuring.change_set(pairs, name="Theirs")
    press(page, "Make the edit")
    expect(page.get_by_role("status")).to_contain_text("The set changed")
    press(page, "Make the edit")
    expect(page.locator("progress")).to_be_visible()
    # The page reloads itself when the import ends, which would interrupt the next `goto`.
    with page.expect_navigation():
        jobs.drain([jobs.Queue.GENERAL])
    assert (words(pairs)[0], pairs.items.get(code="1").domain) == ("topo", "theirs")

    page.goto(f"/studies/{pairs.study_id}/pairs/{pair.pk}/?word=canonical-3-topo")
    curation.change_word(pair, "canonical", 3, "topo", lemma="ratto")
    page.get_by_label("Category").select_option("PROPN")
    press(page, "Save")
    expect(page.get_by_role("row", name="topo")).to_contain_text("rattoproper noun")

    page.goto(f"/studies/{pairs.study_id}/sets/{pairs.pk}/settings/")
    configuring.change_set(pairs, name="Newer", categories=["NOUN"])
    page.get_by_label("Credit").fill("Mine")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Newer")).to_be_visible()
    pairs.refresh_from_db()
    assert (pairs.credit, pairs.categories) == ("Mine", ["NOUN"])
