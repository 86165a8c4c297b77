"""Admin classes that several apps build on."""

from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from common.editing.base import EditingAdmin
from common.editing.mixins import CannotAdd, CannotDelete
from conversations.models import Conversation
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
    """Tickets, quotes and orders: made in a chat, never in admin."""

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


def chat_link(conversation: Conversation) -> str:
    tag = format_html(' <span class="m-tag m-warn">{}</span>', _("test")) if conversation.sandbox else ""
    return format_html(
        '<a class="m-link" href="{}">{}</a>{}', reverse("inbox", args=[conversation.pk]), conversation, tag
    )


def document_link(document: Document) -> str:
    address = reverse("admin:knowledge_document_change", args=[document.pk])
    return format_html('<a class="m-link" href="{}">{}</a>', address, document.title)
