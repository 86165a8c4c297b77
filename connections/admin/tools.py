"""A tool's page, with a row for each of its parameters."""

import json
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.admin import StackedInline
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from common import audit
from common.editing.base import EditingAdmin
from common.editing.diffs import changed_lines
from common.numbers import row_id
from common.permissions import require_user
from connections.admin import trying
from connections.calls import outgoing
from connections.definitions import offered, rules, saving, value_types
from connections.definitions.value_types import ValueType
from connections.models import Connection, ConnectionTool, Parameter
from skills_app.tools import Json

Source = Parameter.Source


def _text(label: Any, help_text: Any = "") -> forms.CharField:
    widget = UnfoldAdminTextInputWidget
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=2000, widget=widget)


class ParameterForm(forms.ModelForm):  # type: ignore[type-arg]
    """Its type, description and choices are the parts of a schema. The rest of an imported one stays as it is."""

    value_type = forms.ChoiceField(label=_("Type"), initial=ValueType.TEXT, widget=UnfoldAdminSelectWidget)
    fixed_value = _text(_("Fixed value"), _("It may be {client.phone} or {client.external_id}."))
    meaning = _text(_("Description"))
    choices = _text(_("Allowed values"), _("With | between them. Empty: any."))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        schema = self.instance.schema
        value_type = value_types.type_of(schema) if self.instance.pk else ValueType.TEXT
        types = [one for one in ValueType if one != ValueType.OTHER or one == value_type]
        self.fields["value_type"].choices = [(one.value, one.label) for one in types]  # type: ignore[attr-defined]
        is_fixed = self.instance.source == Source.FIXED
        typed = {
            "value_type": value_type.value,
            "fixed_value": value_types.written(self.instance.value, value_type) if is_fixed else "",
            "meaning": schema.get("description", ""),
            "choices": " | ".join(value_types.written(one, value_type) for one in schema.get("enum", [])),
        }
        self.initial.update(typed)

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        if self.errors:
            return
        if (given["source"] == Source.FIXED) != bool(given["fixed_value"]):
            self.add_error("fixed_value", _("Choose “A fixed value” and write it here, or do neither."))
        elif {"fixed_value", "value_type"} & set(self.changed_data):
            self.instance.value = self._read("fixed_value", given["fixed_value"]) if given["fixed_value"] else None
        self.instance.schema = self._schema()
        if given["source"] in (Source.FIXED, Source.UNUSED):  # its input is then hidden
            given["only_among"] = ""

    def _schema(self) -> Json:
        value_type, changed = self.cleaned_data["value_type"], set(self.changed_data)
        is_new = "value_type" in changed or not self.instance.pk
        schema = dict(value_types.SCHEMAS[value_type] if is_new else self.instance.schema)
        schema["description"] = self.cleaned_data["meaning"]
        if is_new or "choices" in changed:
            typed = [text.strip() for text in self.cleaned_data["choices"].split("|") if text.strip()]
            schema["enum"] = [self._read("choices", text) for text in typed]
        return {key: value for key, value in schema.items() if value or key not in ("description", "enum")}

    def _read(self, field: str, text: str) -> Any:
        try:
            return value_types.read(text, self.cleaned_data["value_type"])
        except ValueError:
            problem = _("“%(text)s” is not of that type. Write numbers as 12.5, and yes or no as true or false.")
            self.add_error(field, problem % {"text": text})
            return None


class ParameterFormSet(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        if not any(self.errors) and self.instance.connection_id:
            kept = [form for form in self.forms if form not in self.deleted_forms]
            rules.check_tool(self.instance, [form.instance for form in kept if form.instance.pk or form.has_changed()])


class ParameterInline(StackedInline):
    model = Parameter
    form = ParameterForm
    formset = ParameterFormSet
    extra = 0

    def get_fields(self, request: HttpRequest, obj: ConnectionTool | None = None) -> list[Any]:
        if not self.has_change_permission(request, obj):
            return [("name", "source", "value")]
        fields = [("name", "source"), ("value_type", "fixed_value"), ("meaning", "choices"), "only_among"]
        return fields if _connection_in(request, obj).is_mcp else [*fields, "in_query"]


class ToolForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        widgets = {
            "description": forms.Textarea({"class": "m-input", "rows": 3}),
            "confirm": forms.Textarea({"class": "m-input", "rows": 2}),
            "fields": UnfoldAdminTextInputWidget,
        }

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        rules.check_tool_name(ConnectionTool(pk=self.instance.pk, name=name))
        return name

    def clean(self) -> None:
        """Choosing a method other than GET marks it as a write. Only a later save can say that it is none."""
        super().clean()
        if "method" in self.changed_data and self.cleaned_data.get("method") != ConnectionTool.Method.GET:
            self.cleaned_data["writes"] = True


@admin.register(ConnectionTool)
class ToolAdmin(EditingAdmin):
    form = ToolForm
    inlines = [ParameterInline]
    list_display = ["name", "connection", "writes", "is_on"]
    list_select_related = ["connection__guide"]
    actions = None
    change_form_outer_before_template = "connections/tool.html"

    @admin.display(description=_("on"), boolean=True)
    def is_on(self, tool: ConnectionTool) -> bool:
        return tool.is_on and tool.connection.guide.enabled

    def get_fieldsets(self, request: HttpRequest, obj: ConnectionTool | None = None) -> list[Any]:
        where = [] if _connection_in(request, obj).is_mcp else ["method", "path"]
        return [
            (
                None,
                {"fields": ["enabled", "name", "description", *where, "fields", ("writes", "asks_first"), "confirm"]},
            )
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        """Only from a connection's page, which names it. An MCP server's tools are ticked instead."""
        named = Connection.objects.filter(pk=row_id(request.GET.get("connection", "")) or 0)
        return named.filter(kind=Connection.Kind.HTTP).exists() and bool(super().has_add_permission(request))

    def get_formset_kwargs(self, request: HttpRequest, obj: ConnectionTool, inline: Any, prefix: str) -> Any:
        """A new tool gets its connection here, because its parameters are checked against that one's other tools."""
        if not obj.pk:
            obj.connection = _connection_in(request, None)
        return super().get_formset_kwargs(request, obj, inline, prefix)

    def shown_beside_the_form(self, tool: ConnectionTool) -> str:
        return _described(tool.definition)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context["connection"] = _connection_in(request, context["original"])
        context["show_save_and_add_another"] = False
        if context["original"]:
            tool = ConnectionTool.objects.get(pk=context["original"].pk)  # as stored, and not as it was typed
            context |= {"tool": tool, "is_for_one_client": outgoing.is_for_one_client(tool)}
            if tool.changed_to:
                context["diff"] = changed_lines(_described(tool.definition), _described(tool.changed_to))
                context["digest"] = outgoing.digest_of(tool.changed_to)
                context["problem"] = offered.of_mcp(tool.changed_to).problem
        return super().render_change_form(request, context, *args, **kwargs)

    def response_post_save_add(self, request: HttpRequest, obj: ConnectionTool) -> HttpResponse:
        return redirect("admin:connections_connection_change", obj.connection_id)

    response_post_save_change = response_post_save_add

    def get_urls(self) -> list[URLPattern]:
        staff = self.admin_site.admin_view
        return [
            path("<int:pk>/try/", staff(trying.page), name="connection_try"),
            path("<int:pk>/fields/", staff(trying.choose_fields), name="connection_fields"),
            path("<int:pk>/accept/", staff(accept_change), name="connection_accept"),
            *super().get_urls(),
        ]


@require_POST
@transaction.atomic
def accept_change(request: HttpRequest, pk: int) -> HttpResponse:
    """Only the definition that the page showed."""
    user = require_user(request, "connections.change_connectiontool")
    tool = get_object_or_404(ConnectionTool.objects.select_for_update(), pk=pk)
    if tool.changed_to and outgoing.digest_of(tool.changed_to) != request.POST.get("digest"):
        messages.warning(request, _("It has changed again. Read it once more."))
    elif tool.changed_to and not offered.of_mcp(tool.changed_to).problem:
        saving.accept_change(tool)
        audit.record(user, tool, _("Accepted its new definition"))
        messages.success(request, _("Accepted. Check its parameters, switch it on and save."))
    return redirect("admin:connections_connectiontool_change", pk)


def _connection_in(request: HttpRequest, tool: ConnectionTool | None) -> Connection:
    if tool and tool.connection_id:
        return tool.connection
    return get_object_or_404(Connection, pk=row_id(request.GET.get("connection", "")))


def _described(definition: Json) -> str:
    return json.dumps(definition, indent=2, ensure_ascii=False, sort_keys=True) if definition else ""
