"""Keeps escalations, their tickets and their alerts in step with what happens to a conversation."""

from django.db.models import Min, Q
from django.utils import timezone

from commerce.events import ChargePaid, OrderPaid, PaymentReceived
from commerce.payments import topics
from common.events import receives
from conversations.events import (
    ChatHandedBack,
    MergingConversations,
    RetentionApplied,
    StaffReplyMoved,
    TicketClosed,
)
from conversations.models import Conversation, Message, Ticket
from conversations.tickets import changes as ticket_changes
from escalations import handoff, ratings
from escalations.events import EscalationOpened, EscalationResolved
from escalations.models import Escalation, HandledGap


@receives(EscalationOpened)
def alert_staff(event: EscalationOpened) -> None:
    escalation = event.escalation
    title = f"{escalation.get_reason_display()} {escalation}"
    handoff.alert(escalation.conversation, f"escalation:{escalation.pk}", title, handoff.describe(escalation))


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


@receives(StaffReplyMoved)
def follow_the_reply(event: StaffReplyMoved) -> None:
    """Works out the first response again. If the chat was handed back meanwhile, the ticket follows the reply: it
    closes once that has left, and opens again if that fails."""
    message, conversation = event.message, event.conversation
    left_at = message.attempted_at or message.created_at
    was_open = Q(resolved_at=None) | Q(resolved_at__gte=message.created_at)
    escalation = conversation.escalations.filter(was_open, created_at__lte=left_at).order_by("pk").first()
    if escalation is None or message.turn_id:
        return
    replies = conversation.messages.staff_replies().filter(attempted_at__gte=escalation.created_at)
    first = replies.filter(status__in=Message.HAS_LEFT).aggregate(first=Min("attempted_at"))["first"]
    Escalation.objects.filter(pk=escalation.pk).update(first_reply_at=first)
    if escalation.resolved_at is None or message.unprompted:
        return
    if message.status == Message.Status.FAILED:
        closed = Ticket.objects.filter(pk=escalation.ticket_id, kind=Ticket.Kind.HANDOFF, status=Ticket.Status.CLOSED)
        if ticket := closed.first():
            ticket_changes.follow_its_handoff(ticket, Ticket.Status.OPEN)
    else:
        handoff.close_its_ticket(escalation)
        ratings.after_a_closed_ticket(escalation.ticket_id)


@receives(ChatHandedBack)
def resolve_escalation(event: ChatHandedBack) -> None:
    if escalation := handoff.open_escalation(event.conversation):
        handoff.resolve(escalation)


@receives(OrderPaid)
def end_claim_to_have_paid_it(event: OrderPaid) -> None:
    handoff.settle(event.order.conversation_id, topics.claim(event.order))


@receives(ChargePaid)
def end_claim_to_have_paid_the_charge(event: ChargePaid) -> None:
    handoff.settle(event.charge.conversation_id, topics.claim(event.charge))


@receives(PaymentReceived)
def end_claim_to_have_paid_something(event: PaymentReceived) -> None:
    if conversation := Conversation.objects.filter(client=event.payment.payer.client_id).first():
        handoff.settle(conversation.pk, topics.claim(None))


@receives(RetentionApplied)
def forget_handled_gaps(event: RetentionApplied) -> None:
    HandledGap.objects.filter(at__lt=event.before).delete()
