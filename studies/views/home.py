from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from studies import access, deletion, members, translating
from studies.forms import NewStudyForm, posted, refusals_on


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    may_create_studies = members.may_create_studies(user)
    # With the form for a new study, this is an admin's page.
    if not may_create_studies:
        translating.follow_reader(request)
    form = NewStudyForm(**posted(request, "create"))
    if form.is_valid():
        members.require_may_create_studies(user)
        with refusals_on(form):
            study = members.create_study(user, form.cleaned_data["name"], form.chosen_language())
            return redirect("workflows:overview", study.pk)
    context = {
        "memberships": access.memberships(user).order_by("-study_id"),
        "deleted": deletion.restorable(user),
        "form": form if may_create_studies else None,
    }
    return render(request, "studies/home.html", context)


@login_required
@require_POST
def restore(request: HttpRequest, study_id: int) -> HttpResponse:
    deletion.restore(access.signed_in(request), study_id)
    return redirect("studies:home")
