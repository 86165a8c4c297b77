"""A campaign's form. It has a field for each variable of each usable template, and shows those of the chosen one."""

from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext as _
from unfold.widgets import UnfoldAdminTextInputWidget

from conversations.clients import first_names
from conversations.models import Template
from conversations.templating import approved_templates
from outreach.models import Campaign
from outreach.models.campaigns import NAME, check_placeholders

LONGEST_VALUE = 1024


class CampaignForm(forms.ModelForm):  # type: ignore[type-arg]
    class Media:
        js = ["mostrador/campaign.js"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if template := self.instance.template:
            for variable, value in self.instance.values.items():
                self.initial[_field_name(template, variable)] = value

    def clean(self) -> None:
        super().clean()
        template = self.cleaned_data.get("template")
        if template is None:
            return
        values = {variable: self._value(_field_name(template, variable)) for variable in template.variables}
        no_name = self.cleaned_data.get("no_name", "")
        if "{" in no_name or (not no_name and any(NAME in value for value in values.values())):
            self.add_error("no_name", _("Some clients have no clear first name. Say what to call them."))
        longest = {variable: value.replace(NAME, "x" * first_names.LONGEST) for variable, value in values.items()}
        if too_long := approved_templates.length_problem(template, longest):
            self.add_error(None, too_long)
        self.instance.values = values

    def _value(self, name: str) -> str:
        value: str = self.cleaned_data.get(name, "")
        try:
            check_placeholders(value)
        except ValueError as problem:
            self.add_error(name, str(problem))
        if not value and not self.has_error(name):
            self.add_error(name, forms.Field.default_error_messages["required"])
        return value


def with_value_fields() -> type[CampaignForm]:
    fields = {
        _field_name(template, variable): forms.CharField(
            label="{{" + variable + "}}", required=False, max_length=LONGEST_VALUE, widget=UnfoldAdminTextInputWidget
        )
        for template in Campaign.usable_templates()
        for variable in template.variables
    }
    return type(CampaignForm.__name__, (CampaignForm,), fields)


def value_fieldsets() -> list[tuple[None, dict[str, Any]]]:
    """One for each usable template, with its text above its fields. campaign.js finds it by its classes."""
    hint = _("In a value, {name} becomes the client's first name.")
    return [
        (
            None,
            {
                "classes": ["m-values", f"m-values-{template.pk}"],
                "description": format_html(
                    '<span class="m-bubble m-bot m-text">{}</span>{}', template.text, hint if template.variables else ""
                ),
                "fields": [_field_name(template, variable) for variable in template.variables],
            },
        )
        for template in Campaign.usable_templates()
    ]


def _field_name(template: Template, variable: str) -> str:
    return f"value_{template.pk}_{variable}"
