import time
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from reports import builds, files
from reports.requesting import ReportRequest
from reports.selection import SelectionSerializer
from reports.word_queries import WordsSerializer
from studies.api.base import Listing, StudyEndpoint
from studies.api.work import StatusSerializer
from studies.models import Role

NOT_YET = OpenApiResponse(
    StatusSerializer, "A worker is still building it. Ask again at the `Location` header."
)


class SectionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    blocks = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each has a `kind`: heading, paragraph, figure or table. A cell's `words` "
        "is the query that finds the words behind it.",
    )


class ReportSerializer(serializers.Serializer[Any]):
    snapshot = serializers.IntegerField()
    taken_at = serializers.DateTimeField()
    is_current = serializers.BooleanField(help_text="False if the study has changed since.")
    is_provisional = serializers.BooleanField(help_text="True if scores are from suggestions.")
    scope = serializers.CharField()
    coverage = serializers.CharField()
    sections = SectionSerializer(many=True)


class ReportFileSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField()


class ScoredCandidateSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    kind = serializers.CharField()
    value = serializers.FloatField(allow_null=True)
    probability = serializers.FloatField()
    cosine = serializers.FloatField(allow_null=True)
    context_cosine = serializers.FloatField(allow_null=True)
    point = serializers.FloatField(
        allow_null=True, help_text="With `unit=candidate`, its `quantity`, if it is in the number."
    )


class ScoredWordSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="The item's id in its set.")
    domain = serializers.CharField()
    variant = serializers.CharField()
    text = serializers.CharField()
    word = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    band = serializers.CharField()
    pieces = serializers.IntegerField(allow_null=True)
    score = serializers.FloatField(allow_null=True)
    surprisal = serializers.FloatField(allow_null=True)
    twin_score = serializers.FloatField(allow_null=True)
    other_score = serializers.FloatField(allow_null=True, help_text="In the run `only_rival`.")
    value = serializers.FloatField(allow_null=True, help_text="The query's `quantity`.")
    other_value = serializers.FloatField(
        allow_null=True, help_text="In a comparison, the same on its other side."
    )
    candidates = ScoredCandidateSerializer(many=True)


class ReportEndpoint(StudyEndpoint):
    read_roles = write_roles = (Role.RESEARCHER,)

    def asked(self, serializer_class: type[SelectionSerializer]) -> dict[str, Any]:
        serializer = serializer_class(data=self.request.query_params)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def not_yet(self, requested: ReportRequest) -> Response | None:
        start, awaited = time.monotonic(), requested.build
        status = builds.wait(awaited)
        if awaited.is_ready and awaited.product == files.PAGES:
            awaited = requested.evidence
            status = builds.wait(awaited, waited=time.monotonic() - start)
        if awaited.is_ready:
            return None
        pinned = requested.pin(self.request.path, self.request.query_params)
        headers = {"Location": self.request.build_absolute_uri(pinned), "Retry-After": "1"}
        return Response(StatusSerializer(status).data, 202, headers=headers)


class WholeReport(ReportEndpoint):
    """The findings and tables, as the pages show them."""

    @extend_schema(
        parameters=[SelectionSerializer], responses={200: ReportSerializer, 202: NOT_YET}
    )
    def get(self, request: Request, study_id: int) -> Response:
        requested = ReportRequest.of(
            self.member.study, self.asked(SelectionSerializer), files.PAGES
        )
        if answer := self.not_yet(requested):
            return answer
        build = requested.build
        about = {
            "snapshot": build.pk,
            "taken_at": build.taken_at,
            "is_current": requested.is_current,
            "sections": requested.sections(),
        }
        return Response(ReportSerializer(requested.document | about).data)


class ReportWords(ReportEndpoint):
    """The words behind a number."""

    serializer_class = ScoredWordSerializer

    @extend_schema(
        parameters=[WordsSerializer], responses={200: ScoredWordSerializer(many=True), 202: NOT_YET}
    )
    def get(self, request: Request, study_id: int) -> Response:
        requested = ReportRequest.of(self.member.study, self.asked(WordsSerializer), files.PAGES)
        if answer := self.not_yet(requested):
            return answer
        words: Any = requested.words()
        page = self.paginate_queryset(words)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class ReportFiles(Listing, ReportEndpoint):
    serializer_class = ReportFileSerializer

    def get_queryset(self) -> Any:
        return [{"name": name, "description": text} for name, text in files.FILES.items()]


class ReportFile(ReportEndpoint):
    """One download, from one snapshot."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The name decides the type, whatever the client accepts.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[
            SelectionSerializer,
            OpenApiParameter("name", location=OpenApiParameter.PATH, enum=list(files.FILES)),
        ],
        responses={
            **{(200, kind.split(";")[0]): OpenApiTypes.BINARY for kind in files.TYPES.values()},
            202: NOT_YET,
        },
    )
    def get(self, request: Request, study_id: int, name: str) -> HttpResponseBase:
        requested = ReportRequest.of_file(self.member.study, self.asked(SelectionSerializer), name)
        return self.not_yet(requested) or requested.download()
