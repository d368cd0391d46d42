from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from semantics import wordnets
from studies import access
from studies.forms import posted, refusals_on


class WordnetFileForm(forms.Form):
    file = forms.FileField(
        label="WN-LMF file",
        help_text="XML, plain or packed as .gz, .xz or .tar.xz, of up to "
        f"{wordnets.LARGEST_UPLOAD // 10**6} MB.",
    )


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
