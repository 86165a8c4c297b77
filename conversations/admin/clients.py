import tempfile
from typing import Any, cast

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from common import audit
from common.editing.base import EditingAdmin
from common.numbers import row_id
from common.permissions import require_user
from conversations.admin.base import SandboxFilter, chat_link, document_link
from conversations.admin.consents import consent_card
from conversations.admin.numbers import AmountColumns, LocalNumbers
from conversations.clients import blocking, identity, privacy, search, traces
from conversations.models import Business, Client, ClientCategory, Conversation, Label
from conversations.transitions import consents


class ClientForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean_phone(self) -> str | None:
        typed: str | None = self.cleaned_data["phone"]
        if not typed or typed == self.instance.phone:
            return typed
        try:
            return identity.typed_phone_key(typed, Business.current().region)
        except ValueError as problem:
            raise forms.ValidationError(str(problem)) from problem


class QuickClientForm(ClientForm):
    """For somebody who is ordering by phone or at the counter."""

    class Meta:
        model = Client
        fields = ["name", "phone"]
        widgets = {name: forms.TextInput({"class": "m-input"}) for name in fields}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].required = True

    def validate_unique(self) -> None:
        """A phone that is on record is that client's, and no error."""

    def existing_or_new(self) -> Client:
        phone = self.cleaned_data["phone"]
        known = Client.objects.filter(phone=phone).first() if phone else None
        return known or cast(Client, self.save())


class ConsentFilter(admin.SimpleListFilter):
    title = _("accepts offers")
    parameter_name = "offers"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("yes")), ("no", _("no")), ("refused", _("refused"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Client]) -> QuerySet[Client]:
        agreed = consents.in_force().values("client")
        if self.value() == "yes":
            return queryset.filter(pk__in=agreed)
        if self.value() == "refused":
            return queryset.filter(pk__in=consents.have_said_no().values("pk"))
        return queryset.exclude(pk__in=agreed) if self.value() == "no" else queryset


@admin.register(Client)
class ClientAdmin(EditingAdmin):
    form = ClientForm
    change_form_before_template = "conversations/client_links.html"
    list_display = ["__str__", "phone", "company", "category", "blocked", "chat"]
    list_filter = ["category", "conversation__labels", "blocked", ConsentFilter, SandboxFilter]
    change_form_outer_after_template = "conversations/client_consent.html"
    list_select_related = ["category", "conversation"]
    search_fields = ["search_text"]
    ordering = ["-pk"]
    fields = [
        ("name", "company"),
        ("phone", "email"),
        ("tax_id", "category"),
        "delivery_address",
        "external_id",
        "blocked",
    ]
    actions = None
    actions_list = ["import_file", "export_all"]
    actions_detail = ["export"]

    @admin.display(description=_("conversation"))
    def chat(self, client: Client) -> str:
        return chat_link(client.conversation) if hasattr(client, "conversation") else ""

    def get_readonly_fields(self, request: HttpRequest, obj: Client | None = None) -> list[str]:
        # Changing it would hand this chat's history to whoever has the other number.
        return ["phone"] if obj and hasattr(obj, "conversation") else []

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Client], search_term: str) -> Any:
        return queryset.filter(search.clients(search.Search.of(search_term))) if search_term else queryset, False

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if client := context["original"]:
            context["offers"] = consent_card(client)
        return super().render_change_form(request, context, *args, **kwargs)

    def lock(self, obj: Client) -> None:
        Conversation.objects.lock_of(obj)
        super().lock(obj)

    def save_model(self, request: HttpRequest, obj: Client, form: Any, change: bool) -> None:
        with blocking.noticed(obj, require_user(request)):
            super().save_model(request, obj, form, change)

    def has_delete_permission(self, request: HttpRequest, obj: Client | None = None) -> bool:
        return request.user.has_perm("conversations.erase_client")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """One sentence in place of admin's list, which would name every message and ask for permission on each."""
        everything = _(
            "%(client)s, with every message, file, ticket, quote, order, charge and payment. This cannot be undone."
        )
        stays = _("The document {document} stays, and may have their words. Check it, and its history.")
        listed = [everything % {"client": client} for client in objs]
        for client in objs:
            if balances := render_to_string("commerce/balances.html", {"client": client}).strip():
                listed.append(mark_safe(balances))
        for document in (document for client in objs for document in traces.drafted_documents(client)):
            listed.append(format_html(str(stays), document=document_link(document)))
        return listed, {}, set(), []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        try:
            return super().delete_view(request, object_id, extra_context)
        except Client.DoesNotExist:  # a second click, or a merge. Asked again, admin says that the client is gone.
            return super().delete_view(request, object_id, extra_context)

    def delete_model(self, request: HttpRequest, obj: Client) -> None:
        privacy.erase(obj)

    @action(description=_("Import"), permissions=["add", "change"], url_path="import")
    def import_file(self, request: HttpRequest) -> HttpResponse:
        return redirect("import", "clients")

    @action(description=_("Export"), permissions=["delete"], url_path="export")
    def export_all(self, request: HttpRequest) -> HttpResponse:
        return redirect("export_clients")

    @action(description=_("Export their data"), permissions=["delete"])
    def export(self, request: HttpRequest, object_id: str) -> FileResponse:
        client = get_object_or_404(Client, pk=row_id(object_id))
        archive = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        privacy.export(client, archive)
        archive.seek(0)
        audit.record(require_user(request), client, _("Exported"))
        return FileResponse(archive, as_attachment=True, filename=f"client-{client.pk}.zip")


@admin.register(ClientCategory)
class ClientCategoryAdmin(AmountColumns, LocalNumbers, EditingAdmin):
    list_display = ["name", "credit_limit"]
    amounts = ["credit_limit"]


@admin.register(Label)
class LabelAdmin(EditingAdmin):
    search_fields = ["name"]
