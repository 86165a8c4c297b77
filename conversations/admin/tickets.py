from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import TabularInline

from common.editing.mixins import CannotChange, CannotDelete
from conversations.admin.base import OwnedByConversation
from conversations.clients import search
from conversations.models import Ticket, TicketNote
from conversations.transitions import ticket_status


class NoteInline(CannotChange, CannotDelete, TabularInline):
    model = TicketNote
    fields = ["text", "created_at"]
    readonly_fields = ["created_at"]
    extra = 0


@admin.register(Ticket)
class TicketAdmin(OwnedByConversation):
    list_display = ["ref", "subject", "client", "kind", "status", "created_at"]
    list_display_links = ["ref", "subject"]
    list_filter = ["status", "kind", *OwnedByConversation.list_filter]
    fields = ["client", "subject", "description", ("kind", "status"), "created_at"]
    readonly_fields = ["client", "created_at"]
    inlines = [NoteInline]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Ticket], search_term: str) -> Any:
        return queryset.filter(search.tickets(search.Search.of(search_term))) if search_term else queryset, False

    def save_model(self, request: HttpRequest, obj: Ticket, form: Any, change: bool) -> None:
        if "status" in form.changed_data:
            ticket_status.change(obj, obj.status)
        obj.save(update_fields=form.changed_data)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        for note in formset.save(commit=False):
            note.user = request.user
            note.save()
