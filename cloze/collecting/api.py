from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cloze import groups
from cloze.collecting import managing, progress, texts
from cloze.collecting.admin_pages import address_of
from cloze.collecting.choosing import MOST_GAPS, Choice
from cloze.models import Answer, Collection, Group, Participant
from cloze.models.answers import LONGEST_NAME
from studies.api.base import Deleting, Listing, ManagingEndpoint
from studies.errors import Refusal


def some(child: Any, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=child, required=False, max_length=MOST_GAPS, **options)


class GapChoiceSerializer(serializers.Serializer[Choice]):
    variants = some(serializers.CharField())
    categories = some(serializers.CharField())
    pairs = some(serializers.CharField(), source="item_codes", help_text="Ids, as in the file.")
    targets = some(serializers.IntegerField(min_value=1, max_value=2**62), source="target_ids")
    only_last = serializers.BooleanField(required=False, help_text="Of each sentence.")
    most_items = serializers.IntegerField(required=False, min_value=1)


class NewCollectionSerializer(serializers.ModelSerializer[Collection]):
    set = serializers.IntegerField()
    name = serializers.CharField(max_length=LONGEST_NAME, help_text="Of the new group.")
    saw = serializers.ChoiceField(Group.Saw.choices)
    gaps = GapChoiceSerializer(required=False, help_text="By default, all the set's gaps.")

    class Meta:
        model = Collection
        fields = ["set", "name", "saw", "gaps", *managing.SETTINGS]


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    is_open = serializers.BooleanField(source="link.is_open", default=False)
    address = serializers.SerializerMethodField(help_text="Null until it is first opened.")

    class Meta:
        model = Collection
        fields = ["id", "group", "is_open", "address", *managing.SETTINGS]
        read_only_fields = ["group"]

    def get_address(self, collection: Collection) -> str | None:
        return address_of(self.context["request"], collection)

    def to_representation(self, instance: Collection) -> dict[str, Any]:
        shown = super().to_representation(instance) | texts.of(instance)
        # With no link yet, the field alone would give null.
        return shown | {"is_open": bool(shown["is_open"])}


class CollectionProgressSerializer(serializers.Serializer[progress.CollectionProgress]):
    gaps = serializers.IntegerField()
    full_gaps = serializers.IntegerField(help_text="Those with all the answers wanted.")
    fewest_answers = serializers.IntegerField(help_text="In any one gap.")
    answers = serializers.IntegerField(help_text="Without those beyond what a gap wants.")
    answers_wanted = serializers.IntegerField()
    participants = serializers.IntegerField()
    finished = serializers.IntegerField()
    excluded = serializers.IntegerField()
    people_needed = serializers.IntegerField(help_text="At least, from here on.")


class ParticipantSerializer(serializers.Serializer[Participant]):
    number = serializers.IntegerField(read_only=True)
    pseudonym = serializers.CharField(read_only=True)
    recruiter_id = serializers.CharField(
        read_only=True, allow_null=True, help_text="Null after an archive's import."
    )
    consented_at = serializers.DateTimeField(read_only=True)
    finished_at = serializers.DateTimeField(read_only=True, allow_null=True)
    answer_count = serializers.IntegerField(read_only=True)
    is_excluded = serializers.BooleanField()


class OwnAnswerSerializer(serializers.ModelSerializer[Answer]):
    class Meta:
        model = Answer
        fields = ["target", "text"]


class ParticipantWithAnswersSerializer(ParticipantSerializer):
    answers = OwnAnswerSerializer(many=True, read_only=True)


class CollectionEndpoint(ManagingEndpoint):
    serializer_class: Any = CollectionSerializer

    def get_queryset(self) -> QuerySet[Collection]:
        return managing.collections_of(self.member.study)


class Collections(Listing, CollectionEndpoint):
    """The study's links for collecting answers. Deleting its group deletes one."""

    @extend_schema(request=NewCollectionSerializer, responses={201: CollectionSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Makes a group, and a collection for it, which is closed until `is_open` is set."""
        asked = self.validated(NewCollectionSerializer)
        sentence_set = groups.open_sets(self.member.study).filter(pk=asked.pop("set")).first()
        if not sentence_set:
            raise Refusal("The study has no such set, or it is archived or still being imported.")
        made = managing.create(sentence_set, choice=Choice(**asked.pop("gaps", {})), **asked)
        return Response(self.get_serializer(made).data, status=201)


class OneCollection(CollectionEndpoint):
    def get(self, request: Request, **parts: int) -> Response:
        """One collection, with its link's address."""
        return Response(self.get_serializer(self.get_object()).data)

    def patch(self, request: Request, **parts: int) -> Response:
        """Changes its numbers or texts, or opens or closes its link."""
        collection, asked = self.get_object(), self.validated(partial=True)
        link = asked.pop("link", None)
        with transaction.atomic():
            managing.change(collection, **asked)
            if link:
                managing.set_open(collection, link["is_open"])
        return self.get(request)


class CollectionProgress(CollectionEndpoint):
    serializer_class = CollectionProgressSerializer

    def get(self, request: Request, **parts: int) -> Response:
        """How many answers and people it has, and still needs."""
        return Response(self.get_serializer(progress.progress_of(self.get_object())).data)


class ParticipantEndpoint(ManagingEndpoint):
    serializer_class: Any = ParticipantSerializer
    lookup_field = "number"

    def get_queryset(self) -> QuerySet[Participant]:
        collections = managing.collections_of(self.member.study)
        return progress.participants_of(get_object_or_404(collections, pk=self.kwargs["pk"]))


class Participants(Listing, ParticipantEndpoint):
    """Everyone who consented, with the recruiter's id."""


class OneParticipant(Deleting, ParticipantEndpoint):
    """One participant. Deleting erases them, their answers and the study's stored downloads."""

    serializer_class = ParticipantWithAnswersSerializer

    def get(self, request: Request, **parts: int) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    def patch(self, request: Request, **parts: int) -> Response:
        """Excludes them, or counts them again."""
        managing.set_excluded(self.get_object(), self.validated()["is_excluded"])
        return self.get(request)

    def perform_destroy(self, instance: Participant) -> None:
        managing.erase(instance)
