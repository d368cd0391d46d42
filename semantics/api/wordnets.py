from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from semantics import wordnets
from studies import jobs
from studies.api.base import Listing, OwnerEndpoint, StudyEndpoint
from studies.api.work import StatusSerializer


class LexiconSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField(source="label")
    language = serializers.CharField()
    licence = serializers.CharField()


class WordnetFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="WN-LMF: XML, plain or as .gz, .xz or .tar.xz.")


class Wordnets(Listing, OwnerEndpoint):
    """The wordnets that this site has."""

    serializer_class = LexiconSerializer
    parser_classes = [MultiPartParser]

    def get_queryset(self) -> Any:
        return wordnets.store().lexicons()

    @extend_schema(request=WordnetFileSerializer, responses={202: StatusSerializer})
    def post(self, request: Request) -> Response:
        wordnets.upload(self.validated(WordnetFileSerializer)["file"])
        return Response(StatusSerializer(jobs.status(wordnets.UPLOADS)).data, 202)


class StudyWordnetSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=300, help_text="Empty while the study has none.")
    english = serializers.CharField(read_only=True, help_text="Whose relations it borrows.")
    problem = serializers.CharField(read_only=True, help_text="What is missing, and why.")


class StudyWordnet(StudyEndpoint):
    """The wordnet behind the study's suggestions. Choosing another makes them again."""

    serializer_class = StudyWordnetSerializer

    def get(self, request: Request, study_id: int) -> Response:
        return Response(StudyWordnetSerializer(wordnets.of_study(self.member.study)).data)

    def put(self, request: Request, study_id: int) -> Response:
        wordnets.choose(self.member.study, self.validated()["name"])
        return self.get(request, study_id)
