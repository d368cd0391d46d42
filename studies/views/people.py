from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from studies import accounts, members
from studies.access import MANAGES_STUDY, study_page
from studies.errors import Refusal
from studies.forms import InvitationForm, posted
from studies.models import Membership, Role

INVITATIONS_REVOKED = (
    "The open invitations were revoked too, since any of them could have let that person back in. "
    "Make new links for those who have yet to join."
)


@study_page(*MANAGES_STUDY)
def people(request: HttpRequest, member: Membership) -> HttpResponse:
    unclaimed = members.without_account(member.study)
    form, new_link = InvitationForm(unclaimed, **posted(request, "invite")), ""
    if form.is_valid():
        new_link = request.build_absolute_uri(accounts.invite(member, **form.cleaned_data)[1])
        form = InvitationForm(unclaimed)
    context = {
        "members": member.study.members.all(),
        "roles": Role,
        "invitations": accounts.invitations(member.study),
        "form": form,
        "new_link": new_link,
    }
    return render(request, "studies/people.html", context)


@study_page(*MANAGES_STUDY)
@require_POST
def change_member(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    changed = get_object_or_404(member.study.members.exclude(user=None), pk=pk)
    try:
        if request.POST.get("action") == "remove":
            revoked = members.remove(changed)
            messages.success(request, f"{changed.name} was removed. Their judgements are kept.")
            if revoked:
                messages.info(request, INVITATIONS_REVOKED)
        else:
            seen_roles = request.POST.getlist("seen_roles") or None
            members.set_roles(changed, request.POST.getlist("roles"), seen_roles)
            messages.success(request, f"{changed.name} is now {' and '.join(changed.roles)}.")
    except Refusal as refusal:
        messages.error(request, str(refusal))
    if not member.study.members.active().filter(pk=member.pk, is_admin=True).exists():
        return redirect("studies:home")
    return redirect("studies:people", member.study_id)


@study_page(*MANAGES_STUDY)
@require_POST
def revoke_invitation(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    invitation = get_object_or_404(member.study.links, pk=pk)
    if not accounts.invitations(member.study).filter(pk=invitation.pk).delete()[0]:
        messages.error(request, "That invitation has been used or has expired. Check the members.")
    return redirect("studies:people", member.study_id)
