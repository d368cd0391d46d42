from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from semantics import wordnets
from semantics.forms import WordnetFileForm
from studies import access
from studies.forms import posted, refusals_on


@access.owner_page
def site_wordnets(request: HttpRequest) -> HttpResponse:
    form = WordnetFileForm(**posted(request, "add"))
    if form.is_valid():
        with refusals_on(form):
            wordnets.upload(form.cleaned_data["file"])
            return redirect("semantics:wordnets")
    context = {
        "form": form,
        "lexicons": wordnets.store().lexicons(),
        "downloads": wordnets.downloads(),
        "uploads": wordnets.UPLOADS,
    }
    return render(request, "semantics/wordnets.html", context)
