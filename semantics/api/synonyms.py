from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from semantics import synonyms
from semantics.api.methods import SimilarityEndpoint, SimilarWordSerializer
from semantics.models import Sitting, SynonymTest
from semantics.science.questions import OUTCOMES
from studies.api.base import Deleting, Listing


class SynonymTestSerializer(serializers.ModelSerializer[SynonymTest]):
    file = serializers.FileField(write_only=True, help_text="word,pos,a,b,c,d,answer")

    class Meta:
        model = SynonymTest
        fields = ["id", "name", "created_at", "work", "file"]
        read_only_fields = ["name", "created_at"]


class TestEndpoint(SimilarityEndpoint):
    serializer_class = SynonymTestSerializer

    def get_queryset(self) -> QuerySet[SynonymTest]:
        return self.member.study.synonym_tests.defer("questions").order_by("created_at")


class Tests(Listing, TestEndpoint):
    """Files of synonym questions. Each of the study's methods answers a new one."""

    parser_classes = [MultiPartParser]

    @extend_schema(responses={202: SynonymTestSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        test = synonyms.add(self.member.study, self.validated()["file"])
        return Response(SynonymTestSerializer(test).data, 202)


class OneTest(Deleting, TestEndpoint):
    @extend_schema(request=None, responses={202: SynonymTestSerializer}, operation_id="ask_again")
    def post(self, request: Request, **parts: Any) -> Response:
        """Puts the questions to the methods that have not answered them yet."""
        test = self.get_object()
        synonyms.put_to_methods(test)
        return Response(SynonymTestSerializer(test).data, 202)

    def perform_destroy(self, instance: Any) -> None:
        synonyms.delete(instance)


class SynonymScoreSerializer(serializers.Serializer[Any]):
    category = serializers.CharField(help_text="A part of speech, or `all`.")
    right = serializers.IntegerField()
    wrong = serializers.IntegerField()
    ties = serializers.IntegerField()
    unknown = serializers.IntegerField()
    total = serializers.IntegerField()
    accuracy = serializers.FloatField()
    interval = serializers.ListField(child=serializers.FloatField(), help_text="Wilson's, at 95%.")


class SittingSerializer(serializers.ModelSerializer[Sitting]):
    scores = SynonymScoreSerializer(many=True)

    class Meta:
        model = Sitting
        fields = ["id", "label", "scores"]


class Sittings(Listing, SimilarityEndpoint):
    """Each method's accuracy on the test, the best first."""

    serializer_class = SittingSerializer

    def get_queryset(self) -> Any:
        tests = self.member.study.synonym_tests
        return synonyms.ranking(get_object_or_404(tests, pk=self.kwargs["pk"]))


class SynonymAnswerSerializer(serializers.Serializer[Any]):
    word = serializers.CharField()
    category = serializers.CharField()
    choices = SimilarWordSerializer(many=True)
    answer = serializers.CharField()
    outcome = serializers.ChoiceField(OUTCOMES)


class Answers(Listing, SimilarityEndpoint):
    """One method's similarities for each question."""

    serializer_class = SynonymAnswerSerializer

    def get_queryset(self) -> Any:
        ours = Sitting.objects.filter(test__study=self.member.study)
        return get_object_or_404(ours, pk=self.kwargs["pk"]).answers
