from dataclasses import asdict, replace
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import history, leaving_out, plans, progress, tasks
from annotation.api.shapes import step_field
from annotation.models import Change, Plan
from annotation.roles_and_limits import LARGEST_NUMBER, RUNS_THE_TEAM
from annotation.scale import LONGEST_EXAMPLE, LONGEST_LABEL, MOST_STEPS, PaperScale
from studies import access
from studies.api.base import Listing, StudyEndpoint


class ScaleRowSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    step = step_field()
    value = serializers.FloatField()
    example = serializers.CharField()


class OwnStepSerializer(serializers.Serializer[Any]):
    label = serializers.CharField(max_length=LONGEST_LABEL)  # type: ignore[assignment]
    value = serializers.FloatField()
    example = serializers.CharField(max_length=LONGEST_EXAMPLE, allow_blank=True, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A PATCH makes every field optional, even here.
        if not {"label", "value"} <= attrs.keys():
            raise serializers.ValidationError("Each step needs a label and a value.")
        return attrs


class PlanSerializer(serializers.ModelSerializer[Plan]):
    scale = serializers.SerializerMethodField()
    scale_fingerprint = serializers.CharField(source="scale.fingerprint", read_only=True)
    is_scale_fixed = serializers.SerializerMethodField(help_text="Only its values can change.")
    steps = serializers.ListField(
        source="own_steps",
        child=OwnStepSerializer(),
        max_length=MOST_STEPS,
        help_text="The study's own scale, from its bottom step up. Empty for Table 1.",
    )
    values = serializers.DictField(
        child=serializers.FloatField(),
        write_only=True,
        help_text="New values, by the `name` of a row of `scale`. Those of Table 1 are "
        f"{', '.join(row.name for row in PaperScale({}).rows)}.",
    )

    class Meta:
        model = Plan
        fields = [
            *plans.SETTINGS,
            "scale",
            "scale_fingerprint",
            "is_scale_fixed",
            "steps",
            "values",
        ]

    @extend_schema_field(ScaleRowSerializer(many=True))
    def get_scale(self, plan: Plan) -> Any:
        return ScaleRowSerializer(plan.scale_in(plan.study.language).rows, many=True).data

    def get_is_scale_fixed(self, plan: Plan) -> bool:
        return plans.has_grading_started(plan.study_id)


class OverviewSerializer(serializers.Serializer[Any]):
    total = serializers.IntegerField(help_text="Targets that need people.")
    done = serializers.IntegerField(help_text="Those of them that are graded.")
    own = serializers.IntegerField(help_text="The targets that you have graded.")
    hours_left = serializers.FloatField(
        allow_null=True, help_text="Of the whole team's work, at its pace. Null until it has one."
    )


class AnnotatorSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="member.pk", read_only=True)
    name = serializers.CharField(source="member.name", read_only=True)
    number = serializers.IntegerField(source="member.number", read_only=True)
    is_left_out = serializers.BooleanField()
    saved = serializers.IntegerField(read_only=True, help_text="The targets that they graded.")
    imported = serializers.IntegerField(read_only=True, help_text="Targets from spreadsheets.")
    skipped = serializers.IntegerField(read_only=True)
    held = serializers.IntegerField(read_only=True)
    seconds_each = serializers.FloatField(read_only=True, allow_null=True)
    last_saved_at = serializers.DateTimeField(read_only=True, allow_null=True)


class EstimateSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    reason = serializers.CharField(help_text="Why the value or its 95% interval is undefined.")


class CoupleSerializer(serializers.Serializer[Any]):
    annotators = serializers.ListField(child=serializers.IntegerField())
    words = serializers.IntegerField()
    kappa = EstimateSerializer()


class ReliabilitySerializer(serializers.Serializer[Any]):
    words = serializers.IntegerField()
    ordinal = EstimateSerializer()
    nominal = EstimateSerializer()
    couples = CoupleSerializer(many=True)
    confusion = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))


class ShareSerializer(serializers.Serializer[Any]):
    total = serializers.IntegerField()
    equal = serializers.IntegerField()


class OwnShareSerializer(ShareSerializer):
    annotator = serializers.IntegerField()


class MatchesSerializer(ShareSerializer):
    annotators = OwnShareSerializer(many=True)


class TeamFiguresSerializer(serializers.Serializer[Any]):
    unaided = ReliabilitySerializer(help_text="Judgements made with no step proposed.")
    all = ReliabilitySerializer()
    shown = MatchesSerializer(help_text="Judgements against the suggestion on screen.")
    hidden = MatchesSerializer(help_text="Judgements against a suggestion that was not shown.")
    carried = MatchesSerializer(help_text="Judgements against a step from another variant.")
    checks = MatchesSerializer(help_text="Answers to checks against the admin's.")


class AgreementSerializer(serializers.Serializer[Any]):
    is_current = serializers.BooleanField(help_text="If not, ask again shortly.")
    computed_at = serializers.DateTimeField(allow_null=True)
    figures = TeamFiguresSerializer(allow_null=True, help_text="People go by their `number`.")


class ChangeSerializer(serializers.ModelSerializer[Change]):
    name = serializers.CharField(source="member.name")

    class Meta:
        model = Change
        fields = ["at", "member", "name", "target", "kind", "subject", "before", "after"]


class HistoryFilterSerializer(serializers.Serializer[Any]):
    member = serializers.IntegerField(min_value=1, max_value=LARGEST_NUMBER, required=False)
    target = serializers.IntegerField(min_value=1, max_value=LARGEST_NUMBER, required=False)


class AdminEndpoint(StudyEndpoint):
    read_roles = write_roles = RUNS_THE_TEAM


class GradingPlan(StudyEndpoint):
    """The guidelines, the scale, the budget, and how many annotators see each target."""

    read_roles = access.ANY_ROLE
    write_roles = RUNS_THE_TEAM
    serializer_class = PlanSerializer

    def get(self, request: Request, study_id: int) -> Response:
        return Response(self.shown(Plan.of(study_id)))

    def patch(self, request: Request, study_id: int) -> Response:
        changes = self.validated(partial=True)
        plan = plans.update(self.member, steps=changes.pop("own_steps", None), **changes)
        return Response(self.shown(plan))

    def shown(self, plan: Plan) -> Any:
        plan.study = self.member.study
        return PlanSerializer(plan).data | {"guidelines": plan.shown_guidelines}


class Progress(StudyEndpoint):
    read_roles = access.ANY_ROLE
    serializer_class = OverviewSerializer

    def get(self, request: Request, study_id: int) -> Response:
        forecast = {"hours_left": progress.forecast(study_id).hours}
        return Response(asdict(progress.overview(self.member)) | forecast)


class Annotators(Listing, AdminEndpoint):
    """Progress and pace."""

    serializer_class = AnnotatorSerializer

    def get_queryset(self) -> Any:
        return progress.annotators(self.member.study)


class OneAnnotator(AdminEndpoint):
    serializer_class = AnnotatorSerializer

    def put(self, request: Request, study_id: int, pk: int) -> Response:
        """Leaves an annotator out of reports and agreement, or counts them again."""
        annotator = leaving_out.find_annotator(self.member.study, pk)
        is_left_out = self.validated()["is_left_out"]
        leaving_out.set_left_out(self.member, pk, is_left_out)
        return Response(AnnotatorSerializer(replace(annotator, is_left_out=is_left_out)).data)


class Agreement(AdminEndpoint):
    serializer_class = AgreementSerializer

    def get(self, request: Request, study_id: int) -> Response:
        """The latest figures. A worker computes new ones when they are behind."""
        summary = tasks.summary(self.member.study, Plan.of(study_id).scale)
        return Response(AgreementSerializer(summary).data)


class HistoryListing(Listing, AdminEndpoint):
    """Every change, newest first."""

    serializer_class = ChangeSerializer

    def get_queryset(self) -> QuerySet[Change]:
        filters = HistoryFilterSerializer(data=self.request.query_params)
        filters.is_valid(raise_exception=True)
        return history.changes(self.member.study, **filters.validated_data)

    @extend_schema(parameters=[HistoryFilterSerializer])
    def get(self, request: Request, **parts: Any) -> Response:
        return self.list(request)
