"""Every address of the site, filled in with the things of one study."""

import re
from collections.abc import Iterator
from typing import Any

from django.core.files.base import ContentFile
from django.urls import URLPattern, URLResolver, get_resolver

from annotation.imports import importing as grade_importing
from annotation.models import Case
from annotation.queue import assigning
from annotation.resolution import ScoreSource
from cloze import candidates, groups, merging, model_values
from cloze.collecting import managing, taking_part
from cloze.collecting.choosing import Choice
from cloze.models import Group, Link
from cloze.norms import importing
from corpora.imports import uploads
from predictions.models import Run
from reports import files
from reports.requesting import ReportRequest
from semantics import library, similarities, synonyms
from studies import accounts, jobs, resources, tokens
from studies.models import Membership, Role
from workflows.archives import transfers
from workflows.models import Import

VECTORS = b"casa 1 0\ncosa 0.6 0.8\nvita 0 1\n"
CORPUS = b"1\tcasa\tcasa\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
QUESTIONS = b"word,pos,a,b,answer\ncasa,NOUN,cosa,vita,cosa\n"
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
    if "/figures/" in route:
        return f"{path}?snapshot={things['snapshot']}"
    return f"{path}?word=casa" if "/neighbours/" in route else path


def _cloze_things(run: Run) -> dict[str, int]:
    """A group that filled one gap, and a file of norms with a row that does not match."""
    sentence_set, target = run.sentence_set, run.targets().earliest("pk")
    group = groups.create_group(sentence_set, "Students", Group.Saw.BOTH)
    for text in ("casa", "csa", "cosa", target.word):
        group.answers.create(target=target, text=text)
    candidates.refresh(group, [target.pk])
    merging.merge(group, target, "csa", "casa")
    # These runs may have no model behind them.
    for each in sentence_set.runs.all():
        jobs.forget(model_values.work(each))
    gap = f"{target.sentence.item.code},{target.sentence.variant},{target.start}"
    norms = ContentFile(f"id,variant,start,answer\n{gap},casa\nnone,,,cosa\n".encode(), "n.csv")
    upload = importing.start(sentence_set, norms, Group.Saw.BOTH)
    return {"groups": group.pk, "gaps": target.pk, "norms": upload.pk}


def _grades_of(run: Run) -> ContentFile[bytes]:
    """One row that can be imported, and one that cannot."""
    target = run.targets().earliest("pk")
    sentence = target.sentence
    place = [run.sentence_set.name, sentence.item.code, sentence.variant, target.word, target.start]
    lines: list[list[object]] = [
        ["set", "item", "variant", "word", "start", "candidate", "rater", "step"],
        [*place, "casa", "Rater", 1],
        [*place, "cosa", "Rater", ""],
    ]
    text = "\n".join("\t".join(map(str, line)) for line in lines)
    return ContentFile(text.encode(), "grades.tsv")


def _collecting_things(run: Run) -> dict[str, Any]:
    """An open link, and a participant who has answered one gap."""
    texts = {"consent": "Acconsento.", "instructions": "Scrivi una parola."}
    choice = Choice(most_items=100)
    collection = managing.create(run.sentence_set, "Class", Group.Saw.BOTH, choice, **texts)
    managing.set_open(collection, True)
    token = Link.objects.get(collection=collection).token
    visit = taking_part.visit_to(token, cookie="cookie", recruiter_id="abc123")
    assert visit
    seat = taking_part.join(visit)
    turn = taking_part.current_turn(visit, seat)
    assert turn
    taking_part.answer(visit, seat, turn.name, "casa")
    return {"collections": collection.pk, "take-part": token, "participants": 1}


def furnish(admin: Membership, annotator: Membership) -> dict[str, Any]:
    """Gives a study that has a run one of everything else, and runs the jobs that this takes."""
    study, account = admin.study, admin.user
    assert account
    run = Run.objects.filter(sentence_set__study=study).earliest("pk")
    cloze_things = _cloze_things(run) | _collecting_things(run)
    shelf, vectors = library.Shelf.of(study), ContentFile(VECTORS, "vectors.txt")
    method = library.start(
        library.new_method(shelf, "vectors", "Three words", file=vectors), vectors
    )
    corpus = library.start(library.new_corpus(shelf, "one.conllu"), ContentFile(CORPUS))
    jobs.drain()
    test = synonyms.add(study, ContentFile(QUESTIONS, "questions.csv"))
    measure = similarities.select(study, method)
    # Its values would take minutes on a large study, and no address needs them.
    jobs.forget(similarities.group(study.pk))
    jobs.drain()
    study.refresh_from_db()
    export = transfers.request_export(study)
    things = {
        **cloze_things,
        "methods": method.pk,
        "corpora": corpus.pk,
        "measures": measure.pk,
        "new": "vectors",
        **dict.fromkeys(["tests", "synonym-tests"], test.pk),
        "sittings": test.sittings.earliest("pk").pk,
        "studies": study.pk,
        "sets": run.sentence_set_id,
        "pairs": run.sentence_set.items.filter(retired_at=None).latest("position").pk,
        "uploads": uploads.start(study, ContentFile(b"Dorme il cane.", "more.txt")).pk,
        "runs": run.pk,
        "trials": admin.trials.create(text="Il cane.", model=run.model, mode=run.mode).pk,
        "grade-imports": grade_importing.start(study, _grades_of(run)).pk,
        "cards": assigning.hand_out(annotator)[0].pk,
        "cases": Case.objects.filter(study=study).earliest("pk").target_id,
        **dict.fromkeys(["people", "members", "annotators"], annotator.pk),
        "accounts": annotator.user_id,
        "invitations": (invitation := accounts.invite(admin, [Role.ANNOTATOR]))[0].pk,
        "link": invitation[1].split("/")[2],
        "tokens": tokens.issue_api_token(account, "Notebook")[0].pk,
        "resources": resources.add(resources.MODEL, "another/model").pk,
        "imports": str(Import.objects.create(user=account, awaits_answer=True).key),
        "work": export.work,
        "snapshot": ReportRequest.of(
            study, {"source": ScoreSource.SUGGESTIONS}, files.PAGES
        ).build.pk,
        "figures": "figure_1",
        "files": "correlations.csv",
    }
    jobs.drain()
    return things
