"""Which wordnet a study has, and how a site comes by one. Cheap enough for the web process."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.text import slugify

from semantics.models import WordnetChoice
from semantics.science.wordnet_store import Lexicon, Store
from semantics.signals import wordnet_changed
from studies import jobs, languages, resources
from studies.errors import Refusal
from studies.models import Job, Study

if TYPE_CHECKING:
    from semantics.science.wordnet import Wordnet

ENGLISH = "omw-en:1.4"
UPLOADS = "wordnet-uploads"
LARGEST_UPLOAD = 200 * 10**6
BY_FILE = "The site's owner can add one from a WN-LMF file, under Site › Wordnets."
NO_RELATED_WORDS = "related words are not recognised"
THESAURUS_ALONE = "suggestions take related words from Lacuna's thesaurus alone"


@dataclass(frozen=True)
class StudyWordnet:
    """A study's wordnet. `name` is empty if it has none."""

    name: str = ""
    label: str = ""
    # The English wordnet whose relations it borrows.
    english: str = ""
    # The wordnet that it lacks, and the effect and cause in whole sentences. Empty if all is well.
    missing: str = ""
    problem: str = ""

    @property
    def source(self) -> str:
        """As suggestions and reports record it."""
        return f"{self.name} through {self.english}" if self.english else self.name

    def load(self) -> "Wordnet":
        from semantics.science import wordnet

        if not self.name:
            raise Refusal(self.problem)
        return wordnet.load(store().database(), self.name, self.english)


def store() -> Store:
    return Store(settings.WORDNETS)


def download_group(name: str) -> str:
    return f"wordnet-{slugify(name.replace(':', '-'))}"[:120]


def of_study(study: Study) -> StudyWordnet:
    choice = WordnetChoice.objects.filter(study=study).first()
    return of_language(study.language, choice.name if choice else "")


def of_language(language: str, chosen: str = "") -> StudyWordnet:
    """The chosen wordnet, else the language's default, else any other that the site has for it."""
    installed = store().lexicons()
    wanted = chosen or resources.choose_if_any(resources.WORDNET, language)
    own = _prefer(installed, language, wanted)
    profile = languages.profile(language)
    effect = THESAURUS_ALONE if profile.has_thesaurus else NO_RELATED_WORDS
    if own is None and not wanted:
        problem = f"There is no wordnet for {profile.name}, so {effect}. {BY_FILE}"
        return StudyWordnet(problem=problem)
    if own is None or (chosen and own.name != chosen):
        problem = f"There is no wordnet, so {effect}. {_why_not(wanted)}"
        return StudyWordnet(missing=wanted, problem=problem)
    if language == languages.ENGLISH:
        return StudyWordnet(own.name, own.label)
    if english := _prefer(installed, languages.ENGLISH, ENGLISH):
        return StudyWordnet(own.name, own.label, english.name)
    problem = (
        f"{own.label} takes its relations from an English wordnet, and there is none, so it "
        f"gives only synonyms. {_why_not(ENGLISH)}"
    )
    return StudyWordnet(own.name, own.label, missing=ENGLISH, problem=problem)


def _prefer(installed: list[Lexicon], language: str, name: str) -> Lexicon | None:
    suitable = [lexicon for lexicon in installed if lexicon.language == language]
    return min(suitable, key=lambda lexicon: lexicon.name != name, default=None)


def _why_not(name: str) -> str:
    status = jobs.status(download_group(name))
    if status.is_active:
        return "It is being downloaded."
    if not status.is_done:
        return f"{status.error or 'Its download was cancelled.'} {BY_FILE}"
    if settings.DOWNLOAD_WORDNETS:
        return "It will be downloaded when it is first needed."
    return f"This site does not download wordnets. {BY_FILE}"


def downloads() -> dict[str, jobs.Status]:
    """The state of each listed wordnet that the site lacks, in the languages that it uses."""
    in_use = {
        "",
        languages.ITALIAN,
        languages.ENGLISH,
        *Study.objects.values_list("language", flat=True),
    }
    listed = [each for each in resources.everything() if each.kind == resources.WORDNET]
    # The owner's own are shown whatever their language.
    wanted = [each.name for each in listed if each.pk or each.language in in_use]
    installed = _installed_names()
    names = [name for name in wanted if name not in installed]
    statuses = jobs.statuses(map(download_group, names))
    return {name: statuses[download_group(name)] for name in names}


def request(study: Study) -> None:
    """Queues the download of what the study lacks. One that failed waits for the owner's Retry."""
    missing = of_study(study).missing
    if settings.DOWNLOAD_WORDNETS and missing in _listed_names():
        group = download_group(missing)
        if not Job.objects.filter(group=group).exclude(state=Job.State.DONE).exists():
            jobs.enqueue(download.job(group=group, study_id=None, name=missing))


@transaction.atomic
def choose(study: Study, name: str) -> None:
    resources.choose(resources.WORDNET, study.language, name)
    Study.touch(study.pk)
    WordnetChoice.objects.update_or_create(study=study, defaults={"name": name})
    _tell(study)


def add_file(file: Path) -> list[Lexicon]:
    added = store().add(file)
    _announce()
    return added


def upload(file: File) -> None:
    if (file.size or 0) > LARGEST_UPLOAD:
        raise Refusal(
            f"A wordnet of over {LARGEST_UPLOAD // 10**6} MB cannot be uploaded. "
            "Compress it, or add it with “lacuna addwordnet FILE”."
        )
    stored = default_storage.save(f"wordnets/{uuid4().hex}", file)
    with transaction.atomic():
        # An earlier file's fault must not be shown as this one's.
        for refused in Job.objects.filter(group=UPLOADS, state=Job.State.FAILED).exclude(error=""):
            default_storage.delete(refused.arguments["stored"])
            refused.delete()
        jobs.retry(UPLOADS)
        jobs.enqueue(add_upload.job(group=UPLOADS, study_id=None, stored=stored))


@jobs.handler("semantics.add_wordnet", jobs.Queue.LONG)
def add_upload(attempt: jobs.Attempt, stored: str) -> None:
    attempt.progress(note="Reading the file")
    add_file(Path(default_storage.path(stored)))
    attempt.finish()
    default_storage.delete(stored)


@jobs.handler("semantics.download_wordnet", jobs.Queue.LONG)
def download(attempt: jobs.Attempt, name: str) -> None:
    attempt.progress(note=f"Downloading {name}")
    fetch(name)


def fetch(name: str) -> None:
    if name not in _installed_names():
        store().download(name)
    if name not in _installed_names():
        raise Refusal(f"“{name}” is not a wordnet's full name, which is like “{ENGLISH}”.")
    _announce()


def _installed_names() -> set[str]:
    return {lexicon.name for lexicon in store().lexicons()}


def _listed_names() -> list[str]:
    return [each.name for each in resources.everything() if each.kind == resources.WORDNET]


def _announce() -> None:
    """Lists what the site now has, and tells the studies that use it."""
    for lexicon in store().lexicons():
        if lexicon.name not in _listed_names():
            resources.add(resources.WORDNET, lexicon.name, lexicon.label[:120], lexicon.language)
    for study in Study.objects.all():
        if of_study(study).name:
            with transaction.atomic():
                _tell(study)


def _tell(study: Study) -> None:
    Study.touch(study.pk)
    request(study)
    wordnet_changed.send(Study, study=study)
