from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldAdminTextInputWidget, UnfoldBooleanWidget

from common.editing.base import EditingAdmin, SaveRefused
from common.permissions import require_user
from connections.admin import ticking
from connections.calls import outgoing
from connections.definitions import rules, saving
from connections.models import Action, Connection
from skills_app import skillfile
from skills_app.skillfile import InvalidSkill, SkillFile

MOST_ACTIONS = 10


class ConnectionForm(forms.ModelForm):  # type: ignore[type-arg]
    name = forms.RegexField(
        rf"\A{skillfile.NAME.pattern}\Z",
        label=_("Name"),
        strip=True,
        max_length=skillfile.LONGEST["name"],
        help_text=_("Lowercase letters, digits and hyphens, such as diary."),
        widget=UnfoldAdminTextInputWidget,
    )
    description = forms.CharField(
        label=_("Description"),
        max_length=skillfile.LONGEST["description"],
        help_text=_("What it is for, and when the agent should use it."),
        widget=UnfoldAdminTextInputWidget,
    )
    # The page that keeps an unsaved form leaves out every input whose name begins like this.
    password = forms.CharField(
        label=_("Secret"),
        required=False,
        help_text=_("The header's whole value, such as Bearer abc123. It is never shown. Empty keeps the saved one."),
        widget=UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
    )
    forget_secret = forms.BooleanField(label=_("Remove the saved secret"), required=False, widget=UnfoldBooleanWidget)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            guide = saving.guide_of(self.instance)
            self.initial.update(name=guide.name, description=guide.description)

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        rules.check_address(url, self.cleaned_data.get("kind", self.instance.kind))
        return url

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        if "url" in given:
            secret = given.get("password") or ("" if given.get("forget_secret") else None)
            try:
                saving.set_address(self.instance, given["url"], secret=secret)
            except forms.ValidationError as error:
                self.add_error("password", error)

    def full_clean(self) -> None:
        """A page that comes back has lost the secret, and must not be saved without it by mistake."""
        super().full_clean()
        if self.errors and self.data.get("password") and "password" not in self.errors:
            self.add_error("password", _("Type it again."))


@admin.register(Connection)
class ConnectionAdmin(EditingAdmin):
    form = ConnectionForm
    list_display = ["name", "description", "kind", "tools_on"]
    list_select_related = ["guide__published"]
    actions = None
    change_form_outer_before_template = "connections/connection.html"

    @admin.display(description=_("name"))
    def name(self, connection: Connection) -> str:
        return str(connection)

    @admin.display(description=_("description"))
    def description(self, connection: Connection) -> str:
        return saving.guide_of(connection).description

    @admin.display(description=_("tools that are on"))
    def tools_on(self, connection: Connection) -> str:
        tools = connection.tools.all()
        return f"{sum(tool.is_on and connection.guide.enabled for tool in tools)} / {len(tools)}"

    def get_fields(self, request: HttpRequest, obj: Connection | None = None) -> list[str]:
        shown = ["name", "description", "kind", "url"]
        if obj and not self.has_change_permission(request, obj):
            return shown
        return [*shown, "password", *(["forget_secret"] if obj and obj.encrypted_secret else []), "secret_header"]

    def get_readonly_fields(self, request: HttpRequest, obj: Connection | None = None) -> list[str]:
        return ["kind"] if obj else []

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(ticking.page)
        return [path("<int:pk>/offered/", view, name="connection_offered"), *super().get_urls()]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if context["original"]:
            connection = Connection.objects.prefetch_related("tools__parameters").get(pk=context["original"].pk)
            actions = Action.objects.filter(tool__connection=connection).select_related("tool", "conversation__client")
            context |= {
                "connection": connection,
                "tools": [(tool, outgoing.is_for_one_client(tool)) for tool in connection.tools.all()],
                "recent_actions": actions[:MOST_ACTIONS],
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Connection, form: Any, change: bool) -> None:
        content = SkillFile(form.cleaned_data["name"], form.cleaned_data["description"], "")
        try:
            saving.save(obj, content, user=require_user(request))
        except InvalidSkill as invalid:
            raise SaveRefused(str(invalid)) from invalid

    def delete_model(self, request: HttpRequest, obj: Connection) -> None:
        saving.delete(obj)

    def response_post_save_add(self, request: HttpRequest, obj: Connection) -> HttpResponse:
        """Its page is where its tools are added."""
        return redirect("admin:connections_connection_change", obj.pk)
