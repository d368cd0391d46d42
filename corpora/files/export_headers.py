"""Recognises an export whose headers a spreadsheet has recased or respaced."""

import re
from collections.abc import Sequence
from contextlib import suppress

from corpora.designs import PAPER, Design
from corpora.files import exported, restoring
from corpora.files.tables import Row
from studies.errors import Refusal

# Only inside a name, since the variants `-wh` and `wh` are two.
SEPARATORS = re.compile(r"(?<=\w)[\s_-]+(?=\w)")


def as_exported(columns: list[str], rows: Sequence[Row]) -> list[str]:
    """`CANONICAL WORDS` is `canonical_words` again. Any other file keeps its headers."""
    keys = [_key(column) for column in columns]
    if not all(_key(setting) in keys for setting in exported.BRIEF_SETTINGS):
        return columns
    design = _design(keys, rows)
    own = [*exported.own_columns(design, is_brief=False), *exported.desk_columns(design)]
    # A header that is still there needs no stand-in, and one like it is an extra column.
    lacking = {_key(name): name for name in own if name not in columns}
    return [
        lacking[key] if key in lacking and keys.count(key) == 1 else column
        for column, key in zip(columns, keys, strict=True)
    ]


def _key(header: str) -> str:
    return SEPARATORS.sub("", header.casefold())


def _design(keys: list[str], rows: Sequence[Row]) -> Design:
    """Its cell has the variants' own spelling. A brief export has no such cell."""
    if _key("set_design") not in keys:
        return PAPER
    index = keys.index(_key("set_design"))
    cell = next((cells[index] for _, cells in rows if cells[index]), "")
    with suppress(Refusal):
        design, _ = restoring.read_design(cell)
        return design
    # Reading the rows will name the damage.
    return PAPER
