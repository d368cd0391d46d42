from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from studies.access import ANY_ROLE, study_page
from studies.models import Membership


@study_page(*ANY_ROLE)
def overview(request: HttpRequest, member: Membership) -> HttpResponse:
    return render(request, "base.html")
