"""What `bench keystrokes` runs inside an installation, which may be of the first release."""

from pathlib import Path
from typing import Any
from unittest import mock

from django.conf import settings
from django.db import transaction
from rest_framework.test import APIClient

from annotation.models import Suggestion
from annotation.suggestions import work as suggestions
from semantics import wordnets
from studies import jobs, members
from studies.models import Study, User
from workflows import starter

MODEL = "FacebookAI/xlm-roberta-base"
SEED = 1


def keep_wordnets_apart() -> None:
    """From those that the machine's real sites share."""
    settings.WORDNETS = settings.HOME / "wordnets"


def build(lexicons: list[str]) -> None:
    """The starter study, with one model's run and its suggestions. It runs in the release."""
    for lexicon in lexicons:
        wordnets.add_file(Path(lexicon))
    with (
        mock.patch.object(starter, "MODELS", [MODEL]),
        mock.patch("secrets.randbelow", return_value=SEED),
    ):
        starter.create()
    jobs.drain()


def suggest_afresh() -> None:
    Suggestion.objects.all().delete()
    suggestions.catch_up(Study.objects.get())
    jobs.drain()


@transaction.atomic
def grade(labels: dict[str, dict[str, dict[str, int]]], plan: dict[str, Any]) -> list[Any]:
    """Grades the study alone, and takes it back. Returns each card's rows, with their `label`.

    `labels` go by sentence, target word and candidate.
    """
    study, account = Study.objects.get(), User.objects.create(username="grader")
    members.join(study, account, ["admin", "annotator"])
    client, api = APIClient(HTTP_HOST="localhost"), f"/api/studies/{study.pk}/grading/"
    client.force_login(account)
    assert client.patch(f"{api}plan/", plan, format="json").status_code == 200
    shown = []
    # Asking before each card has the server offer the steps that the screen would carry.
    while cards := client.post(f"{api}next/", {}, format="json").json()["cards"]:
        card = cards[0]
        labelled = labels[card["before"] + card["word"] + card["after"]][card["word"].lower()]
        shown.append([row | {"label": labelled[row["word"]]} for row in card["rows"]])
        save = {"version": 1, "steps": {row["word"]: row["label"] for row in shown[-1]}}
        assert client.put(f"{api}cards/{card['id']}/", save, format="json").status_code == 200
    transaction.set_rollback(True)
    return shown
