from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora import storing
from corpora.api.sets import names, query
from corpora.curation import Unconfirmed
from corpora.designs import Design
from corpora.desk import accepting, applying, missing, origins, starting
from corpora.models import Item, Sentence, SentenceSet
from studies import jobs
from studies.api.base import ManagingEndpoint


class SiblingSerializer(serializers.Serializer[Any]):
    variant = serializers.CharField()
    name = serializers.SerializerMethodField(help_text="The variant, as pages show it.")
    text = serializers.CharField()

    def get_name(self, sentence: Sentence) -> str:
        return Design.label(sentence.variant)


class PhrasedTextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    phrases = names(help_text="Joined with nothing between them, they are the text.")
    capitalised = names(help_text="The words that keep their capital inside a sentence.")


class RuleSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(source="value")
    name = serializers.CharField(source="label")


class MissingVariantSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="item.pk", help_text="The item's.")
    code = serializers.CharField(source="item.code", help_text="Its id in the file.")
    position = serializers.IntegerField(source="item.position")
    domain = serializers.CharField(source="item.domain")
    structures = names(source="item.structures")
    variant = serializers.CharField(help_text="The one that it lacks.")
    sentences = SiblingSerializer(source="siblings", many=True, help_text="The original first.")
    original = PhrasedTextSerializer()
    draft = PhrasedTextSerializer(allow_null=True, help_text="Null if no rule applies.")
    rules = RuleSerializer(many=True)
    explanation = serializers.CharField(help_text="Where the draft is from, or why there is none.")
    is_parsing = serializers.BooleanField(help_text="Ask again soon, for its draft and phrases.")


class MissingFilterSerializer(serializers.Serializer[Any]):
    variant = serializers.CharField(
        required=False, help_text="Without it, `canonical` or else the first that is missing."
    )
    start = serializers.IntegerField(
        required=False, help_text="Leave out the items before this id."
    )


class RefusedTextSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    pair = serializers.IntegerField(source="item_id")
    code = serializers.CharField(source="item.code")
    variant = serializers.CharField()
    text = serializers.CharField()
    draft = serializers.CharField(source="offered_draft", allow_blank=True)
    problem = serializers.CharField()


class DeskSerializer(serializers.Serializer[Any]):
    pair_count = serializers.IntegerField()
    missing = serializers.DictField(
        child=serializers.IntegerField(), help_text="How many items lack each variant."
    )
    written = serializers.DictField(
        child=serializers.IntegerField(),
        help_text="Sentences from the desk: `unchanged` drafts, `edited` ones, `without_draft`.",
    )
    waiting = serializers.IntegerField(help_text="Accepted texts that a worker has yet to store.")
    work = serializers.CharField(help_text="The group of those jobs, for /api/work/.")
    holdup = serializers.CharField(allow_blank=True, help_text="Why they are not being stored.")
    obstacle = serializers.CharField(allow_blank=True, help_text="Why none can be accepted now.")
    refused = RefusedTextSerializer(many=True, help_text="Those that it could not store.")
    warnings = names(help_text="What writing the missing variants would cost the set's runs.")


class DismissalSerializer(serializers.Serializer[Any]):
    refused = serializers.IntegerField(help_text="The id of a refused text.")


class AcceptSerializer(serializers.Serializer[Any]):
    variant = serializers.CharField()
    text = serializers.CharField()
    draft = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="The listed draft's text, if its writer was shown it. The methods count by it.",
    )
    original = serializers.CharField(
        required=False, help_text="The listed original's text. If it has changed, you get a 409."
    )
    replaces = names(
        required=False, max_length=1_000, help_text="Texts of this variant that may be replaced."
    )
    confirmed = serializers.BooleanField(
        required=False,
        help_text="Without it, a text that repeats another variant's, or that touches judgements "
        "or runs, gets a 409 that says how.",
    )


class AcceptedSerializer(serializers.Serializer[Any]):
    work = serializers.CharField(help_text="The group of the job that stores it, for /api/work/.")


class NotAcceptedSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    warnings = names(required=False, help_text="If `confirmed` is all that it lacks.")
    theirs = serializers.CharField(required=False, help_text="The variant's text, if it has one.")
    obstacle = serializers.CharField(required=False, help_text="Why it must be sent again later.")


class SetDeskEndpoint(ManagingEndpoint):
    def get_queryset(self) -> QuerySet[SentenceSet]:
        return self.member.study.sets.filter(is_ready=True)


class Desk(SetDeskEndpoint):
    serializer_class = DeskSerializer

    def get(self, request: Request, study_id: int, pk: int) -> Response:
        """How far the writing of a set's missing variants is."""
        sentence_set = self.get_object()
        acceptances = missing.acceptances(sentence_set)
        lacking = missing.counts(sentence_set)
        status = jobs.status(applying.work(sentence_set))
        state = {
            "pair_count": sentence_set.item_count,
            "missing": lacking,
            "written": origins.count(sentence_set),
            "waiting": acceptances.waiting().count(),
            "work": status.group,
            "holdup": "No worker is running." if status.no_worker else status.error,
            "obstacle": storing.why_not_idle(sentence_set),
            "refused": acceptances.refused().select_related("item"),
            "warnings": accepting.costs_to_runs(sentence_set, lacking),
        }
        return Response(DeskSerializer(state).data)

    @extend_schema(parameters=[DismissalSerializer])
    def delete(self, request: Request, study_id: int, pk: int) -> Response:
        """Dismisses a text that could not be stored."""
        refused = missing.acceptances(self.get_object()).refused()
        refused.filter(pk=query(request, DismissalSerializer)["refused"]).delete()
        return Response(status=204)


class MissingVariants(SetDeskEndpoint):
    serializer_class = MissingVariantSerializer

    @extend_schema(
        parameters=[MissingFilterSerializer], responses=MissingVariantSerializer(many=True)
    )
    def get(self, request: Request, study_id: int, pk: int) -> Response:
        """The items that lack a variant, in order, each with any draft of it."""
        sentence_set = self.get_object()
        asked = query(request, MissingFilterSerializer)
        variant = asked.get("variant") or missing.usual_variant(
            sentence_set.design, missing.counts(sentence_set)
        )
        items = missing.items(sentence_set, variant)
        if "start" in asked and (first := sentence_set.items.filter(pk=asked["start"]).first()):
            items = items.filter(position__gte=first.position)
        starts = starting.starts(sentence_set, self.paginate_queryset(items) or [], variant)
        return self.get_paginated_response(MissingVariantSerializer(starts, many=True).data)


class Accept(ManagingEndpoint):
    serializer_class = AcceptSerializer

    @extend_schema(responses={202: AcceptedSerializer, 409: NotAcceptedSerializer})
    def post(self, request: Request, study_id: int, pk: int) -> Response:
        """Accepts a text for a variant that the item lacks. Sent again, it does nothing."""
        # Removed items too, so that the answer can say so.
        items = Item.objects.filter(sentence_set__study=self.member.study)
        item = get_object_or_404(items, pk=pk, sentence_set__is_ready=True)
        try:
            accepting.accept(item, **self.validated())
        except Unconfirmed as refusal:
            return Response({"detail": str(refusal), "warnings": str(refusal).splitlines()}, 409)
        except accepting.AlreadyWritten as refusal:
            return Response({"detail": str(refusal), "theirs": refusal.theirs}, 409)
        except accepting.MustWait as refusal:
            return Response({"detail": str(refusal), "obstacle": str(refusal)}, 409)
        return Response({"work": applying.work(item.sentence_set)}, 202)
