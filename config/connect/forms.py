import re
from pathlib import Path

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common import credentials
from common.credentials import Needed
from config.connect.parts import Part
from conversations.voice import local

LONGEST_VALUE = 4000
AS_TYPED = {"class": "m-input", "autocapitalize": "none", "spellcheck": "false"}


class PartForm(forms.Form):
    """A secret is never put in a page. One that is left empty keeps its saved value."""

    def __init__(self, part: Part, posted: QueryDict | None = None) -> None:
        super().__init__(posted)
        self.asked = [needed for needed in part.needs if not credentials.is_in_the_environment(needed.name)]
        self.in_the_environment = [needed for needed in part.needs if needed not in self.asked]
        self.fields.update({needed.name: _field(needed) for needed in self.asked})

    def clean(self) -> dict[str, str]:
        """Returns only the values that were given, as they are to be stored."""
        given = {}
        for needed in self.asked:
            if typed := self.cleaned_data.get(needed.name):
                given[needed.name] = needed.tidy(typed)
                if not re.fullmatch(needed.pattern, given[needed.name]):
                    self.add_error(needed.name, _("That does not look right. %(where)s") % {"where": needed.where})
        return given


def _field(needed: Needed) -> forms.CharField:
    saved = credentials.get(needed.name)
    field = forms.CharField(label=needed.label, help_text=needed.where, max_length=LONGEST_VALUE, required=not saved)
    if needed.name in credentials.NOT_SECRET:
        field.widget = forms.TextInput(AS_TYPED | {"autocomplete": "off"})
        field.initial = saved
    else:
        hint = _("Saved. Leave it empty to keep it.") if saved else ""
        # "new-password" keeps the browser from filling in the owner's own.
        field.widget = forms.PasswordInput(AS_TYPED | {"autocomplete": "new-password", "placeholder": hint})
    return field


class VoiceForm(forms.Form):
    model = forms.CharField(
        label=gettext_lazy("Model"),
        help_text=gettext_lazy("Its name on Hugging Face, or the full path of a folder on the server."),
        max_length=200,
        widget=forms.TextInput(AS_TYPED),
    )

    def __init__(self, posted: QueryDict | None = None) -> None:
        super().__init__(posted, initial={"model": local.model_name()})
        self.fields["model"].disabled = credentials.is_in_the_environment("VOICE_MODEL")

    def clean_model(self) -> str:
        name: str = self.cleaned_data["model"]
        if not (Path(name).is_absolute() or re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII)):
            raise forms.ValidationError(_("Write a name like %(example)s.") % {"example": local.DEFAULT_MODEL})
        return name
