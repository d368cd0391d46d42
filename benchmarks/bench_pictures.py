"""Takes every picture in docs/images again, by doing docs/first-study.md on a scratch site."""

import io
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, cast

from PIL import Image, ImageOps
from playwright.sync_api import Browser, Locator, Page

from benchmarks import first_study as steps
from benchmarks.browser import chromium
from benchmarks.installation import Installation

WIDTH, HEIGHT = 1200, 680
MARGIN = 20
# A page has few colours, and with a palette its file is a third of the size.
COLOURS = 128
SECOND_ANNOTATORS_TARGETS = 10
# Several, since the study's random sample hides the suggestions of some.
WORDS_TO_SHOW_GRADING = {"aprirlo", "contraddizione", "decisione", "feste", "resto"}
SPACES = ("XLM-R", "Multilingual BERT")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--into", type=Path, default=steps.DOCS / "images", help="Another folder.")


def measure(options: Namespace) -> dict[str, Any]:
    """Gives each picture's size in bytes."""
    with (
        tempfile.TemporaryDirectory() as home,
        Installation(Path(home)) as site,
        chromium() as browser,
    ):
        site.serve()
        camera = Camera(browser, options.into)
        owner = steps.create_account(camera.new_page(), site.owner_link, "owner")
        take_preparation(owner, camera)
        take_grading(owner, camera)
        take_report(owner, camera)
        # After the report, since a second annotator changes the first study's numbers.
        take_team(owner, camera)
        take_neighbours(owner, camera)
    return camera.sizes


class Camera:
    def __init__(self, browser: Browser, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.browser, self.folder = browser, folder
        self.sizes: dict[str, int] = {}

    def new_page(self) -> Page:
        page = self.browser.new_context(viewport={"width": WIDTH, "height": HEIGHT}).new_page()
        page.set_default_timeout(steps.PATIENT_MILLISECONDS)
        return page

    def take(self, subject: Page | Locator, name: str) -> None:
        """A whole window, or one part of a page with a margin in the page's colour."""
        if isinstance(subject, Page):
            subject.wait_for_load_state()
        picture = Image.open(io.BytesIO(subject.screenshot())).convert("RGB")
        if isinstance(subject, Locator):
            background = cast(tuple[int, ...], picture.getpixel((0, 0)))
            picture = ImageOps.expand(picture, MARGIN, fill=background)
        file = self.folder / f"{name}.png"
        picture.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1).save(file, optimize=True)
        self.sizes[file.name] = file.stat().st_size


def take_preparation(owner: Page, camera: Camera) -> None:
    steps.create_study(owner)
    camera.take(owner, "overview")
    steps.preview_spreadsheet(owner)
    camera.take(owner, "preview")
    steps.press(owner, "Import")
    steps.open_pair(owner, "12.A")
    camera.take(owner, "pair")
    steps.unmask(owner, "hanno")
    steps.run_model(owner)
    owner.locator(".masked", has_text="freddo").first.hover()
    camera.take(owner, "run")


def take_grading(owner: Page, camera: Camera) -> None:
    link = steps.invite(owner, "Annotator")
    camera.take(owner, "invitation")
    annotator = steps.create_account(camera.new_page(), link, "annotator1")
    steps.press(annotator, "Start grading")
    judge = steps.model_labels()
    while steps.has_target(annotator) and not _shows_the_screen_well(annotator):
        steps.grade_target(annotator, judge)
    camera.take(annotator, "grading")
    steps.grade_everything(annotator, judge)


def _shows_the_screen_well(annotator: Page) -> bool:
    """Some targets hide their suggestions, and some have fragments among their candidates."""
    _, word, candidates = steps.read_target(annotator)
    suggestions = annotator.locator("[data-row]", has_text="proposed")
    return word in WORDS_TO_SHOW_GRADING and len(candidates) == suggestions.count() == 5


def take_report(owner: Page, camera: Camera) -> None:
    steps.open_report(owner)
    camera.take(owner, "report")
    finding = owner.locator(".told", has_text="words that both have")
    camera.take(finding, "finding")
    steps.open_report_tab(owner, "Methods")
    camera.take(owner, "methods")


def take_team(owner: Page, camera: Camera) -> None:
    first_judge = steps.model_labels()

    def second_judge(sentence: str, word: str, candidate: str) -> int:
        """Differs now and then, so that the page has disagreements to show."""
        step = first_judge(sentence, word, candidate)
        return 6 if step == 3 and len(candidate) % 3 == 0 else step

    link = steps.invite(owner, "Annotator")
    annotator = steps.create_account(camera.new_page(), link, "annotator2")
    steps.press(annotator, "Start grading")
    for _ in range(SECOND_ANNOTATORS_TARGETS):
        if steps.has_target(annotator):
            steps.grade_target(annotator, second_judge)
    steps.wait_until_saved(annotator)
    _open(owner, "Grading", "Agreement")
    steps.wait_for_workers(owner)
    _open(owner, "Grading", "Progress")
    camera.take(owner, "team")


def take_neighbours(owner: Page, camera: Camera) -> None:
    for model in SPACES:
        _open(owner, "Similarity", "Add a method", "Language model")
        owner.get_by_label("Model").select_option(label=model)
        owner.get_by_role("button", name="Build").click()
        owner.wait_for_load_state()
        steps.wait_for_workers(owner)
    _open(owner, "Neighbours")
    owner.get_by_label("Word", exact=True).fill("giardino")
    for space in owner.get_by_role("checkbox").all():
        space.check()
    owner.get_by_role("button", name="Find neighbours").click()
    owner.get_by_role("heading", name="Nearest to").wait_for()
    camera.take(owner, "neighbours")


def _open(page: Page, *links: str) -> None:
    """For pages that the first study does not visit."""
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()
