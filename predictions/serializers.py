from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from predictions import reading, trials
from predictions.forms import MOST_CONTEXT_SENTENCES
from predictions.models import Candidate, Prediction, Run, Trial
from predictions.standing import STATES, Standing

MEASURES = ["pieces", "hit_rank", "target_rank", "surprisal", "entropy", "is_windowed"]
MEASURES += ["is_unknown_word"]
KIND = "`masked` or `left_to_right`. It may be empty until a worker has loaded the model."
WORK = "Follow, cancel or retry it at /api/work/{work}/."


class ModelChoiceSerializer(serializers.Serializer[Any]):
    model = serializers.CharField(
        source="model_name", default="", help_text="A name on the site's list, or else the default."
    )
    mode = serializers.ChoiceField(
        Run.Mode.choices,
        default=Run.Mode.SINGLE_MASK.value,
        help_text="A left-to-right model always gives whole words.",
    )


class NewRunSerializer(ModelChoiceSerializer):
    set = serializers.IntegerField()
    context = serializers.ChoiceField(Run.Context.choices, default=Run.Context.SENTENCE.value)  # type: ignore[assignment]
    context_sentences = serializers.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=MOST_CONTEXT_SENTENCES
    )
    surprisal = serializers.BooleanField(default=True)
    candidates = serializers.BooleanField(
        source="has_candidates", default=True, help_text="If false, it measures only surprisal."
    )
    plain = serializers.BooleanField(
        default=False,
        help_text="No start token and no word-boundary correction. It needs `candidates` false.",
    )
    every_word = serializers.BooleanField(
        default=None, allow_null=True, help_text="Every word's surprisal. It follows `surprisal`."
    )
    context_cosines = serializers.BooleanField(default=True)
    again = serializers.BooleanField(
        default=True, help_text="If false, settings that have a finished run are refused."
    )


class AddedMeasuresSerializer(serializers.Serializer[Any]):
    every_word = serializers.BooleanField(default=False)
    context_cosines = serializers.BooleanField(default=False)

    def validate(self, attrs: dict[str, bool]) -> dict[str, bool]:
        if not any(attrs.values()):
            raise serializers.ValidationError("Set `every_word`, `context_cosines` or both.")
        return attrs


class RunSerializer(serializers.Serializer[Standing]):
    id = serializers.IntegerField(source="run.pk")
    set = serializers.IntegerField(source="run.sentence_set_id")
    label = serializers.CharField(source="run.label")  # type: ignore[assignment]
    model = serializers.CharField(source="run.model")
    revision = serializers.CharField(source="run.revision")
    kind = serializers.CharField(source="run.kind", help_text=KIND)
    mode = serializers.ChoiceField(Run.Mode.choices, source="run.mode")
    context = serializers.ChoiceField(Run.Context.choices, source="run.context")  # type: ignore[assignment]
    context_sentences = serializers.IntegerField(source="run.context_sentences", allow_null=True)
    surprisal = serializers.BooleanField(source="run.surprisal")
    candidates = serializers.BooleanField(source="run.has_candidates")
    plain = serializers.BooleanField(source="run.plain")
    every_word = serializers.BooleanField(source="run.every_word")
    context_cosines = serializers.BooleanField(source="run.context_cosines")
    created_at = serializers.DateTimeField(source="run.created_at")
    state = serializers.ChoiceField(STATES)
    error = serializers.CharField()
    is_outdated = serializers.BooleanField(
        source="run.is_outdated", help_text="It was made in an earlier running text of its set."
    )
    replacement = serializers.IntegerField(
        source="run.replacement_id", allow_null=True, help_text="The run that will take its place."
    )
    predicted = serializers.IntegerField()
    targets = serializers.IntegerField()
    scored = serializers.IntegerField(help_text="Sentences with the surprisal of every word.")
    sentences = serializers.IntegerField(help_text="Those that are to have it.")
    unknown_targets = serializers.IntegerField(help_text="Those that the tokenizer cannot spell.")
    unknown_sentences = serializers.IntegerField(help_text="Those with an unknown token anywhere.")
    work = serializers.CharField(source="run.work", help_text=WORK)


class RunCandidateSerializer(serializers.ModelSerializer[Candidate]):
    class Meta:
        model = Candidate
        fields = ["rank", "text", "kind", "probability", "cosine", "context_cosine"]


class MeasuresSerializer(serializers.ModelSerializer[Prediction]):
    class Meta:
        model = Prediction
        fields = MEASURES


class PredictionSerializer(serializers.ModelSerializer[Prediction]):
    pair = serializers.CharField(source="target.sentence.item.code")
    variant = serializers.CharField(source="target.sentence.variant")
    text = serializers.CharField(source="target.sentence.text")
    word = serializers.CharField(source="target.word")
    region = serializers.CharField(source="target.region")
    start = serializers.IntegerField(source="target.start")
    end = serializers.IntegerField(source="target.end")
    candidates = RunCandidateSerializer(many=True)

    class Meta:
        model = Prediction
        fields = ["target", "pair", "variant", "text", "word", "start", "end", "region"]
        fields += [*MEASURES, "candidates"]


class UnitSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    is_word = serializers.BooleanField(help_text="False for punctuation.")
    surprisal = serializers.FloatField(allow_null=True)


class RegionTotalSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    surprisal = serializers.FloatField(allow_null=True)


class SuppliedWordSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    pieces = serializers.IntegerField()
    probability = serializers.FloatField(allow_null=True)
    surprisal = serializers.FloatField(allow_null=True)
    piece_rank = serializers.IntegerField(
        allow_null=True, help_text="Among the vocabulary's pieces. Null for a word of several."
    )
    rank_in_list = serializers.IntegerField(
        allow_null=True, help_text="Among the words supplied for its gap."
    )


class WordInGapSerializer(SuppliedWordSerializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class ScoredSentenceSerializer(serializers.Serializer[reading.Summary]):
    pair = serializers.CharField(source="sentence.item.code")
    variant = serializers.CharField(source="sentence.variant")
    text = serializers.CharField(source="sentence.text")
    surprisal = serializers.FloatField(source="score.total", allow_null=True, help_text="In bits.")
    is_windowed = serializers.BooleanField(source="score.is_windowed")
    units = UnitSerializer(source="score.units", many=True)
    regions = RegionTotalSerializer(many=True)
    supplied = WordInGapSerializer(allow_null=True, help_text="The word in its `target` region.")


class NewTrialSerializer(ModelChoiceSerializer):
    text = serializers.CharField(max_length=trials.LONGEST)
    supplied_words = serializers.ListField(
        child=serializers.CharField(max_length=trials.LONGEST_WORD),
        max_length=trials.MOST_WORDS,
        default=list,
        help_text="To try in the text's one gap: `___`, or a word in square brackets.",
    )


class TriedWordSerializer(SuppliedWordSerializer):
    cosine = serializers.FloatField(allow_null=True, help_text="With the word in the gap.")
    context_cosine = serializers.FloatField(allow_null=True)


class TrialWordSerializer(serializers.Serializer[reading.ShownWord]):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    prediction = MeasuresSerializer()
    candidates = RunCandidateSerializer(many=True)


class TrialSerializer(serializers.ModelSerializer[Trial]):
    work = serializers.CharField(help_text=WORK)
    kind = serializers.CharField(help_text=KIND)
    gap = serializers.ListField(child=serializers.IntegerField(), help_text="Its start and end.")
    supplied_words = TriedWordSerializer(source="supplied_outcomes", many=True)
    words = serializers.SerializerMethodField(help_text="Empty until a worker has answered.")

    class Meta:
        model = Trial
        fields = ["id", "text", "model", "kind", "mode", "work", "words", "gap", "supplied_words"]

    @extend_schema_field(TrialWordSerializer(many=True))
    def get_words(self, trial: Trial) -> Any:
        return [TrialWordSerializer(word).data for word in reading.trial_words(trial)]
