"""What the annotator's and the admin's cards have in common."""

from typing import Any

from rest_framework import serializers

from annotation.scale import Step

LONGEST_COMMENT = 2000


def step_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=min(Step).value, max_value=max(Step).value, **options)


class SettledSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    reason = serializers.CharField()


class WordSerializer(serializers.Serializer[Any]):
    word = serializers.CharField(help_text="The key to use in `steps`.")
    text = serializers.CharField()
    step = step_field(allow_null=True, help_text="As last saved.")


class CardBaseSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    before = serializers.CharField(help_text="The sentence up to the target.")
    word = serializers.CharField()
    after = serializers.CharField()
    analysis = serializers.CharField()
    settled = SettledSerializer(many=True, help_text="Candidates that are 0 by rule.")
    comment = serializers.CharField()
    version = serializers.IntegerField()


class SaveBaseSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(
        min_value=1,
        max_value=2**53,
        help_text="Only a higher one than the card's has any effect, so requests can be repeated. "
        "The pages use the time in milliseconds.",
    )
    comment = serializers.CharField(max_length=LONGEST_COMMENT, allow_blank=True, default="")
