"""Adding and deleting corpora and methods, for one study or for the whole site."""

import re
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify

from semantics import wordnets
from semantics.models import Built, Corpus, Method
from semantics.science.files import Progress
from semantics.science.presets import PRESETS
from studies import jobs, languages, resources
from studies.errors import Conflict, Refusal
from studies.models import Membership, Study

MB, GB = 10**6, 10**9
LARGEST_UPLOAD = 500 * MB
# Unpacked: a file that was uploaded, and one that the owner's command reads.
UPLOAD_LIMIT, COMMAND_LIMIT = 2 * GB, 100 * GB
MOST_PARTS = 30
# Of a name that a person gives to a corpus or a method.
LONGEST_NAME = 120
# Other dots belong to the name: it.2020.txt is not it.2021.txt.
FILE_ENDINGS = re.compile(r"(\.(txt|text|conll[ux]?|tsv|csv))?(\.gz)?$", re.IGNORECASE)

Row = TypeVar("Row", Corpus, Method)


@dataclass(frozen=True)
class Shelf:
    """What a study has: its own corpora and methods, and the site's. With no study, the site's."""

    language: str
    study: Study | None = None

    @classmethod
    def of(cls, study: Study) -> "Shelf":
        return cls(study.language, study)

    def rows(self, model: type[Row]) -> QuerySet[Row]:
        return model.objects.filter(Q(study=None) | Q(study=self.study), language=self.language)

    def ready(self, model: type[Row]) -> QuerySet[Row]:
        return self.rows(model).filter(is_ready=True)

    def named(self, model: type[Row], name: str) -> Row:
        if row := self.ready(model).filter(name=name.lower()).last():
            return row
        names = ", ".join(self.ready(model).values_list("name", flat=True)) or "none"
        kind = model.__name__.lower()
        raise Refusal(
            f"There is no {kind} “{name}” for the language “{self.language}”, which has: {names}. "
            f"Add it under Similarity, or with “lacuna add{kind}”."
        )

    def wordnet(self) -> wordnets.StudyWordnet:
        return wordnets.of_study(self.study) if self.study else wordnets.of_language(self.language)

    def new(self, model: type[Row], name: str, label: str) -> Row:
        taken = dict(self.rows(model).values_list("name", "label"))
        if label[:200] in taken.values():
            raise Conflict(f"“{label}” is already here. Delete it, or give this one another name.")
        stem = slugify(name.replace(".", "-"))[:60] or model.__name__.lower()
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        free = next(each for each in names if each not in taken)
        return model(study=self.study, language=self.language, name=free, label=label[:200])


def new_corpus(shelf: Shelf, file_name: str, label: str = "") -> Corpus:
    label = label or FILE_ENDINGS.sub("", Path(file_name).name).lstrip(".")
    return shelf.new(Corpus, label, label)


def new_method(
    shelf: Shelf,
    preset: str,
    label: str = "",
    *,
    corpus: Corpus | None = None,
    file: File | Path | None = None,
    model: str = "",
    parts: Sequence[Method] = (),
    uses_wordnet: bool = False,
) -> Method:
    """Checks the inputs, and gives an unsaved row for `start` or `build_now`."""
    kind = PRESETS[preset]
    given = {"corpus": corpus, "file": file, "model": model, "parts": parts}
    if [name for name, value in given.items() if value] != ([kind.needs] if kind.needs else []):
        raise Refusal(f"{kind.label} is made from {kind.needs or 'a wordnet'} and nothing else.")
    _check_parts(preset, parts)
    if preset == "roget" and shelf.language != languages.ENGLISH:
        raise Refusal("Roget’s Thesaurus is for studies in English.")
    profile = languages.profile(shelf.language)
    if preset in ("model", "fusion") and not profile.wordfreq:
        raise Refusal(
            f"{kind.label} needs a list of the language's common words, and there is none for "
            f"{profile.name}."
        )
    source = " + ".join(part.label for part in parts)
    if corpus:
        source = corpus.label
    elif file:
        source = Path(file.name or "").name
    elif model:
        source = resources.choose(resources.MODEL, shelf.language, model).label
    brief = f"{len(parts)} methods" if len(parts) > 2 else source
    default = f"{kind.label} ({brief})" if brief else kind.label
    method = shelf.new(Method, label or preset, label or default)
    sources = [f"{source} ({corpus.words:,} words)" if corpus else source]
    if kind.uses_wordnet:
        wordnet = shelf.wordnet()
        if wordnet.problem:
            if shelf.study:
                wordnets.request(shelf.study)
            raise Refusal(f"{kind.label} needs a wordnet. {shelf.wordnet().problem}")
        method.wordnet = wordnet.name
        sources.append(wordnet.source)
    method.preset, method.corpus, method.model = preset, corpus, model
    method.parts = [part.key for part in parts]
    method.uses_wordnet = uses_wordnet or kind.uses_wordnet or any(p.uses_wordnet for p in parts)
    method.description = f"{kind.description}, from {' and '.join(filter(None, sources))}."
    return method


def new_method_by_names(
    shelf: Shelf, corpus: str | None = None, parts: Sequence[str] = (), **rest: Any
) -> Method:
    named = [shelf.named(Method, name) for name in parts]
    return new_method(
        shelf, corpus=shelf.named(Corpus, corpus) if corpus else None, parts=named, **rest
    )


def _check_parts(preset: str, parts: Sequence[Method]) -> None:
    if preset == "fusion" and not 2 <= len(set(parts)) == len(parts) <= MOST_PARTS:
        raise Refusal(f"Fusion needs between 2 and {MOST_PARTS} different methods.")
    if preset == "retrofit" and not (len(parts) == 1 and parts[0].kind.is_dense):
        raise Refusal("Retrofitting needs one set of embeddings, or one space reduced by an SVD.")


def start(row: Row, file: File | None = None) -> Row:
    """Stores the row, and has a worker build it."""
    if file and (file.size or 0) > LARGEST_UPLOAD:
        raise Refusal(
            f"The file is over the limit of {LARGEST_UPLOAD // MB} MB. Gzip it, or ask the "
            f"site's owner to bring it in with “lacuna add{type(row).__name__.lower()}”."
        )
    with _removed_on_failure(row):
        if file:
            default_storage.save(str(row.upload.relative_to(settings.MEDIA_ROOT)), file)
        with transaction.atomic():
            row.save()
            jobs.enqueue(build.job(group=row.work, study_id=row.study_id, total=100, key=row.key))
    return row


@jobs.handler("semantics.build", jobs.Queue.LONG)
def build(attempt: jobs.Attempt, key: str) -> None:
    from semantics import building

    row = Corpus.objects.filter(key=key).first() or Method.objects.get(key=key)
    progress = _now_and_then(lambda share: attempt.progress(done=int(99 * share)))
    words = building.build(row, row.upload, UPLOAD_LIMIT, progress)
    with attempt.finishing():
        row.words, row.is_ready = words, True
        row.save()
    row.upload.unlink(missing_ok=True)


def build_now(row: Row, file: Path | None = None) -> Row:
    """For commands: builds in this process, and stores the row only once it is ready."""
    from semantics import building

    if file and not file.is_file():
        raise Refusal(f"There is no file {file}.")
    progress = _now_and_then(lambda share: print(f"{row.label}: {share:.0%}", file=sys.stderr), 10)
    with _removed_on_failure(row):
        row.words = building.build(row, file or row.upload, COMMAND_LIMIT, progress)
        row.is_ready = True
        row.save()
    return row


def deletable(model: type[Row], member: Membership) -> QuerySet[Row]:
    """The study's own, and for the site's owner the site's too."""
    rows = Shelf.of(member.study).rows(model)
    return rows if member.user and member.user.is_owner else rows.exclude(study=None)


@transaction.atomic
def delete(row: Built) -> None:
    """A study keeps the values and answers that it has from a method."""
    # A fusion asks its parts each time. All else is needed only to build.
    for user in Method.objects.filter(Q(preset="fusion") | Q(is_ready=False)):
        if row.key in user.parts or (user.corpus == row and not user.is_ready):
            raise Conflict(f"Another method still needs “{row.label}”. Delete that one first.")
    jobs.forget(row.work)
    row.delete()


@contextmanager
def _removed_on_failure(row: Built) -> Iterator[None]:
    try:
        yield
    except BaseException:
        shutil.rmtree(row.home, ignore_errors=True)
        raise


def _now_and_then(tell: Progress, seconds: float = 1) -> Progress:
    last = time.monotonic()

    def progress(share: float) -> None:
        nonlocal last
        if time.monotonic() > last + seconds:
            last = time.monotonic()
            tell(share)

    return progress
