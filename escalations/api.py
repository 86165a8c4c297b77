from typing import Any

from django.db.models import QuerySet
from django_filters import CharFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.filters import Filters
from common.permissions import require_user
from common.serializers import Body
from conversations.api.base import IDEMPOTENCY_KEY, AddressFilter, Conflict, MessageSerializer, Refusal, idempotency_key
from conversations.channels import window
from conversations.models import Conversation, Draft, Message
from escalations import approving, handoff, replies
from escalations.models import Escalation, Rating


class ConversationSerializer(serializers.ModelSerializer[Conversation]):
    opted_out = serializers.BooleanField()
    assignee = serializers.CharField(source="assignee.username", default=None, allow_null=True)
    window_open = serializers.SerializerMethodField()
    labels: Any = serializers.SlugRelatedField(slug_field="name", many=True, read_only=True)

    class Meta:
        model = Conversation
        fields = [
            "id",
            "client",
            "address",
            "state",
            "opted_out",
            "assignee",
            "window_open",
            "waiting_since",
            "last_message_at",
            "snoozed",
            "snoozed_until",
            "labels",
        ]

    def get_window_open(self, conversation: Conversation) -> bool:
        return window.is_open(conversation)


class EscalationSerializer(serializers.ModelSerializer[Escalation]):
    ticket_ref = serializers.IntegerField(source="ticket_id")
    documents = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Escalation
        fields = [
            "id",
            "conversation",
            "ticket_ref",
            "reason",
            "wants",
            "tried",
            "next_step",
            "documents",
            "created_at",
            "resolved_at",
        ]


class DraftSerializer(serializers.ModelSerializer[Draft]):
    text = serializers.CharField(help_text="The model's own words.")
    messages = serializers.SerializerMethodField(help_text="All that would be sent, in order.")

    class Meta:
        model = Draft
        fields = ["id", "conversation", "status", "text", "messages", "writes", "asked_at", "created_at"]

    def get_messages(self, draft: Draft) -> list[str]:
        return [message.text for message in draft.messages]


class ApprovalSerializer(Body):
    sent_back = DraftSerializer.Meta.fields
    text = serializers.CharField(max_length=replies.LONGEST, allow_blank=True, allow_null=True, default=None)


class RatingSerializer(serializers.ModelSerializer[Rating]):
    ticket_ref = serializers.IntegerField(source="ticket_id", allow_null=True)
    order_ref = serializers.IntegerField(source="order_id", allow_null=True)

    class Meta:
        model = Rating
        fields = ["id", "conversation", "ticket_ref", "order_ref", "score", "given_at"]


class ReplySerializer(Body):
    text = serializers.CharField(max_length=replies.LONGEST)
    hold = serializers.BooleanField(default=False, help_text="If the window is closed, send it when they next write.")


class ReleaseSerializer(Body):
    note = serializers.CharField(max_length=handoff.LONGEST_NOTE, allow_blank=True, default="")


class ConversationFilters(Filters):
    address = AddressFilter("client")
    state = CharFilter()
    label = CharFilter("labels__name", lookup_expr="iexact")


class AddressFilters(Filters):
    address = AddressFilter("conversation__client")


class EscalationFilters(Filters):
    address = AddressFilter("conversation__client")
    reason = CharFilter()


class Conversations(viewsets.ReadOnlyModelViewSet[Conversation]):
    queryset = (
        Conversation.objects.filter(sandbox=False).select_related("assignee").prefetch_related("labels").order_by("-pk")
    )
    serializer_class = ConversationSerializer
    filterset_class = ConversationFilters

    @extend_schema(responses=MessageSerializer(many=True), filters=False)
    @action(detail=True)
    def messages(self, request: Request, pk: str) -> Response:
        """Private notes are not messages, and never appear here."""
        rows: Any = self.get_object().messages.exclude(direction=Message.Direction.NOTE).order_by("-pk")
        return self.get_paginated_response(MessageSerializer(self.paginate_queryset(rows), many=True).data)

    @extend_schema(
        request=ReplySerializer,
        responses={201: MessageSerializer, 409: Refusal},
        parameters=[IDEMPOTENCY_KEY],
    )
    @action(methods=["post"], detail=True)
    def reply(self, request: Request, pk: str) -> Response:
        """Sends as the token's user, and takes the chat from the bot."""
        conversation = self.get_object()
        given = ReplySerializer(data=request.data)
        given.is_valid(raise_exception=True)
        key = idempotency_key(request)
        try:
            message = replies.send_text(conversation.pk, user=require_user(request), key=key, **given.validated_data)
        except replies.ReplyRefused as refusal:
            raise Conflict(str(refusal), refusal.reason) from refusal
        return Response(MessageSerializer(message).data, status=201)

    @extend_schema(request=ReleaseSerializer, responses=ConversationSerializer)
    @action(methods=["post"], detail=True)
    def release(self, request: Request, pk: str) -> Response:
        """Hands the chat back to the bot, which reads the note."""
        conversation = self.get_object()
        given = ReleaseSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        released = handoff.hand_back(conversation.pk, user=require_user(request), **given.validated_data)
        return Response(ConversationSerializer(released).data)


class Escalations(viewsets.ReadOnlyModelViewSet[Escalation]):
    queryset = Escalation.objects.filter(conversation__sandbox=False).order_by("-pk")
    serializer_class = EscalationSerializer
    filterset_class = EscalationFilters


class Drafts(viewsets.ReadOnlyModelViewSet[Draft]):
    queryset = Draft.objects.filter(conversation__sandbox=False).order_by("-pk")
    permission_model = Conversation
    serializer_class = DraftSerializer
    filterset_class = AddressFilters

    def get_queryset(self) -> QuerySet[Draft]:
        """Only those that await approval are listed. The others are still found, to say what became of them."""
        drafts = super().get_queryset()
        return drafts.filter(status=Draft.Status.PENDING) if self.action == "list" else drafts

    @extend_schema(request=ApprovalSerializer, responses={200: DraftSerializer, 409: Refusal})
    @action(methods=["post"], detail=True)
    def approve(self, request: Request, pk: str) -> Response:
        """Sends it, with `text` in place of the model's words if that is given. The bot keeps the chat."""
        draft = self.get_object()
        given = ApprovalSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        try:
            approving.approve(draft, user=require_user(request), **given.validated_data)
        except replies.ReplyRefused as refusal:
            raise Conflict(str(refusal), refusal.reason) from refusal
        return Response(DraftSerializer(draft).data)

    @extend_schema(request=None, responses={200: DraftSerializer, 409: Refusal})
    @action(methods=["post"], detail=True)
    def discard(self, request: Request, pk: str) -> Response:
        draft = self.get_object()
        try:
            approving.discard(draft, user=require_user(request))
        except replies.ReplyRefused as refusal:
            raise Conflict(str(refusal), refusal.reason) from refusal
        return Response(DraftSerializer(draft).data)


class Ratings(viewsets.ReadOnlyModelViewSet[Rating]):
    queryset = Rating.objects.filter(conversation__sandbox=False).exclude(score="").order_by("-pk")
    permission_model = Escalation
    serializer_class = RatingSerializer
    filterset_class = AddressFilters
