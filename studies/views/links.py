from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_noop

from studies import accounts
from studies.forms import AccountForm
from studies.models import Link
from studies.translating import translated


@translated
def follow(request: HttpRequest, token: str) -> HttpResponse:
    """Opening a link uses nothing up, since mail and chat programs open links by themselves."""
    link = accounts.find_link(token)
    data = request.POST if request.method == "POST" else None
    if link.study and request.user.is_authenticated:
        if data is not None:
            accounts.use_link(link, request.user)
            return _welcome(link)
        return render(request, "studies/link.html", {"link": link})
    form = SetPasswordForm(link.account, data) if link.account else AccountForm(data)
    if form.is_valid():
        user = form.save(commit=False)
        accounts.use_link(link, user)
        accounts.sign_in(request, user)
        if link.account:
            messages.success(request, gettext_noop("Your new password is set."))
        return _welcome(link)
    return render(request, "studies/link.html", {"link": link, "form": form})


def _welcome(link: Link) -> HttpResponse:
    return redirect("workflows:overview", link.study_id) if link.study else redirect("studies:home")
