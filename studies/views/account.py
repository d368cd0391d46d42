from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_POST

from studies import access, tokens
from studies.forms import TokenForm, posted
from studies.translating import translated


@translated
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    password_form = PasswordChangeForm(user, **posted(request, "password"))
    del password_form.fields["old_password"].widget.attrs["autofocus"]
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(
            request, gettext_noop("Your password is changed, and your other sign-ins have ended.")
        )
        return redirect("studies:account")
    token_form, new_token = TokenForm(**posted(request, "token")), ""
    if token_form.is_valid():
        new_token = tokens.issue_api_token(user, token_form.cleaned_data["name"])[1]
        token_form = TokenForm()
    context = {"password_form": password_form, "token_form": token_form, "new_token": new_token}
    return render(request, "studies/account.html", context)


@translated
@login_required
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(access.signed_in(request).tokens, pk=pk).delete()
    return redirect("studies:account")
