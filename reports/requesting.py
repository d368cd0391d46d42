"""A request for a report, as pages and the API both take it."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.http import FileResponse, Http404, QueryDict
from django.utils.text import slugify
from rest_framework.serializers import Serializer

from annotation.resolution import ScoreSource
from predictions.models import Run
from reports import builds, files
from reports.models import Build
from reports.selection import Selection, reportable_runs, select
from reports.span_listing import Spans, listing
from reports.words import Words
from studies.errors import Refusal
from studies.models import Study


@dataclass
class ReportRequest:
    study: Study
    asked: dict[str, Any]
    # All that the study has to report on, of which the selection has some.
    runs: list[Run]
    selection: Selection
    build: Build

    @classmethod
    def of(cls, study: Study, asked: dict[str, Any], product: str) -> "ReportRequest":
        runs = reportable_runs(study)
        selection = select(runs, asked)
        snapshot = asked.get("snapshot")
        build = builds.obtain(study, selection.as_json(), product, snapshot, builds.make_report)
        return cls(study, asked, runs, selection, build)

    @classmethod
    def of_file(cls, study: Study, asked: dict[str, Any], name: str) -> "ReportRequest":
        if name not in files.FILES:
            raise Http404
        return cls.of(study, asked, name)

    @property
    def is_current(self) -> bool:
        return self.build.data_version >= self.study.data_version

    @cached_property
    def query(self) -> str:
        """Asks for the same selection, of the study as it then is."""
        return urlencode(self.selection.as_query())

    @property
    def pinned(self) -> str:
        """Asks for this very snapshot."""
        return f"{self.query}&snapshot={self.build.pk}"

    def pin(self, path: str, parameters: QueryDict) -> str:
        """The request's own address, pinned."""
        return f"{path}?{urlencode(parameters.dict() | QueryDict(self.pinned).dict())}"

    @cached_property
    def document(self) -> dict[str, Any]:
        """The findings, with all that stands around any section."""
        return _read_document(self.build)

    @cached_property
    def evidence(self) -> Build:
        """The build of the other sections and of the words, which follows that of the findings."""
        is_pinned = self.asked.get("snapshot") == self.build.pk
        return builds.from_snapshot(self.build, files.EVIDENCE, tries_again=not is_pinned)

    def sections(self) -> list[dict[str, Any]]:
        """Those that are ready."""
        later = _read_document(self.evidence)["sections"] if self.evidence.is_ready else []
        return [*self.document["sections"], *later]

    def words(self) -> Words | Spans:
        return listing(self.evidence.folder / files.WORDS, self.asked)

    @property
    def has_lost_its_snapshot(self) -> bool:
        return self.asked.get("snapshot") not in (None, self.build.pk, self.build.origin)

    def download(self) -> FileResponse:
        name = self.build.product
        return FileResponse(
            (self.build.folder / name).open("rb"),
            as_attachment=True,
            filename="-".join([*self._about(), name]),
            content_type=files.content_type(name),
        )

    def _about(self) -> list[str]:
        """What tells this download from others of its kind, for its file name."""
        parts = [slugify(self.study.name)[:40] or "study", f"{self.build.taken_at:%Y-%m-%d}"]
        for name, value in asdict(self.selection.filters).items():
            if value:
                parts.append(slugify(f"{name} {value}")[:40])
        if self.selection.source == ScoreSource.SUGGESTIONS:
            parts.append("provisional")
        return parts


def _read_document(build: Build) -> dict[str, Any]:
    return dict(json.loads((build.folder / files.DOCUMENT).read_bytes()))


def checked(serializer_class: type[Serializer[Any]], parameters: QueryDict) -> dict[str, Any]:
    """A page's query. A filter left blank is no filter."""
    serializer = serializer_class(data={k: v for k, v in parameters.items() if v})
    if not serializer.is_valid():
        name, errors = next(iter(serializer.errors.items()))
        raise Refusal(f"The address has a wrong “{name}”: {errors[0]}")
    return dict(serializer.validated_data)
