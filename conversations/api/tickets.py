"""Tickets and their notes, for a helpdesk that keeps in step with ours."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django_filters import CharFilter, IsoDateTimeFilter
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common import audit, transactions
from common.permissions import require_user, staff_who_may
from common.serializers import Record
from common.text import clean
from conversations.api.base import AddressAndStatusFilters, ClientField, Conflict, LocalTimeField, Refusal
from conversations.models import Ticket, TicketKind, TicketNote
from conversations.tickets import changes


class TicketSerializer(Record[Ticket]):
    client = ClientField()
    assignee = serializers.CharField(allow_null=True, allow_blank=True, required=False, help_text="A username.")
    due_at = LocalTimeField(allow_null=True, required=False)
    external_id = serializers.CharField(max_length=100, allow_blank=True, required=False)
    notify = serializers.BooleanField(write_only=True, default=True, help_text="Whether closing tells the customer.")

    class Meta:
        model = Ticket
        fields = [
            "ref", "conversation", "client", "kind", "subject", "description", "status", "priority", "assignee",
            "due_at", "external_id", "created_at", "updated_at", "updated_by", "closed_at", "notify",
        ]  # fmt: skip
        read_only_fields = ["conversation", "created_at"]

    def validate_kind(self, kind: str) -> str:
        kinds = list(TicketKind.labels())
        if self.instance is None:
            kinds.remove(Ticket.Kind.HANDOFF)
        if kind not in kinds and kind != getattr(self.instance, "kind", None):
            raise serializers.ValidationError(f"The kinds are: {', '.join(kinds)}.")
        return kind

    def validate_assignee(self, username: str | None) -> Any:
        present = getattr(self.instance, "assignee", None)
        if not username:
            return None
        if present and present.username == username:  # they may have left since
            return present
        user = staff_who_may("change_ticket").filter(username=username).first()
        if user is None:
            raise serializers.ValidationError("Nobody who may change tickets has this username.")
        return user

    def update(self, ticket: Ticket, values: dict[str, Any]) -> Ticket:
        if values.pop("client", ticket.conversation.client) != ticket.conversation.client:
            raise serializers.ValidationError({"client": "A ticket cannot pass to another client."})
        tell = values.pop("notify", True)
        changes.edit(ticket, values, user=require_user(self.context["request"]), tell=tell)
        return ticket


class NoteSerializer(Record[TicketNote]):
    ticket_ref = serializers.IntegerField(source="ticket_id", read_only=True)
    ticket_external_id = serializers.CharField(source="ticket.external_id", read_only=True)
    text = serializers.CharField(max_length=TicketNote.LONGEST)
    author = serializers.CharField(source="user.username", read_only=True, default="", help_text="Empty for the bot.")
    notify = serializers.BooleanField(write_only=True, default=True, help_text="Whether a public one is sent.")

    class Meta:
        model = TicketNote
        fields = [
            "id", "ticket_ref", "ticket_external_id", "text", "public", "external_id", "author", "created_at", "notify",
        ]  # fmt: skip

    def validate_text(self, text: str) -> str:
        if not clean(text).strip():
            raise serializers.ValidationError("Nothing is left once control characters are removed.")
        return text


class TicketFilters(AddressAndStatusFilters):
    kind = CharFilter()
    priority = CharFilter()
    assignee = CharFilter("assignee__username")
    external_id = CharFilter()
    updated_since = IsoDateTimeFilter("updated_at", lookup_expr="gte")


class Tickets(mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Ticket]):
    queryset = Ticket.objects.filter(conversation__sandbox=False).select_related("conversation", "assignee")
    serializer_class = TicketSerializer
    filterset_class = TicketFilters

    @extend_schema(responses={200: TicketSerializer, 201: TicketSerializer, 409: Refusal})
    @transaction.atomic
    def create(self, request: Request) -> Response:
        """With the `external_id` of a ticket that exists, it changes nothing and answers with that one."""
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        values = dict(given.validated_data)
        client = values.pop("client")
        del values["notify"]
        if external_id := values.get("external_id"):
            transactions.take_turns(f"ticket:{external_id}")
            if known := Ticket.objects.filter(external_id=external_id).first():
                if known.conversation.client != client:
                    raise Conflict("Another client's ticket has this external_id.", "conflict")
                return Response(self.get_serializer(known).data)
        ticket = changes.enter(client, values, user=require_user(request))
        audit.record(require_user(request), ticket, _("Created"))
        return Response(self.get_serializer(ticket).data, status=201)

    @extend_schema(responses=NoteSerializer(many=True), filters=False)
    @action(detail=True)
    def notes(self, request: Request, pk: str) -> Response:
        """Private ones too."""
        rows: Any = self.get_object().notes.select_related("user").order_by("-pk")
        return self.get_paginated_response(NoteSerializer(self.paginate_queryset(rows), many=True).data)

    @extend_schema(request=NoteSerializer, responses={201: NoteSerializer})
    @notes.mapping.post
    def add_note(self, request: Request, pk: str) -> Response:
        """One that repeats an earlier note adds nothing, and is answered with that one."""
        ticket = self.get_object()
        given = NoteSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        values = dict(given.validated_data)
        note = changes.add_note(ticket, user=require_user(request), tell=values.pop("notify"), **values)
        return Response(NoteSerializer(note).data, status=201)
