"""Keeps escalations, their tickets and their alerts in step with what happens to a conversation."""

from django.utils import timezone

from commerce.events import OrderPaid, PaymentReceived
from commerce.payments import topics
from common.events import receives
from common.text import join_filled
from conversations.events import (
    ChatHandedBack,
    MergingConversations,
    RetentionApplied,
    StaffReplied,
    TicketClosed,
    TicketRaised,
)
from conversations.models import Conversation
from escalations import handoff
from escalations.events import EscalationOpened, EscalationResolved
from escalations.models import HandledGap


@receives(EscalationOpened)
def alert_staff(event: EscalationOpened) -> None:
    escalation = event.escalation
    title = f"{escalation.get_reason_display()} {escalation}"
    handoff.alert(escalation.conversation, f"escalation:{escalation.pk}", title, handoff.describe(escalation))


@receives(TicketRaised)
def alert_staff_of_ticket(event: TicketRaised) -> None:
    ticket = event.ticket
    body = join_filled("\n", [ticket.subject, event.note or ticket.description])
    key = f"ticket:{ticket.pk}:{ticket.notes.count()}"
    handoff.alert(ticket.conversation, key, f"{ticket.get_kind_display()} {ticket}", body)


@receives(TicketClosed)
def end_its_handoff(event: TicketClosed) -> None:
    escalation = handoff.open_escalation(event.conversation)
    if escalation and escalation.ticket_id == event.ticket.pk:
        handoff.end(event.conversation, escalation)


@receives(MergingConversations)
def keep_one_open_escalation(event: MergingConversations) -> None:
    """The other one's ticket stays open, so what it asked for is not lost."""
    escalation = handoff.open_escalation(event.conversation)
    if escalation and handoff.open_escalation(event.into):
        escalation.resolved_at = timezone.now()
        escalation.save(update_fields=["resolved_at"])
        EscalationResolved(escalation).announce()


@receives(StaffReplied)
def record_first_reply(event: StaffReplied) -> None:
    event.conversation.escalations.filter(resolved_at=None, first_reply_at=None).update(first_reply_at=timezone.now())


@receives(ChatHandedBack)
def resolve_escalation(event: ChatHandedBack) -> None:
    if escalation := handoff.open_escalation(event.conversation):
        handoff.resolve(escalation)


@receives(OrderPaid)
def end_claim_to_have_paid_it(event: OrderPaid) -> None:
    handoff.settle(event.order.conversation_id, topics.claim(event.order))


@receives(PaymentReceived)
def end_claim_to_have_paid_something(event: PaymentReceived) -> None:
    if conversation := Conversation.objects.filter(client=event.payment.payer.client_id).first():
        handoff.settle(conversation.pk, topics.claim(None))


@receives(RetentionApplied)
def forget_handled_gaps(event: RetentionApplied) -> None:
    HandledGap.objects.filter(at__lt=event.before).delete()
