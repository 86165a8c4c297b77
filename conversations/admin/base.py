"""Admin classes that several apps build on."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from common.editing.base import EditingAdmin
from common.editing.mixins import CannotAdd, CannotDelete
from conversations.models import Client, Conversation
from knowledge.models import Document


class SingletonAdmin(CannotAdd, CannotDelete, EditingAdmin):
    """A settings page: its list is its one row's form."""

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        return self.model.current()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response: HttpResponse = self.change_view(request, "1")
        return response

    def response_post_save_change(self, request: HttpRequest, obj: Model) -> HttpResponse:
        return HttpResponseRedirect(request.path)


class SandboxFilter(admin.SimpleListFilter):
    title = _("customers")
    parameter_name = "customers"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("real", _("Real")), ("test", _("Simulator and sample"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "real":
            return queryset.exclude(conversation__sandbox=True)
        if self.value() == "test":
            return queryset.filter(conversation__sandbox=True)
        return queryset


class OwnedByConversation(CannotAdd, CannotDelete, EditingAdmin):
    """For a record that hangs from a conversation, such as a ticket or an order."""

    list_filter: list[Any] = [SandboxFilter]
    list_select_related = ["conversation__client"]
    search_fields = ["=ref", "conversation__client__search_text", "conversation__client__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)
        return rows.exclude(conversation__channel=Conversation.Channel.SCENARIO)

    def lock(self, obj: Any) -> None:
        Conversation.lock_for(obj)

    @admin.display(description=_("client"))
    def client(self, row: Any) -> str:
        return chat_link(row.conversation)


class EnteredForAClient(OwnedByConversation):
    """Staff can add one too. Its form then asks for the `client`, who is only shown afterwards."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(f"{self.opts.app_label}.add_{self.opts.model_name}")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["client", *self.readonly_fields] if obj else []


def client_field() -> "forms.ModelChoiceField[Client]":
    """For the form of an EnteredForAClient."""
    search = AutocompleteSelect(Conversation._meta.get_field("client"), admin.site)
    return forms.ModelChoiceField(Client.objects.all(), label=_("Client"), widget=search)


def chat_link(conversation: Conversation) -> str:
    tag = format_html(' <span class="m-tag m-warn">{}</span>', _("test")) if conversation.sandbox else ""
    return format_html(
        '<a class="m-link" href="{}">{}</a>{}', reverse("inbox", args=[conversation.pk]), conversation, tag
    )


def document_link(document: Document) -> str:
    address = reverse("admin:knowledge_document_change", args=[document.pk])
    return format_html('<a class="m-link" href="{}">{}</a>', address, document.title)
