from typing import Any

from django import forms
from django.forms import BoundField

from cloze.collecting import choosing, managing, texts
from cloze.models import Collection, Group
from cloze.models.answers import LONGEST_NAME
from corpora.models import SentenceSet
from corpora.words import CATEGORIES


class SettingsForm(forms.ModelForm[Collection]):
    class Meta:
        model = Collection
        fields = managing.SETTINGS
        widgets = {
            "consent": forms.Textarea({"rows": 6}),
            "instructions": forms.Textarea({"rows": 3}),
            "thanks": forms.Textarea({"rows": 2}),
        }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for field in self.fields.values():
            # So that saving changes only what this admin changed, and not what another did.
            field.show_hidden_initial = True
        for name, built_in in texts.BUILT_IN.items():
            self.fields[name].widget.attrs["placeholder"] = built_in

    def sections(self) -> dict[str, list[BoundField]]:
        names = {
            "How many": managing.NUMBERS,
            "What participants read, in their language": managing.TEXTS,
            "Buttons and messages, in their language": managing.SHORT_TEXTS,
        }
        return {heading: [self[name] for name in names[heading]] for heading in names}

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class GapsForm(forms.Form):
    name = forms.CharField(
        label="Name of the group", max_length=LONGEST_NAME, help_text="Participants do not see it."
    )
    saw = forms.ChoiceField(
        label="People see",
        choices=Group.Saw,
        initial=Group.Saw.BOTH,
        widget=forms.RadioSelect,
        help_text="A masked model sees both sides, and a left-to-right model the words before.",
    )
    variants = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    categories = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    only_last = forms.BooleanField(label="Only the last gap of each sentence", required=False)
    item_codes = forms.CharField(
        label="Only these ids",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One on each line. Leave it empty for all.",
    )
    most_items = forms.IntegerField(
        label="Only a sample of this many items",
        min_value=1,
        required=False,
        help_text="The first in the order of grading, which is random.",
    )

    def __init__(self, sentence_set: SentenceSet, **options: Any) -> None:
        super().__init__(**options)
        design = sentence_set.design
        self._offer("variants", {name: design.label(name) for name in design.variants})
        tags = choosing.categories_of(sentence_set)
        self._offer("categories", {tag: CATEGORIES[tag].capitalize() for tag in tags})

    def _offer(self, name: str, labels: dict[str, str]) -> None:
        field: Any = self.fields[name]
        field.choices, field.initial = list(labels.items()), list(labels)

    def choice(self) -> choosing.Choice:
        asked = self.cleaned_data
        lines = map(str.strip, asked["item_codes"].splitlines())
        return choosing.Choice(
            variants=asked["variants"],
            categories=asked["categories"],
            item_codes=[line for line in lines if line],
            only_last=asked["only_last"],
            most_items=asked["most_items"],
        )


class SearchForm(forms.Form):
    q = forms.CharField(max_length=200, required=False)
