from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies import access, tokens
from studies.api.base import Deleting, Endpoint, Listing
from studies.models import ApiToken


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]
        read_only_fields = ["created_at"]


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown only here.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class TokenEndpoint(Endpoint):
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return access.signed_in(self.request).tokens.order_by("pk")


class Tokens(Listing, TokenEndpoint):
    """Your API tokens."""

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        row, token = tokens.issue_api_token(access.signed_in(request), self.validated()["name"])
        return Response({**TokenSerializer(row).data, "token": token}, 201)


class OneToken(Deleting, TokenEndpoint):
    """Revokes a token."""
