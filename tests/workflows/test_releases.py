"""What each release stored must open, whole, in this one. Never regenerate these fixtures.

Each folder has a study's archive, a backup of the site that held it, and the number of rows and
the scores that the release found there. The judgements in them are generated.
"""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from annotation.models import Card, Plan, Suggestion
from annotation.suggestions import evidence
from benchmarks.installation import Installation
from corpora import browsing, loading, measures
from corpora.designs import PAPER
from studies.models import Study
from tests import servers
from tests.workflows.test_archives import import_file, report_of
from workflows.archives import format_1, tables

RELEASES = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*"))
SUMS = ("id", "variant", "masked", "score", "probability", "cosine")


def summary(study_id=None):
    study_id = study_id or Study.objects.get().pk
    report = report_of(study_id)
    return {
        "texts": texts_summary(study_id),
        "rows": {table.name: table.rows(study_id).count() for table in tables.archived()},
        "sets": [set_summary(each) for each in Study.objects.get(pk=study_id).sets.order_by("pk")],
        **{
            source: [
                [row[name] for name in SUMS]
                for row in csv.DictReader(io.StringIO(report[f"{source}/sentences.csv"]))
            ]
            for source in ("annotators", "suggestions")
        },
    }


def texts_summary(study_id):
    """Each suggestion's and each card's evidence in English, and the guidelines that are stored."""
    suggestions = Suggestion.objects.filter(target__sentence_set__study=study_id).order_by("pk")
    cards = Card.objects.filter(member__study=study_id).order_by("pk")
    return {
        "suggestions": [evidence.in_words(each.evidence) for each in suggestions],
        "cards": [[evidence.in_words(row["evidence"]) for row in card.rows] for card in cards],
        "guidelines": Plan.of(study_id).guidelines,
    }


def english_texts(release):
    """As `texts_summary` must find them, from the rows of a format that stored English."""
    with zipfile.ZipFile(release / "archive.zip") as archive:
        suggestions = archived_rows(archive, "annotation.suggestion").values()
        cards = archived_rows(archive, "annotation.assignment").values()
    return {
        "suggestions": [each["evidence"] for each in suggestions],
        "cards": [[row["evidence"] for row in card["rows"]] for card in cards],
        # Nobody had edited them.
        "guidelines": "",
    }


def set_summary(sentence_set):
    """Its design, its measures, and the variant, start and region of each word's targets."""
    words = {}
    for target in sentence_set.targets.current().order_by("pk"):
        sentence = target.sentence
        place = [sentence.variant, target.start, target.region]
        words.setdefault(f"{sentence.item.code} {target.alignment}", []).append(place)
    values = [list(measure[1:]) for measure in measures.read([sentence_set])]
    links = [draft.links() for draft in loading.load(list(browsing.search(sentence_set)))]
    return {"design": sentence_set.stored_design, "words": words, "links": links, "values": values}


def archived_rows(archive, table):
    columns = json.loads(archive.read("manifest.json"))["tables"][table]["columns"]
    lines = archive.read(f"tables/{table}.jsonl").splitlines()
    rows = (dict(zip(columns, json.loads(line), strict=True)) for line in lines)
    return {row["id"]: row for row in rows}


def format_1_twins(release):
    """The variant and start of both targets of each current link, from the archive's own rows."""
    with zipfile.ZipFile(release / "archive.zip") as archive:
        variants = archived_rows(archive, "corpora.variant")
        targets = archived_rows(archive, "corpora.target")

    def place(target):
        return [variants[target["variant_id"]]["order"], target["start"], ""]

    current = [target for target in targets.values() if not target["retired_at"]]
    firsts = [target for target in current if target["id"] < target["twin_id"]]
    return [[place(target), place(targets[target["twin_id"]])] for target in firsts]


def assert_twins_are_aligned(release, summarised):
    assert summarised["design"] == PAPER.as_json()
    twins = format_1_twins(release)
    assert list(summarised["words"].values()) == twins
    links = [link for item in summarised["links"] for link in item]
    assert all({variant: start for variant, start, _ in both} in links for both in twins)


def assert_whole(release, found, expected):
    if release.name == "format-1":
        assert_twins_are_aligned(release, *found.pop("sets"))
    if release.name in ("format-1", "format-2"):
        assert found.pop("texts") == english_texts(release)
    rows = {format_1.TABLES.get(name, name): count for name, count in expected.pop("rows").items()}
    assert found.pop("rows").items() >= rows.items()
    assert found == expected


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_an_earlier_archive_imports(db, release):
    expected = json.loads((release / "expected.json").read_text())
    # Whoever imports it becomes a member.
    expected["rows"]["studies.membership"] += 1
    assert_whole(release, summary(import_file(release / "archive.zip")), expected)


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_an_earlier_database_migrates(installation, release):
    restored = installation.command("restore", release / "backup.zip")
    assert restored.returncode == 0, restored.stderr
    assert_whole(
        release, installation.call(summary), json.loads((release / "expected.json").read_text())
    )


@pytest.mark.slow
def test_the_first_database_migrates_on_postgresql(tmp_path):
    """A backup is for its own kind of database, so the rows come from the archive."""
    release = RELEASES[0]
    with Installation(tmp_path, DATABASE_URL=servers.postgres().new_database()) as site:
        assert site.command("migrate", "corpora", "0001").returncode == 0
        site.call(store_format_1_sentences, str(release / "archive.zip"))
        migrated = site.command("migrate")
        assert migrated.returncode == 0, migrated.stderr
        assert_twins_are_aligned(release, site.call(only_set_summary))


def store_format_1_sentences(path):
    models = MigrationLoader(connection).project_state(("corpora", "0001_initial")).apps
    tables = ["studies.study", "corpora.sentenceset", "corpora.pair", "corpora.variant"]
    with zipfile.ZipFile(path) as archive, transaction.atomic():
        for table in [*tables, "corpora.analysis", "corpora.target"]:
            for row in archived_rows(archive, table).values():
                models.get_model(table).objects.create(**row)


def only_set_summary():
    return set_summary(Study.objects.get().sets.get())
