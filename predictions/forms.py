from typing import Any

from django import forms

from predictions import trials
from predictions.models import Run
from studies import resources
from studies.models import Study

MOST_CONTEXT_SENTENCES = 100_000


class ModelChoiceForm(forms.Form):
    model_name = forms.ChoiceField(label="Model")
    mode = forms.ChoiceField(label="Candidates", choices=Run.Mode.choices)

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(**options)
        listed = resources.available(resources.MODEL, study.language)
        self.offer("model_name", [(model.name, model.label) for model in listed])

    def offer(self, name: str, choices: list[tuple[Any, str]]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]


class RunForm(ModelChoiceForm):
    sentence_set = forms.TypedChoiceField(label="Sentences", coerce=int)
    context = forms.ChoiceField(choices=Run.Context.choices)
    context_sentences = forms.IntegerField(
        label="N", required=False, min_value=1, max_value=MOST_CONTEXT_SENTENCES
    )
    surprisal = forms.BooleanField(
        label="Measure each target’s surprisal",
        help_text="It takes one more pass for each piece of a word that has several.",
        required=False,
        initial=True,
    )

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        sets = study.sets.filter(archived_at=None).order_by("-created_at")
        self.sets = list(sets.values_list("pk", "name"))
        self.offer("sentence_set", self.sets)


class TrialForm(ModelChoiceForm):
    text = forms.CharField(label="Sentence", max_length=trials.LONGEST)
