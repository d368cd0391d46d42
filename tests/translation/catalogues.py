"""Brings the catalogues in locale/ up to date with the marked messages, and compiles them.

    python -m tests.translation.catalogues [NEW_LANGUAGE]

Babel does the work of `makemessages` and `compilemessages`, so no gettext program is needed.
"""

import io
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
LOCALE = ROOT / "locale"
# Django's names for the messages of Python and templates, and for those of scripts.
DOMAINS = ("django", "djangojs")
# Which arguments of each function are messages, and which is a context.
KEYWORDS = extract.DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


# So that a message inside a script's template string is found too.
OPTIONS = {"parse_template_string": True}


def languages() -> list[str]:
    return sorted(folder.name for folder in LOCALE.iterdir() if folder.is_dir())


def path_of(language: str, domain: str) -> Path:
    return LOCALE / language / "LC_MESSAGES" / f"{domain}.po"


def read(language: str, domain: str) -> Catalog:
    path = path_of(language, domain)
    if not path.exists():
        heading = "# Say here who wrote this translation."
        return Catalog(language, header_comment=heading, project="Lacuna", fuzzy=False)
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    mofile.write_mo(file, catalogue)
    return file.getvalue()


def marked(domain: str) -> Catalog:
    """Every message that the code marks, with the files that it is in."""
    found = Catalog()
    for path, syntax, source in _sources(domain):
        # Most files mark nothing, and parsing them is slow.
        if "gettext" not in source:
            continue
        messages = extract.extract(syntax, io.BytesIO(source.encode()), KEYWORDS, options=OPTIONS)
        for _line, message, _comments, context in messages:
            found.add(message, locations=[(str(path.relative_to(ROOT)), None)], context=context)
    return found


def _sources(domain: str) -> Iterator[tuple[Path, str, str]]:
    if domain == "djangojs":
        for path in sorted((ROOT / "static").rglob("*.js")):
            yield path, "javascript", path.read_text()
        return
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for package in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        for path in sorted((ROOT / package).rglob("*.py")):
            yield path, "python", path.read_text()
    for path in sorted((ROOT / "templates").rglob("*.html")):
        # Django turns a template into calls of gettext, indented in a way that Python refuses.
        lines = templatize(path.read_text()).splitlines()
        yield path, "python", "\n".join(line.strip() for line in lines)


def update(language: str, domain: str) -> None:
    catalogue = read(language, domain)
    catalogue.update(marked(domain), no_fuzzy_matching=True, update_creation_date=False)
    path = path_of(language, domain)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(read(language, domain)))
    for message in untranslated(catalogue):
        print(f"{path.relative_to(ROOT)} lacks: {message}")


def untranslated(catalogue: Catalog) -> list[str]:
    return [
        forms(message.id)[0]
        for message in catalogue
        if message.id and (message.fuzzy or not all(forms(message.string)))
    ]


def forms(text: str | tuple[str, ...] | None) -> list[str]:
    """A message or a translation has one form, or one for each grammatical number."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


if __name__ == "__main__":
    for each_language in {*languages(), *sys.argv[1:]}:
        for each_domain in DOMAINS:
            update(each_language, each_domain)
