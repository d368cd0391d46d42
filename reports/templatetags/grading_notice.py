from typing import Any

from django import template

from annotation import holdups, progress
from reports.requesting import ReportRequest
from studies.models import Membership

register = template.Library()


@register.inclusion_tag("reports/grading_notice.html")
def grading_notice(requested: ReportRequest, member: Membership) -> dict[str, Any]:
    """Says what keeps the report from counting more items, and where to see to it."""
    ungraded = requested.document["ungraded"]
    if not ungraded["count"]:
        return {}
    total, done = progress.graded_targets(member.study_id)
    return {
        "study_progress": {"total": total, "done": done},
        "count": ungraded["count"],
        "item_noun": requested.document["item_noun"],
        "holdups": holdups.of_targets(member.study_id, ungraded["first"]),
        "member": member,
    }
