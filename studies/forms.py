from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm
from django.db.models import Model
from django.http import HttpRequest
from django.utils.translation import gettext_lazy, ngettext_lazy

from studies import languages
from studies.errors import Refusal
from studies.models import ApiToken, Link, Membership, Resource, Role, Study, User

USERNAME = gettext_lazy("Username")
# Django 5.2 shows this message and has no translation of it, so our catalogue gives one.
PASSWORD_TOO_SHORT = ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)
ROLE_CHOICES = [
    (Role.ADMIN, "Admin: uploads sentences, starts runs, invites people"),
    (Role.ANNOTATOR, "Annotator: grades candidates"),
    (Role.RESEARCHER, "Researcher: reads and downloads reports"),
]


def posted(request: HttpRequest, action: str) -> dict[str, Any]:
    """Binds a form only if its own button, `name="action"`, was pressed."""
    if request.POST.get("action") == action:
        return {"data": request.POST, "files": request.FILES}
    return {}


def longest(model: type[Model], field: str) -> int | None:
    """The model's own limit on a text, which is the API's too."""
    return model._meta.get_field(field).max_length  # type: ignore[union-attr]


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows a refusal beside the form, which keeps what was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


class SignInForm(AuthenticationForm):
    error_messages = {
        "invalid_login": gettext_lazy("That username and password do not match an account.")
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = USERNAME


class AccountForm(BaseUserCreationForm[User]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = gettext_lazy(
            "At least 10 characters, and not a common password."
        )
        self.fields["password2"].help_text = ""
        self.fields["password2"].label = gettext_lazy("Password again")

    class Meta:
        model = User
        fields = ["username"]
        labels = {"username": USERNAME}
        help_texts = {"username": gettext_lazy("Letters, digits and @ . + - _")}
        error_messages = {
            "username": {"unique": gettext_lazy("An account with this username already exists.")}
        }


def language_input() -> forms.TextInput:
    """For a name or a code. Its page has the `{% language_names %}` to suggest."""
    return forms.TextInput({"list": "language-names", "autocomplete": "off"})


class NewStudyForm(forms.Form):
    OTHER = "other"

    name = forms.CharField(max_length=longest(Study, "name"))
    language = forms.ChoiceField(
        label="Language, and its tagger’s licence", initial=languages.ITALIAN
    )
    other_language = forms.CharField(
        label="Which one? In English, or its code", widget=language_input(), required=False
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        tagged = [
            (each.code, f"{each.name} ({each.pipeline.licence})")
            for each in sorted(languages.PROFILES.values(), key=lambda each: each.name)
            if each.pipeline
        ]
        choices = [*tagged, (self.OTHER, "Another, with no tagger")]
        self.fields["language"].choices = choices  # type: ignore[attr-defined]

    def chosen_language(self) -> str:
        language: str = self.cleaned_data["language"]
        return self.cleaned_data["other_language"] if language == self.OTHER else language


class InvitationForm(forms.ModelForm[Link]):
    roles = forms.MultipleChoiceField(
        choices=ROLE_CHOICES, widget=forms.CheckboxSelectMultiple, initial=[Role.ANNOTATOR]
    )
    member_id = forms.TypedChoiceField(
        label="To go on with the work of",
        coerce=int,
        empty_value=None,
        required=False,
        help_text="They get that member's judgements as their own.",
    )

    class Meta:
        model = Link
        fields = ["note"]
        labels = {"note": "For whom"}

    def __init__(self, unclaimed: Iterable[Membership], **options: Any) -> None:
        super().__init__(**options)
        if choices := [(member.pk, member.name) for member in unclaimed]:
            self.fields["member_id"].choices = [("", "Nobody: start afresh"), *choices]  # type: ignore[attr-defined]
        else:
            del self.fields["member_id"]


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": gettext_lazy("What the token is for")}


class ResourceForm(forms.Form):
    kind = forms.ChoiceField(choices=Resource.Kind.choices)
    name = forms.CharField(
        max_length=longest(Resource, "name"),
        help_text="A model's name on the Hugging Face hub, a pipeline's name such as "
        "it_core_news_lg, a wordnet's id such as oewn:2024, or a folder on the workers' machines.",
    )
    label = forms.CharField(
        max_length=longest(Resource, "label"), required=False, help_text="What admins see in lists."
    )
    language = forms.CharField(
        required=False,
        widget=language_input(),
        help_text="Its name or code. Leave it empty for any.",
    )
