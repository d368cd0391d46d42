from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from studies import access, accounts, resources
from studies.forms import ResourceForm, posted, refusals_on
from studies.jobs import pulse
from studies.models import Resource, User


@access.owner_page
def site(request: HttpRequest) -> HttpResponse:
    form = ResourceForm(**posted(request, "add"))
    if form.is_valid():
        with refusals_on(form):
            resources.add(**form.cleaned_data)
            return redirect("studies:site")
    context = {
        "resources": resources.everything(),
        "form": form,
        "workers": pulse.awake_workers(),
        "sleeping_queues": pulse.sleeping_queues(),
    }
    return render(request, "studies/site.html", context)


@access.owner_page
@require_POST
def remove_resource(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Resource, pk=pk).delete()
    return redirect("studies:site")


@access.owner_page
def site_accounts(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    context: dict[str, object] = {
        "accounts": User.objects.order_by("username"),
        "resets": accounts.resets(),
    }
    if pk and request.method == "POST":
        account = get_object_or_404(User, pk=pk)
        path = accounts.reset_password(account, access.signed_in(request))[1]
        context |= {"reset_account": account, "new_link": request.build_absolute_uri(path)}
    return render(request, "studies/site_accounts.html", context)
