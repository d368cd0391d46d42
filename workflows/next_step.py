"""The one thing that a member should do next. Its words are in templates/workflows/next/."""

from dataclasses import dataclass

from annotation import adjudication, progress
from annotation.queue import team
from cloze.models import Collection, Group
from corpora.models import SentenceSet, Upload
from predictions.standing import Standing
from studies import accounts, jobs
from studies.models import Job, Membership, Role
from workflows.starter.downloads import ModelDownload


@dataclass(frozen=True)
class StudyState:
    """What admins and researchers see on the overview. Sets are oldest first, runs newest first."""

    sets: list[tuple[SentenceSet, jobs.Status]]
    missing_variants: dict[SentenceSet, int]
    runs: list[Standing]
    downloads: list[ModelDownload]
    grading: progress.Overview

    @property
    def set_rows(self) -> list[tuple[SentenceSet, jobs.Status, int]]:
        return [(each, status, self.missing_variants[each]) for each, status in self.sets]

    @property
    def has_results(self) -> bool:
        return any(standing.predicted or standing.scored for standing in self.runs)

    @property
    def needs_grading(self) -> bool:
        """The paper's study does. Any other may need only surprisal, until someone grades."""
        has_papers_design = any(each.design.is_paper for each, _ in self.sets)
        return bool(self.grading.total and (has_papers_design or self.grading.done))


@dataclass(frozen=True)
class NextStep:
    name: str
    # What the step is about, such as a set or a run.
    subject: object = None

    @property
    def template(self) -> str:
        return f"workflows/next/{self.name}.html"


def for_annotator(member: Membership, grading: progress.Overview) -> NextStep:
    if _has_targets_left(member):
        return NextStep("grade")
    return NextStep("own_grading_done" if grading.own else "nothing_to_grade")


def for_researcher(member: Membership, state: StudyState) -> NextStep:
    if state.needs_grading and _has_targets_left(member):
        return NextStep("grade")
    return NextStep("read_report" if state.has_results else "wait_for_admin")


def for_admin(member: Membership, state: StudyState) -> NextStep:
    """The step of the first stage that needs one."""
    return (
        _starter_downloads(member, state)
        or _sentences(member, state)
        or _collecting(member)
        or _predictions(state)
        or _grading(member, state)
        or NextStep("read_report" if member.is_researcher else "find_researcher")
    )


def _starter_downloads(member: Membership, state: StudyState) -> NextStep | None:
    if not member.study.is_starter or not state.sets or state.has_results:
        return None
    _, tagging = state.sets[0]
    causes = [download.status.error for download in state.downloads if download.has_failed]
    has_no_model = not state.runs and causes and len(causes) == len(state.downloads)
    if tagging.state == Job.State.FAILED or has_no_model:
        return NextStep("connect", [cause for cause in (tagging.error, *causes) if cause])
    is_downloading = any(download.status.is_active for download in state.downloads)
    return NextStep("wait_for_starter") if is_downloading and not state.runs else None


def _sentences(member: Membership, state: StudyState) -> NextStep | None:
    if not state.sets:
        previews = member.study.uploads.exclude(state__in=Upload.UNDER_WAY).defer("preview")
        upload = previews.order_by("created_at").last()
        return NextStep("check_upload", upload) if upload else NextStep("upload")
    if any(each.is_ready for each, _ in state.sets):
        return None
    newest, importing = state.sets[-1]
    return NextStep("wait_for_import" if importing.is_active else "mend_import", newest)


def _collecting(member: Membership) -> NextStep | None:
    collections = Collection.objects.filter(
        group__sentence_set__study=member.study, group__sentence_set__archived_at=None
    )
    for collection in collections.select_related("group", "link").order_by("-pk"):
        # The link is made when the collection is first opened.
        link = getattr(collection, "link", None)
        if link is None and not collection.group.participants.exists():
            return NextStep("open_link", collection)
        if link and link.is_open:
            return NextStep("follow_answers", collection)
    return None


def _predictions(state: StudyState) -> NextStep | None:
    newest_set = [each for each, _ in state.sets if each.is_ready][-1]
    runs = [standing for standing in state.runs if standing.run.sentence_set == newest_set]
    if not runs:
        return _before_first_run(newest_set, state.missing_variants[newest_set])
    if all(_is_stuck(standing) for standing in runs):
        return NextStep("mend_run", runs[0].run)
    can_grade_meanwhile = state.needs_grading and state.grading.done < state.grading.total
    if any(standing.status.is_active for standing in runs) and not can_grade_meanwhile:
        return NextStep("wait_for_run")
    return None


def _is_stuck(standing: Standing) -> bool:
    """A run that an admin has cancelled midway may already have all that they want of it."""
    has_results = standing.predicted or standing.scored
    was_stopped = standing.state in (Job.State.CANCELLED, "unfinished")
    return standing.state == Job.State.FAILED or (was_stopped and not has_results)


def _before_first_run(sentence_set: SentenceSet, missing_variants: int) -> NextStep:
    if Group.objects.filter(sentence_set=sentence_set).exists():
        return NextStep("run_beside_people", sentence_set)
    if not sentence_set.target_count:
        return NextStep("measure_surprisal", sentence_set)
    if sentence_set.design.is_paper:
        is_half_written = missing_variants > sentence_set.item_count / 2
        return NextStep("write_variants" if is_half_written else "start_run", sentence_set)
    # Such as reading times.
    has_measures = sentence_set.word_columns or sentence_set.region_columns
    return NextStep("measure_surprisal" if has_measures else "choose_run", sentence_set)


def _grading(member: Membership, state: StudyState) -> NextStep | None:
    if not state.needs_grading:
        return None
    grading = state.grading
    skipped = adjudication.listed(member.study, "skipped").count()
    if grading.done + skipped >= grading.total:
        is_disputed = adjudication.listed(member.study, "waiting").exists()
        return NextStep("adjudicate") if is_disputed else None
    has_colleagues = _has_other_annotators(member)
    is_own_task = grading.own or (member.study.is_starter and not has_colleagues)
    if is_own_task and _has_targets_left(member):
        return NextStep("grade")
    if has_colleagues:
        return NextStep("follow_grading")
    invitations = accounts.invitations(member.study)
    is_anyone_invited = any(Role.ANNOTATOR in invitation.roles for invitation in invitations)
    return NextStep("send_invitations" if is_anyone_invited else "invite")


def _has_other_annotators(member: Membership) -> bool:
    """An admin counts once they have begun: whoever creates a study has every role."""
    invited_to_grade = team.given_work(member.study_id).filter(is_admin=False).exclude(user=None)
    have_begun = team.waited_for(member.study_id).exclude(pk=member.pk)
    return invited_to_grade.exists() or have_begun.exists()


def _has_targets_left(member: Membership) -> bool:
    return member.is_annotator and progress.own(member).left > 0
