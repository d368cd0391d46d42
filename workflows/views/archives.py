from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from studies import access, members
from studies.forms import posted, refusals_on
from workflows.archives import transfers
from workflows.forms import ImportForm, WhichMemberForm
from workflows.models import Import


@login_required
def import_archive(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    members.require_may_create_studies(user)
    form = ImportForm(**posted(request, "import"))
    if form.is_valid():
        with refusals_on(form):
            arriving = transfers.receive(user, form.cleaned_data["file"])
            return redirect("workflows:importing", arriving.key)
    return render(request, "workflows/import.html", {"form": form})


@login_required
def importing(request: HttpRequest, key: UUID) -> HttpResponse:
    arriving = get_object_or_404(Import, key=key, user=access.signed_in(request))
    if arriving.is_done and arriving.study_id:
        messages.success(
            request, "The study is imported. Invite its other members under Settings › People."
        )
        return redirect("workflows:overview", arriving.study_id)
    form = WhichMemberForm(arriving, **posted(request, "start"))
    if arriving.awaits_answer and form.is_valid():
        transfers.start_import(arriving, **form.cleaned_data)
        return redirect(request.path)
    return render(request, "workflows/import.html", {"arriving": arriving, "form": form})
