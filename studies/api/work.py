"""Progress of background work, and the buttons beside it."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies import access, jobs
from studies.api.base import Endpoint
from studies.models import Job, Role
from studies.templatetags.lacuna import describe


class StatusSerializer(serializers.Serializer[jobs.Status]):
    group = serializers.CharField()
    state = serializers.ChoiceField(Job.State.choices)
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    seconds_left = serializers.IntegerField(allow_null=True)
    no_worker = serializers.BooleanField()
    error = serializers.CharField()
    summary = serializers.SerializerMethodField()

    def get_summary(self, status: jobs.Status) -> str:
        return describe(status)


class WorkActionSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField(["cancel", "retry"])


class Work(Endpoint):
    serializer_class = StatusSerializer

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        job = Job.objects.filter(group=self.kwargs["group"]).first()
        if job is None:
            raise Http404
        user, writes = access.signed_in(request), request.method == "POST"
        if job.study_id:
            access.membership(user, job.study_id, [Role.ADMIN] if writes else access.SEES_RESULTS)
        elif writes:
            access.require_owner(user)

    def get(self, request: Request, group: str) -> Response:
        return Response(StatusSerializer(jobs.status(group)).data)

    @extend_schema(request=WorkActionSerializer)
    def post(self, request: Request, group: str) -> Response:
        action = self.validated(WorkActionSerializer)["action"]
        {"cancel": jobs.cancel, "retry": jobs.retry}[action](group)
        return self.get(request, group)
