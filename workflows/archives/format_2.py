"""Reads formats 1 and 2, which stored evidence and built-in texts in English."""

from typing import Any

from annotation import upgrading
from cloze.upgrading import BUILT_IN_TEXTS


def without_english(table: str, row: dict[str, Any]) -> dict[str, Any]:
    match table:
        case "annotation.suggestion":
            return row | {"evidence": upgrading.evidence_as_codes(row["evidence"])}
        case "annotation.assignment":
            return row | {"rows": upgrading.rows_with_codes(row["rows"])}
        case "annotation.plan":
            return row | {"guidelines": upgrading.own_guidelines(row["guidelines"])}
        case "cloze.collection":
            return row | {name: "" for name, text in BUILT_IN_TEXTS.items() if row[name] == text}
    return row
