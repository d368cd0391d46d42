"""Every address of the site, filled in with the things of one study."""

import re
from collections.abc import Iterator
from typing import Any

from django.core.files.base import ContentFile
from django.urls import URLPattern, URLResolver, get_resolver

from annotation import queue
from annotation.models import Item
from annotation.resolution import Source
from corpora import uploads
from predictions.models import Run
from reports import files
from reports.reading import Reading
from studies import accounts, resources, tokens
from studies.models import Membership, Role
from workflows.archives import transfers
from workflows.models import Import

# A parameter, and the part of the path before it, which says what it stands for.
PARAMETER = re.compile(r"([\w-]+)/<[\w:]+>")


def routes(resolver: URLResolver | None = None, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each URL's full name and pattern."""
    resolver = resolver or get_resolver()
    for entry in resolver.url_patterns:
        if isinstance(entry, URLPattern):
            yield str(entry.name), f"{prefix}{entry.pattern}"
        else:
            for name, route in routes(entry, f"{prefix}{entry.pattern}"):
                yield f"{entry.namespace}:{name}" if entry.namespace else name, route


def fill(route: str, things: dict[str, Any]) -> str:
    path = "/" + PARAMETER.sub(lambda part: f"{part[1]}/{things[part[1]]}", route)
    return f"{path}?snapshot={things['snapshot']}" if "/figures/" in route else path


def furnish(admin: Membership, annotator: Membership) -> dict[str, Any]:
    """Gives a study that has a run one of everything else. Its jobs still have to run."""
    study, account = admin.study, admin.user
    assert account
    run = Run.objects.filter(sentence_set__study=study).earliest("pk")
    export = transfers.request_export(study)
    return {
        "studies": study.pk,
        "sets": run.sentence_set_id,
        "pairs": run.sentence_set.pairs.filter(retired_at=None).latest("position").pk,
        "uploads": uploads.start(study, ContentFile(b"Dorme il cane.", "more.txt")).pk,
        "runs": run.pk,
        "trials": admin.trials.create(text="Il cane.", model=run.model, mode=run.mode).pk,
        "cards": queue.hand_out(annotator)[0].pk,
        "cases": Item.objects.filter(study=study).earliest("pk").target_id,
        **dict.fromkeys(["people", "members", "annotators"], annotator.pk),
        "accounts": annotator.user_id,
        "invitations": (invitation := accounts.invite(admin, [Role.ANNOTATOR]))[0].pk,
        "link": invitation[1].split("/")[2],
        "tokens": tokens.issue_api_token(account, "Notebook")[0].pk,
        "resources": resources.add(resources.MODEL, "another/model").pk,
        "imports": str(Import.objects.create(user=account).key),
        "work": export.work,
        "snapshot": Reading.of(study, {"source": Source.SUGGESTIONS}, files.PAGES).build.pk,
        "figures": "figure_1",
        "files": "correlations.csv",
    }
