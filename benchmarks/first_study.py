"""The steps of docs/first-study.md in Chromium, for its test and for the manual's pictures."""

import re
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

from benchmarks.bench_keystrokes import labels

DOCS = Path(__file__).parents[1] / "docs"
PAGE = DOCS / "first-study.md"
SPREADSHEET = DOCS / "examples" / "word-order.csv"
PASSWORD = "una parola molto lunga"
PATIENT_MILLISECONDS = 300_000

# Gives the step for a sentence, its target word and a candidate.
Judge = Callable[[str, str, str], int]


def documented(name: str) -> str:
    """The page sets in bold whatever a reader must find on the screen, so the two cannot part."""
    in_bold = re.findall(r"\*\*(.+?)\*\*", PAGE.read_text(encoding="utf-8"))
    if not any(name in words.split(" › ") for words in in_bold):
        raise LookupError(f"{PAGE.name} does not name “{name}”.")
    return name


def press(within: Page | Locator, name: str) -> None:
    """Some buttons are links, which a reader cannot tell."""
    button = within.get_by_role("button", name=documented(name), exact=True)
    link = within.get_by_role("link", name=name, exact=True)
    button.or_(link).first.click(timeout=PATIENT_MILLISECONDS)


def field(within: Page | Locator, label: str) -> Locator:
    return within.get_by_label(documented(label), exact=True)


def open_section(page: Page, name: str) -> None:
    press(page.get_by_role("navigation", name="Study"), name)


def wait_for_workers(page: Page) -> None:
    expect(page.locator("[data-work]")).to_have_count(0, timeout=PATIENT_MILLISECONDS)


def create_account(page: Page, link: str, username: str) -> Page:
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create the account")
    return page


def create_study(owner: Page) -> None:
    field(owner, "Name").fill("Word order")
    owner.get_by_role("combobox", name=documented("Language")).first.select_option("it")
    press(owner, "Create the study")


def preview_spreadsheet(owner: Page) -> None:
    press(owner, "Upload sentences")
    field(owner, "File").set_input_files(SPREADSHEET)
    press(owner, "Preview")
    owner.get_by_role("button", name="Import").wait_for(timeout=PATIENT_MILLISECONDS)


def open_pair(owner: Page, code: str) -> None:
    """From the set's page, which lists its pairs once they are imported."""
    owner.get_by_role("link", name=f"Pair {documented(code)}").click(timeout=PATIENT_MILLISECONDS)
    owner.get_by_role("heading", name=f"Pair {code}").wait_for()


def unmask(owner: Page, word: str) -> None:
    buttons = owner.get_by_role("button", name=re.compile(f"^{documented(word)}"))
    buttons.first.click()
    expect(buttons.last).to_have_attribute("aria-pressed", "false")


def run_model(owner: Page) -> None:
    open_section(owner, "Predictions")
    field(owner, "Model").select_option(label=documented("XLM-R"))
    press(owner, "Start the run")
    owner.get_by_role("heading", name="XLM-R", level=1).wait_for()
    wait_for_workers(owner)


def invite(owner: Page, role: str) -> str:
    """Gives the link to pass on."""
    open_section(owner, "Settings")
    press(owner, "People")
    form = owner.locator("form", has_text="For whom")
    for name in ("Annotator", "Researcher"):
        form.get_by_label(documented(name)).set_checked(name == role)
    press(form, "Make an invitation link")
    return owner.locator("#secret").input_value()


def model_labels() -> Judge:
    steps = labels()
    return lambda sentence, word, candidate: steps[sentence][word.lower()][candidate.lower()]


def has_target(annotator: Page) -> bool:
    return annotator.locator("#card:visible, #finished:visible").get_attribute("id") == "card"


def read_target(annotator: Page) -> tuple[str, str, list[str]]:
    """The sentence on the grading screen, its target word and the candidates."""
    parts = annotator.locator("#before, #target, #after").all_text_contents()
    _, word, _ = parts
    candidates = annotator.locator("[data-row] .candidate").all_text_contents()
    return "".join(parts), word, candidates


def grade_target(annotator: Page, judge: Judge) -> None:
    sentence, word, candidates = read_target(annotator)
    # The screen may open on any candidate, and each digit moves down by one.
    for _ in candidates:
        annotator.keyboard.press("ArrowUp")
    digits = [str(judge(sentence, word, candidate)) for candidate in candidates]
    annotator.keyboard.type("".join(digits))
    annotator.keyboard.press("Enter")


def wait_until_saved(annotator: Page) -> None:
    expect(annotator.locator("#unsaved")).to_have_text("All saved", timeout=PATIENT_MILLISECONDS)


def grade_everything(annotator: Page, judge: Judge) -> None:
    while has_target(annotator):
        grade_target(annotator, judge)
    wait_until_saved(annotator)


def open_report(reader: Page) -> None:
    open_section(reader, "Report")
    reader.locator(".told").first.wait_for(timeout=PATIENT_MILLISECONDS)
    wait_for_workers(reader)


def open_report_tab(reader: Page, name: str) -> None:
    press(reader.get_by_role("navigation", name="Sections"), name)
    reader.get_by_role("heading", name=name, level=2).first.wait_for(state="attached")
    wait_for_workers(reader)
