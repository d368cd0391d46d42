from typing import Any

from django import forms

from studies import resources
from studies.models import Study


class StudyForm(forms.Form):
    name = forms.CharField(max_length=120)
    pipeline = forms.ChoiceField(
        label="spaCy pipeline",
        help_text="Analyses the words of sets imported from now on, and of new candidates.",
    )

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(initial={"name": study.name, "pipeline": study.pipeline}, **options)
        listed = resources.available(resources.PIPELINE, study.language)
        self.fields["pipeline"].choices = [(each.name, each.label) for each in listed]  # type: ignore[attr-defined]


class DeletionForm(forms.Form):
    typed_name = forms.CharField(
        label="Type the study’s name to confirm", widget=forms.TextInput({"autocomplete": "off"})
    )


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Archive",
        help_text="The ZIP file from a study’s Settings page, of up to 2 GB.",
        widget=forms.FileInput({"accept": ".zip"}),
    )
