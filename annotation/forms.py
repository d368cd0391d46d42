from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy, pgettext_lazy

from annotation import plans
from annotation.models import Plan
from annotation.roles_and_limits import LARGEST_NUMBER, LONGEST_SEARCH
from annotation.scale import LONGEST_EXAMPLE, LONGEST_LABEL, PaperScale, Scale


class ChangesForm(forms.BaseForm):
    """Sends back what it was drawn with, so that a stale page changes only what was edited."""

    def remember_initial_values(self) -> None:
        for field in self.fields.values():
            field.show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def saw(self) -> dict[str, Any]:
        """What the edited fields held when the page was drawn."""
        seen = {}
        for name in self.changed_data:
            if (text := self.data.get(self.add_initial_prefix(name))) is not None:
                seen[name] = self.fields[name].to_python(text)
        return seen

    def show_newer(self, stored: Mapping[str, Any]) -> None:
        """Says what others have put in the edited fields, which then counts as seen."""
        data = dict(self.data.items())
        for name, seen in self.saw().items():
            if stored[name] != seen:
                labels = {None: "empty"} | dict(getattr(self.fields[name], "choices", []))
                self.add_error(name, f"It is now: {labels.get(stored[name], stored[name])}")
                data[self.add_initial_prefix(name)] = (
                    "" if stored[name] is None else str(stored[name])
                )
        self.data = data


class LinesField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Browsers end every line of a form with a carriage return."""
        return str(super().to_python(value)).replace("\r\n", "\n")


class PlanForm(ChangesForm, forms.ModelForm[Plan]):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.initial["guidelines"] = self.instance.shown_guidelines
        self.remember_initial_values()

    class Meta:
        model = Plan
        fields = plans.SETTINGS
        field_classes = {"guidelines": LinesField}
        widgets = {
            "suggestions": forms.RadioSelect,
            "guidelines": forms.Textarea({"rows": 16}),
        }
        help_texts = {
            "item_budget": "Empty for all. They are drawn with the study's seed, and annotators' "
            "scores cover only them. Raising it later keeps all the work done.",
            "word_percent": "Drawn with the same seed. An aligned word is graded in all its "
            "variants or in none.",
            "suggestions": "Accepted suggestions inflate agreement, so the headline α counts only "
            "judgements made without them.",
            "guidelines": "Plain text. Annotators open it with the g key. They read the built-in "
            "guidelines in their own language, and yours as you write them. Empty the box to have "
            "the built-in ones back.",
        }


class ValuesForm(ChangesForm, forms.Form):
    def __init__(self, scale: Scale, **options: Any) -> None:
        super().__init__(label_suffix="", **options)
        self.scale = scale
        for row in scale.rows:
            self.fields[row.name] = forms.FloatField(
                label=row.label, initial=row.value, min_value=0, max_value=1
            )
        self.remember_initial_values()

    def lines(self) -> list[dict[str, Any]]:
        paper_values = {row.name: row.value for row in PaperScale({}).rows}
        return [
            {"row": row, "field": self[row.name], "paper_value": paper_values.get(row.name)}
            for row in self.scale.rows
        ]


class StepForm(forms.Form):
    """One line of a study's own scale. Every line has the same field names, so lines can move."""

    label = forms.CharField(
        max_length=LONGEST_LABEL, widget=forms.TextInput({"aria-label": "Label"})
    )
    value = forms.FloatField(
        min_value=0, max_value=1, widget=forms.NumberInput({"aria-label": "Value"})
    )
    example = forms.CharField(
        max_length=LONGEST_EXAMPLE,
        required=False,
        widget=forms.TextInput({"aria-label": "Example", "placeholder": "target → candidate"}),
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(auto_id=False, **options)


class SearchForm(forms.Form):
    search = forms.CharField(
        label=gettext_lazy("Sentence, candidate or comment"),
        max_length=LONGEST_SEARCH,
        required=False,
        widget=forms.SearchInput,
    )
    only = forms.ChoiceField(
        label=gettext_lazy("Show"),
        choices=[
            ("", pgettext_lazy("targets to show", "Everything")),
            ("flagged", pgettext_lazy("targets to show", "Flagged")),
            ("skipped", pgettext_lazy("targets to show", "Skipped")),
            ("commented", pgettext_lazy("targets to show", "Commented")),
        ],
        required=False,
    )


class TargetSearchForm(forms.Form):
    search = forms.CharField(
        label="Find a target by its word, sentence or pair’s id",
        max_length=LONGEST_SEARCH,
        required=False,
        widget=forms.SearchInput,
    )


class HistoryForm(forms.Form):
    member = forms.IntegerField(min_value=1, max_value=LARGEST_NUMBER, required=False)
    target = forms.IntegerField(min_value=1, max_value=LARGEST_NUMBER, required=False)


class GradesFileForm(forms.Form):
    file = forms.FileField(label="Spreadsheet", help_text="CSV, TSV, XLSX, XLS or ODS.")
