"""Every link, anchor and picture in the README, the changelog and the manual leads somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]

CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)")


def prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = HEADING.findall(prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    address = urlsplit(link)
    if address.scheme:
        return True
    linked = page.parent / unquote(address.path) if address.path else page
    if not linked.exists():
        return False
    return not address.fragment or unquote(address.fragment) in anchors(linked)


def broken_links(page):
    return [link for link in LINK.findall(prose(page)) if not resolves(link, page)]


def test_no_page_has_a_broken_link():
    broken = [f"{page.relative_to(ROOT)}: {link}" for page in PAGES for link in broken_links(page)]
    assert broken == []


def test_a_missing_page_heading_or_picture_is_found(tmp_path):
    (tmp_path / "other.md").write_text("## The paper's `cosine`\n```sh\n# a comment\n```\n")
    page = tmp_path / "page.md"
    page.write_text(
        "# Top\n"
        "[a](#top) [b](other.md#the-papers-cosine) [c](https://example.org/#part)\n"
        "[d](#bottom) [e](other.md#a-comment) [f](gone.md) ![g](gone.png)\n"
    )
    assert broken_links(page) == ["#bottom", "other.md#a-comment", "gone.md", "gone.png"]
