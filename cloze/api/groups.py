from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cloze import asking, browsing, export, groups, merging
from cloze.models import Group, Merge
from cloze.tally import LONGEST_ANSWER
from corpora.api.sets import DOWNLOAD, query
from corpora.models import Target
from studies.api.base import Deleting, Listing, StudyEndpoint


class GroupSerializer(serializers.ModelSerializer[Group]):
    set = serializers.IntegerField(source="sentence_set_id")
    saw = serializers.CharField(help_text="`both` sides of the gap, or only the `left`.")
    work = serializers.CharField(help_text="The group of its jobs, for /api/work/.")

    class Meta:
        model = Group
        fields = ["id", "set", "name", "saw", "created_at", "work"]


class ModelValueSerializer(serializers.Serializer[browsing.ModelMeasures]):
    run = serializers.IntegerField()
    probability = serializers.FloatField(allow_null=True)
    cosine = serializers.FloatField(allow_null=True)
    context_cosine = serializers.FloatField(allow_null=True)


class GivenWordSerializer(serializers.Serializer[browsing.GivenWord]):
    word = serializers.CharField()
    rank = serializers.IntegerField(help_text="The first five are the group's candidates.")
    count = serializers.IntegerField(allow_null=True)
    probability = serializers.FloatField(help_text="Its cloze probability.")
    is_identical = serializers.BooleanField()
    model = ModelValueSerializer(allow_null=True, help_text="Null until a worker has it.")


class MergeSerializer(serializers.Serializer[Merge]):
    word = serializers.CharField(max_length=LONGEST_ANSWER)
    meant = serializers.CharField(
        max_length=LONGEST_ANSWER, allow_null=True, help_text="Null undoes a merge."
    )


class AnsweredGapSerializer(serializers.Serializer[Any]):
    target = serializers.IntegerField(source="target.pk")
    pair = serializers.CharField(source="target.sentence.item.code")
    variant = serializers.CharField(source="target.sentence.variant")
    text = serializers.CharField(source="target.sentence.text")
    word = serializers.CharField(source="target.word")
    start = serializers.IntegerField(source="target.start")
    end = serializers.IntegerField(source="target.end")
    answers = serializers.IntegerField(allow_null=True, help_text="Null if only shares are known.")
    blanks = serializers.IntegerField(allow_null=True)
    cloze = serializers.FloatField(allow_null=True, help_text="The hidden word's probability.")
    entropy = serializers.FloatField(allow_null=True, help_text="In bits.")
    words = GivenWordSerializer(many=True)
    merges = MergeSerializer(many=True)


class GroupEndpoint(StudyEndpoint):
    serializer_class: Any = GroupSerializer

    def get_queryset(self) -> QuerySet[Group]:
        return groups.groups_of(self.member.study)


class Groups(Listing, GroupEndpoint):
    """The study's groups of people."""


class OneGroup(Deleting, GroupEndpoint):
    """A group of people. Deleting it deletes its answers, and keeps all judgements."""

    def get(self, request: Request, study_id: int, pk: int) -> Response:
        return Response(GroupSerializer(self.get_object()).data)

    def perform_destroy(self, instance: Group) -> None:
        groups.delete_group(instance)


class GroupResumption(GroupEndpoint):
    @extend_schema(request=None)
    def post(self, request: Request, study_id: int, pk: int) -> Response:
        """Counts the group's answers afresh, and has each run give the values that it lacks."""
        groups.resume(group := self.get_object())
        return Response(GroupSerializer(group).data)


class Gaps(GroupEndpoint):
    @extend_schema(
        parameters=[asking.GapSearchSerializer], responses=AnsweredGapSerializer(many=True)
    )
    def get(self, request: Request, study_id: int, pk: int) -> Response:
        """The gaps that the group filled, in the set's order, each with all its words."""
        group, asked = self.get_object(), query(request, asking.GapSearchSerializer)
        targets: Any = self.paginate_queryset(browsing.answered_targets(group, asked["q"]))
        gaps = browsing.gaps(group, targets, asking.chosen_run(group, asked))
        return self.get_paginated_response(AnsweredGapSerializer(gaps, many=True).data)


class OneGap(GroupEndpoint):
    serializer_class = AnsweredGapSerializer

    def found(self) -> tuple[Group, Target]:
        group = self.get_object()
        targets = browsing.answered_targets(group)
        return group, get_object_or_404(targets, pk=self.kwargs["target_id"])

    @extend_schema(parameters=[asking.RunChoiceSerializer])
    def get(self, request: Request, **parts: int) -> Response:
        """One gap, by its target's id."""
        group, target = self.found()
        run = asking.chosen_run(group, query(request, asking.RunChoiceSerializer))
        return Response(AnsweredGapSerializer(browsing.gaps(group, [target], run)[0]).data)

    @extend_schema(request=MergeSerializer)
    def post(self, request: Request, **parts: int) -> Response:
        """Counts a misspelling in this gap as the word that was meant."""
        group, target = self.found()
        asked = self.validated(MergeSerializer)
        if asked["meant"] is None:
            merging.unmerge(group, target, asked["word"])
        else:
            merging.merge(group, target, **asked)
        return self.get(request)


class GroupDownload(GroupEndpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client may accept only CSV, and errors are still JSON.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(parameters=[asking.GroupFileSerializer], responses=DOWNLOAD)
    def get(self, request: Request, study_id: int, pk: int) -> HttpResponseBase:
        """A row for each word of each gap, or for each answer as it was typed."""
        group, asked = self.get_object(), query(request, asking.GroupFileSerializer)
        run = asking.chosen_run(group, asked)
        return export.download(group, asked["table"], asked["format"], run)
