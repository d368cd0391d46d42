import io
import json
import zipfile
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.management import call_command

from annotation.models import Judgement
from annotation.queue import assigning
from annotation.resolution import ScoreSource
from corpora import configuring, frequency, refreshing
from corpora.imports import commit, uploads
from predictions import runs
from predictions.models import Prediction, Run
from reports import exports, files, snapshot
from reports.analysis.dictionary import Part
from reports.selection import Selection
from reports.terms import Filters
from studies import accounts, jobs
from studies.errors import Refusal
from studies.models import Role, Study
from tests import factories
from tests.annotation import factories as grading
from tests.corpora.factories import ready_set
from tests.predictions.factories import run
from tests.workflows.factories import worked_study
from workflows.archives import tables, transfers, writing
from workflows.models import Import

SITE_TABLES = {
    "studies.apitoken",
    "studies.job",
    "studies.link",
    "studies.resource",
    "studies.user",
    "studies.worker",
    "workflows.import",
}


@pytest.fixture
def worked(study):
    return worked_study(study, graded=25)


def archive_of(study_id):
    writing.write(study_id, out := io.BytesIO())
    return out.getvalue()


def imported(data, user=None):
    arriving = transfers.request_import(user or factories.user(), ContentFile(data, "study.zip"))
    jobs.drain()
    arriving.refresh_from_db()
    if error := jobs.status(arriving.work).error:
        raise Refusal(error)
    return arriving.study


def report_of(study_id):
    """Every table and the methods section, from both sources."""
    first_run, texts = Run.objects.filter(sentence_set__study=study_id).earliest("pk"), {}
    for source in ScoreSource:
        report = snapshot.read(Selection([first_run], source, Filters()), list(Part))
        report = replace(report, facts=replace(report.facts, taken_at=datetime(2027, 1, 1)))
        with TemporaryDirectory() as folder:
            for name in [*files.CSVS, files.METHODS, files.LATEX]:
                for step in exports.Writer(report, Path(folder)).steps(name):
                    step()
                texts[f"{source}/{name}"] = Path(folder, name).read_text("utf-8-sig")
    return texts


def content_of(study_id):
    """Every archived value, with each id replaced by its row's place in its table."""
    places, content = {}, {}
    for table in tables.archived():
        rows = list(table.rows(study_id).order_by("pk").values(*table.fields))
        places[table.model] = {row["id"]: n for n, row in enumerate(rows)} | {None: None}
        for row in rows:
            for column, field in table.fields.items():
                if field.is_relation or field.primary_key:
                    row[column] = places[field.related_model or table.model][row[column]]
                elif column in table.file_columns and row[column]:
                    row[column] = field.storage.open(row[column]).read()
        content[table.name] = rows
    return content


def rewritten(data, name, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return out.getvalue()


def test_every_table_is_archived_or_known_not_to_be():
    ours = {m for m in apps.get_models() if m._meta.app_label not in ("auth", "axes")}
    ours -= {apps.get_model("sessions.Session"), apps.get_model("contenttypes.ContentType")}
    others = ours - {table.model for table in tables.archived()}
    assert {m._meta.label_lower for m in others if not hasattr(m, "transient")} == SITE_TABLES


def test_an_import_has_every_row_and_binds_nobody(worked):
    before = content_of(worked.study.pk)
    copy = imported(archive_of(worked.study.pk), worked.annotator.user)
    after = content_of(copy.pk)
    assert all(before[f"annotation.{name}"] for name in ("judgement", "change", "suggestion"))
    assert after["studies.membership"].pop()["name"] == worked.annotator.name
    # The queue is refitted to the one annotator who has an account, and nothing else moves.
    for content in (before, after):
        for item in content["annotation.item"]:
            del item["wanted"], item["taken"], item["barred"], item["is_returned"]
        for card in content["annotation.assignment"]:
            card["state"] = card["state"].replace("held", "released")
    assert after == before
    assert not Judgement.objects.filter(member__study=copy, member__user__isnull=False).exists()


def import_file(path):
    return imported(Path(path).read_bytes()).pk


@pytest.mark.slow
def test_the_report_is_identical_on_the_other_database_and_back(worked, request, tmp_path):
    here = report_of(worked.study.pk)
    assert here["annotators/sentences.csv"] != here["suggestions/sentences.csv"]
    on_postgres = request.config.getoption("--postgres")
    other = request.getfixturevalue("migrated_installation" if on_postgres else "team_installation")
    (tmp_path / "out.zip").write_bytes(archive_of(worked.study.pk))
    there = other.call(import_file, str(tmp_path / "out.zip"))
    assert other.call(report_of, there) == here
    assert other.command("exportstudy", str(there), tmp_path / "back.zip").returncode == 0
    assert report_of(import_file(tmp_path / "back.zip")) == here


def test_an_invitation_hands_imported_work_to_a_person(worked, client_of):
    importer = factories.user()
    copy = imported(archive_of(worked.study.pk), importer)
    former = copy.members.get(number=worked.annotator.number)
    admin = copy.members.get(user=importer)
    client_of(importer).post(accounts.invite(admin, ["annotator"], member_id=former.pk)[1])
    member = copy.members.active().get()
    assert (member.pk, member.is_admin, member.has_seen_results) == (former.pk, True, True)
    judged = set(Judgement.objects.filter(member=member).values_list("target", "word"))
    asked = {(card.case.target_id, w) for card in assigning.hand_out(member) for w in card.words}
    assert judged
    assert not asked & judged
    with pytest.raises(Refusal, match="came with an archive"):
        accounts.invite(member, ["annotator"], member_id=worked.annotator.pk)


def test_damage_is_named_and_leaves_nothing_behind(worked):
    data, judgements = archive_of(worked.study.pk), "tables/annotation.judgement.jsonl"

    def pointing_outside(lines):
        first, *rest = lines.splitlines(keepends=True)
        row = json.loads(first)
        return b"".join([json.dumps([row[0], 10**6, *row[2:]]).encode() + b"\n", *rest])

    def newer(manifest):
        return json.dumps(json.loads(manifest) | {"lacuna_archive": writing.FORMAT + 1}).encode()

    rows = Counter({table.name: table.model.objects.count() for table in tables.of_a_study()})
    for damaged, cause in [
        (b"id,text\n", "not a whole Lacuna study archive"),
        (data[:-200], "not a whole Lacuna study archive"),
        (rewritten(data, writing.MANIFEST, newer), "newer release"),
        (rewritten(data, judgements, lambda lines: lines.split(b"\n", 1)[1]), "not as many"),
        (rewritten(data, judgements, pointing_outside), "annotation.judgement cannot be read"),
    ]:
        with pytest.raises(Refusal, match=cause):
            imported(damaged)
    assert rows == {table.name: table.model.objects.count() for table in tables.of_a_study()}


def test_export_and_import_through_the_api(worked, client_of):
    client, url = client_of(worked.admin), f"/api/studies/{worked.study.pk}/archive/"
    Prediction.objects.filter(run=worked.runs[1]).earliest("pk").delete()
    assert client.get(f"{url}file/").status_code == 404
    client.post(url)
    jobs.drain()
    assert client.get(url).json()["is_current"]
    file = ContentFile(client.get(f"{url}file/").getvalue(), "study.zip")
    Study.touch(worked.study.pk)
    assert not client.get(url).json()["is_current"]

    key = client.post("/api/imports/", {"file": file}, format="multipart").json()["key"]
    assert client.get("/api/studies/").json()["count"] == 1
    jobs.drain()
    copy = client.get(f"/api/imports/{key}/").json()["study"]
    runs = client.get(f"/api/studies/{copy}/runs/").json()["results"]
    assert [run["state"] for run in runs] == ["unfinished", "done"]


def test_the_import_page_asks_which_member_you_are(worked, client_of):
    client, file = client_of(worked.admin), ContentFile(archive_of(worked.study.pk), "study.zip")
    sent = client.post("/imports/", {"action": "import", "file": file}, format="multipart")
    jobs.drain()
    assert Study.objects.count() == 1
    assert worked.annotator.name in client.get(sent["Location"]).text
    assert "is required" in client.post(sent["Location"], {"action": "start"}, "multipart").text
    answer = {"action": "start", "member_number": worked.annotator.number}
    client.post(sent["Location"], answer, "multipart")
    jobs.drain()
    copy = Study.objects.latest("pk")
    me = copy.members.active().get()
    assert (me.number, me.roles) == (worked.annotator.number, Role.values)
    assert copy.members.count() == worked.study.members.count()
    judged = set(Judgement.objects.filter(member=me).values_list("target", "word"))
    asked = {(card.case.target_id, w) for card in assigning.hand_out(me) for w in card.words}
    assert judged
    assert not asked & judged


def test_the_api_takes_the_member_with_the_file_or_afterwards(study, admin, annotator, client_of):
    client, data = client_of(admin), archive_of(study.pk)

    def upload(**fields):
        return client.post(
            "/api/imports/", {"file": ContentFile(data, "a.zip")} | fields, "multipart"
        )

    assert f"2 ({annotator.name})" in upload(member_number=9).json()["detail"]
    assert not Import.objects.exists()
    upload(member_number=1)
    waiting = upload(awaits_answer=True).json()
    assert waiting["members"][1] == {"number": 2, "name": annotator.name}
    path = f"/api/imports/{waiting['key']}/"
    assert [client.post(path, {"member_number": n}).status_code for n in (2, 1)] == [202, 409]
    jobs.drain()
    copies = admin.user.memberships.exclude(study=study).order_by("study")
    assert [member.number for member in copies] == [1, 2]


def test_someone_who_has_graded_cannot_use_the_link_for_anothers_work(worked, client_of):
    file = ContentFile(archive_of(worked.study.pk), "study.zip")
    transfers.request_import(worked.annotator.user, file, worked.annotator.number)
    jobs.drain()
    anna = worked.annotator.user.memberships.latest("pk")
    bob = anna.study.members.get(number=worked.annotator.number + 1)
    path = accounts.invite(anna, ["annotator"], member_id=bob.pk)[1]
    client, before = client_of(anna), list(anna.study.members.values())
    assert f"the work of <b>{bob.name}</b>" in client.get(f"/studies/{anna.study_id}/people/").text
    (listed,) = client.get(f"/api/studies/{anna.study_id}/invitations/").json()["results"]
    assert listed["member_name"] == bob.name
    assert "You have graded in this study" in client.post(path).text
    assert list(anna.study.members.values()) == before
    assert client_of(factories.user()).post(path).status_code == 302


def test_no_archive_is_written_of_a_half_stored_change(study, admin, client_of, tmp_path):
    client, url = client_of(admin), f"/api/studies/{study.pk}/archive/"
    sentences = ready_set(study, grading.pairs(2))

    def assert_refused(cause):
        assert cause in client.post(url).json()["detail"]
        with pytest.raises(Refusal, match=cause):
            call_command("exportstudy", study.pk, tmp_path / "study.zip")
        assert not (tmp_path / "study.zip").exists()

    frequency.set_cutoffs(study, 300, 20, 1)
    assert_refused("bands are not applied")
    jobs.drain()
    refreshing.start(sentences.work, study, [sentences])
    assert_refused("not applied to all its items")
    jobs.drain()

    # An import that begins after the archive was asked for.
    export = transfers.request_export(study)
    commit.confirm(uploads.start(study, ContentFile(b"Dorme il cane.", "more.txt")))
    assert_refused("is not finished")
    jobs.drain([jobs.Queue.LONG])
    assert "is not finished" in jobs.status(export.work).error
    assert not client.get(url).json()["is_current"]


def test_an_import_drops_cosines_measured_against_the_unknown_token(study, admin):
    prediction = run(ready_set(study, grading.pairs(1))).predictions.earliest("pk")
    Prediction.objects.filter(pk=prediction.pk).update(pieces=0, surprisal=None)
    prediction.candidates.update(cosine=0.5)
    copy = imported(archive_of(study.pk))
    mended = Prediction.objects.get(run__sentence_set__study=copy, is_unknown_word=True)
    assert {candidate.cosine for candidate in mended.candidates.all()} == {None}


def test_a_cancelled_run_arrives_cancelled_and_stays_so(study, admin):
    begun = run(ready_set(study), {"gatto": ["casa"]})
    runs.catch_up(begun)
    jobs.cancel(begun.work)
    [copy] = imported(archive_of(study.pk)).sets.all()
    for archived in (True, False):
        configuring.change_set(copy, archived=archived)
    status = jobs.status(copy.runs.get().work)
    assert (status.state, status.done, status.total) == ("cancelled", 2, 12)
