"""The keystrokes that grade the starter study to the same labels, here and in an older checkout."""

import csv
import json
import tempfile
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks import keystrokes_site
from benchmarks.installation import Installation
from workflows import starter

LABELS = Path(__file__).with_name("starter_labels.csv")
PLANS: dict[str, dict[str, str]] = {
    "default plan": {},
    "suggestions always shown": {"suggestions": "always"},
    "suggestions never shown": {"suggestions": "never"},
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("before", type=Path, help="A checkout of the release to compare with.")
    # With none, neither checkout would suggest a related word.
    parser.add_argument(
        "--wordnet", nargs="+", type=Path, required=True, help="Italian and English WN-LMF files."
    )


def measure(options: Namespace) -> dict[str, Any]:
    """The older checkout makes the study, and this one upgrades it, so candidates are the same."""
    with tempfile.TemporaryDirectory() as home:
        older = Installation(Path(home), PYTHONPATH=str(options.before.resolve()))
        older.command("migrate").check_returncode()
        lexicons = [str(path.resolve()) for path in options.wordnet]
        call(older, "build", lexicons)
        before = counts(older)
        present = Installation(Path(home))
        present.command("migrate").check_returncode()
        call(present, "suggest_afresh")
        return {"before": before, "now": counts(present)}


def counts(site: Installation) -> dict[str, dict[str, int]]:
    found = {}
    for name, plan in PLANS.items():
        cards = call(site, "grade", labels(), plan)
        rows = [row for card in cards for row in card]
        found[name] = {
            "targets": len(cards),
            "judgements": len(rows),
            "carried": sum(row.get("carried") is not None for row in rows),
            "steps to type": sum(proposed(row) != row["label"] for row in rows),
            "keystrokes": sum(map(keystrokes, cards)),
        }
    return found


def keystrokes(card: list[dict[str, Any]]) -> int:
    """The fewest digits and arrows that give a card its labels, and Enter."""
    to_type = [place for place, row in enumerate(card) if proposed(row) != row["label"]]
    if not to_type:
        return 1
    cursor = next((place for place, row in enumerate(card) if proposed(row) is None), 0)
    top = min(cursor, to_type[0])
    # On the way down each row takes one key, a digit or an arrow.
    keys_up, keys_down = cursor - top, to_type[-1] - top + 1
    return keys_up + keys_down + 1


def proposed(row: dict[str, Any]) -> int | None:
    step: int | None = row["suggested"] if row.get("carried") is None else row["carried"]
    return step


def labels() -> dict[str, dict[str, dict[str, int]]]:
    """By sentence, target word and candidate. An item's variants share their labels."""
    by_item: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for row in _table(LABELS):
        by_item[row["item"]][row["word"]][row["candidate"]] = int(row["step"])
    return {
        pair[variant]: by_item[pair["id"]]
        for pair in _table(starter.PAIRS)
        for variant in ("non_canonical", "canonical")
    }


def call(site: Installation, function: str, *arguments: Any) -> Any:
    """By the file's path, since the older checkout does not have it to import."""
    code = (
        "import json, runpy\n"
        f"module = runpy.run_path({keystrokes_site.__file__!r})\n"
        "module['keep_wordnets_apart']()\n"
        f"print(json.dumps(module[{function!r}](*json.loads({json.dumps(arguments)!r}))))"
    )
    finished = site.command("shell", "--no-imports", "--command", code)
    if finished.returncode:
        raise RuntimeError(finished.stderr)
    return json.loads(finished.stdout.splitlines()[-1])


def _table(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))
