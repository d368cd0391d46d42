"""What cards and cases have in common."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from annotation.roles_and_limits import LARGEST_NUMBER, LONGEST_COMMENT
from annotation.saves import Overtaken, Save
from annotation.scale import MOST_STEPS
from studies import translating
from studies.api.base import StudyEndpoint

SAW_HELP = (
    "The values that you saw. If one has changed, the answer is 409, with `now`. "
    "With `saw`, the fields and words that you leave out stay as they are."
)


def step_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MOST_STEPS - 1, **options)


class SettledSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    reason = serializers.CharField()


class CandidateWordSerializer(serializers.Serializer[Any]):
    word = serializers.CharField(help_text="The key to use in `steps`.")
    text = serializers.CharField()
    step = step_field(allow_null=True, help_text="As last saved.")


class ShownTargetSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    fingerprint = serializers.CharField(help_text="To send back in `saw`.")
    before = serializers.CharField(help_text="The sentence up to the target.")
    word = serializers.CharField()
    after = serializers.CharField()
    analysis = serializers.CharField()
    settled = SettledSerializer(many=True, help_text="Candidates that are 0 by rule.")
    scale = serializers.CharField(help_text="The fingerprint of the study's scale.")
    comment = serializers.CharField()
    version = serializers.IntegerField()


def comment_field() -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_COMMENT, allow_blank=True, required=False)


class ValuesSerializer(serializers.Serializer[Any]):
    fingerprint = serializers.CharField(required=False, max_length=64)
    steps = serializers.DictField(child=step_field(allow_null=True), required=False)
    comment = comment_field()


class SaveBaseSerializer(serializers.Serializer[Any]):
    """A subclass adds `saw` and the fields that can change."""

    # What a save without `saw` sets the fields to that it leaves out.
    defaults: dict[str, Any]

    key = serializers.CharField(
        max_length=40, default="", help_text="With `saw`: names this save, so that it acts once."
    )
    version = serializers.IntegerField(
        min_value=1,
        max_value=LARGEST_NUMBER,
        required=False,
        help_text="Without `saw`: only a higher one than the stored one has any effect. "
        "Use the time in milliseconds.",
    )
    scale = serializers.CharField(
        max_length=64,
        required=False,
        help_text="The fingerprint of the scale that the steps were chosen on. Table 1 by default.",
    )
    comment = comment_field()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "saw" not in attrs and "version" not in attrs:
            raise serializers.ValidationError({"version": "Send either `saw` or `version`."})
        return attrs if "saw" in attrs else self.defaults | attrs


def as_save(validated: dict[str, Any]) -> Save:
    changes = dict(validated)
    about_it = {}
    for name in ("saw", "key", "version", "scale"):
        if name in changes:
            about_it[name] = changes.pop(name)
    return Save(changes, **about_it)


class SavingEndpoint(StudyEndpoint):
    def dispatch(self, request: HttpRequest, *arguments: Any, **parts: Any) -> HttpResponseBase:
        translating.follow_page(request)
        return super().dispatch(request, *arguments, **parts)

    def handle_exception(self, exc: Exception) -> Response:
        """An overtaken save is told how the target stands, so that its sender can choose."""
        response = super().handle_exception(exc)
        if isinstance(exc, Overtaken):
            response.data["now"] = exc.now
        return response
