"""An admin's large changes to a study, made through the API, and what each one costs."""

from typing import Any

from django.test import Client
from django.test.client import MULTIPART_CONTENT

from benchmarks import costs, synthetic, synthetic_people
from cloze.models import Collection, Completion
from predictions.models import Run
from studies import jobs, members
from studies.jobs import running
from studies.models import Job, Role, Study, User

# With 2,000 targets the norms have the size of Peelle et al.'s: 1,500 gaps.
GRADES_A_TARGET = 5
NORMS_GAPS_A_TARGET = 0.75
PARTICIPANTS_A_TARGET = 0.05
COLLECTED_ITEMS = 100
# These need a model or a tagger, and have benchmarks of their own.
SKIPPED_JOBS = ["cloze.model_values", "suggestions.fill", "measures.fill"]


class Admin:
    """Sends requests, runs the jobs that each one leaves, and keeps the figures."""

    def __init__(self, study_id: int) -> None:
        self.path = f"/api/studies/{study_id}/"
        self.client = Client(SERVER_NAME="localhost")
        self.client.force_login(User.objects.get(is_owner=True))
        self.figures: dict[str, dict[str, float]] = {}

    def do(self, change: str, method: str, path: str, **fields: Any) -> Any:
        send = getattr(self.client, method)
        content_type = MULTIPART_CONTENT if "file" in fields else "application/json"
        with costs.measuring() as request:
            answer = send(self.path + path, fields, content_type=content_type)
        if answer.status_code >= 400:
            raise RuntimeError(f"{change}: {answer.content.decode()}")
        with costs.measuring() as work:
            _run_jobs()
        lock = max(request.longest_transaction_seconds, work.longest_transaction_seconds)
        self.figures[change] = {
            "request_ms": round(1000 * request.seconds),
            "queries": request.queries,
            "jobs_ms": round(1000 * work.seconds),
            "longest_lock_ms": round(1000 * lock),
        }
        return answer.json() if answer.content else None


def _run_jobs() -> None:
    skipped = Job.objects.filter(kind__in=SKIPPED_JOBS)
    skipped.delete()
    while attempt := running.claim(jobs.Queue):
        running.run(attempt)
        if failed := Job.objects.filter(pk=attempt.job.pk, state=Job.State.FAILED).first():
            raise RuntimeError(f"{failed.kind}: {failed.error}")
        skipped.delete()


def fill_study(run: Run) -> dict[str, Any]:
    """Returns the figures, and the ids of what it made, by their names in `addresses`."""
    admin = Admin(run.sentence_set.study_id)
    _change_budget(admin, run)
    things = _import_grades(admin, run) | _import_norms(admin, run) | _collect(admin, run)
    synthetic_people.add_model_values(run)
    return {"figures": admin.figures, "things": things}


def _change_budget(admin: Admin, run: Run) -> None:
    half = run.sentence_set.item_count // 2
    admin.do("set a budget", "patch", "grading/plan/", item_budget=half, word_percent=50)
    admin.do("lift the budget", "patch", "grading/plan/", item_budget=None, word_percent=100)


def _import_grades(admin: Admin, run: Run) -> dict[str, int]:
    file = synthetic_people.grades_file(run, GRADES_A_TARGET * run.sentence_set.target_count)
    grades = admin.do("preview grades", "post", "grading/grade-imports/", file=file)
    path = f"grading/grade-imports/{grades['id']}/"
    admin.do("import grades", "put", path, without_unmatched=True)
    return {"grade-imports": grades["id"]}


def _import_norms(admin: Admin, run: Run) -> dict[str, int]:
    gaps = round(NORMS_GAPS_A_TARGET * run.sentence_set.target_count)
    form = {"set": run.sentence_set_id, "saw": "both"}
    file = synthetic_people.norms_file(run, gaps)
    norms = admin.do("preview norms", "post", "norms/", file=file, **form)
    group = admin.do("import norms", "post", f"norms/{norms['id']}/import/")
    given = Completion.objects.filter(group=group["id"]).earliest("pk")
    gap = f"groups/{group['id']}/gaps/{given.target_id}/"
    admin.do("merge a misspelling", "post", gap, word=given.word, meant="casa")
    return {"groups": group["id"], "gaps": given.target_id}


def _collect(admin: Admin, run: Run) -> dict[str, int]:
    form = {
        "set": run.sentence_set_id,
        "name": "Crowd",
        "saw": "both",
        "gaps": {"most_items": COLLECTED_ITEMS},
        "consent": "Acconsento.",
        "instructions": "Scrivi una parola.",
    }
    made = admin.do("make a collection", "post", "collections/", **form)
    people = max(2, round(PARTICIPANTS_A_TARGET * run.sentence_set.target_count))
    synthetic_people.add_participants(Collection.objects.get(pk=made["id"]), people)
    path = f"collections/{made['id']}/"
    admin.do("close a link, and count", "patch", path, is_open=False)
    admin.do("exclude a participant", "patch", f"{path}participants/1/", is_excluded=True)
    admin.do("erase a participant", "delete", f"{path}participants/2/")
    return {"collections": made["id"]}


def empty_study(things: dict[str, Any]) -> dict[str, Any]:
    """Takes back the imports of `fill_study`, and returns the figures."""
    admin = Admin(things["studies"])
    admin.do("undo the grades", "delete", f"grading/grade-imports/{things['grade-imports']}/")
    admin.do("delete the norms", "delete", f"groups/{things['groups']}/")
    return admin.figures


def take_own_scale(targets: int) -> dict[str, Any]:
    """In a second study, since a scale is fixed once anyone has graded. Returns the figures."""
    study = Study.objects.get(pk=synthetic.build(targets)["study"])
    members.join(study, User.objects.get(is_owner=True), [Role.ADMIN])
    admin = Admin(study.pk)
    steps = [{"label": "Does not fit", "value": 0}, {"label": "Fits", "value": 1}]
    admin.do("take an own scale", "patch", "grading/plan/", steps=steps)
    return admin.figures
