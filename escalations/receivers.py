"""Keeps escalations, their tickets and their alerts in step with what happens to a conversation."""

from django.utils import timezone

from common.events import receives
from conversations.events import ChatHandedBack, RetentionApplied, StaffReplied
from conversations.models import Ticket
from escalations import handoff
from escalations.events import EscalationOpened
from escalations.models import HandledGap


@receives(EscalationOpened)
def alert_staff(event: EscalationOpened) -> None:
    escalation = event.escalation
    title = f"{escalation.get_reason_display()} {escalation}"
    handoff.alert(escalation.conversation, f"escalation:{escalation.pk}", title, handoff.describe(escalation))


@receives(StaffReplied)
def record_first_reply(event: StaffReplied) -> None:
    event.conversation.escalations.filter(resolved_at=None, first_reply_at=None).update(first_reply_at=timezone.now())


@receives(ChatHandedBack)
def resolve_escalation(event: ChatHandedBack) -> None:
    if escalation := handoff.open_escalation(event.conversation):
        escalation.resolved_at = timezone.now()
        escalation.save(update_fields=["resolved_at"])
        Ticket.objects.filter(pk=escalation.ticket_id).update(status=Ticket.Status.CLOSED)


@receives(RetentionApplied)
def forget_handled_gaps(event: RetentionApplied) -> None:
    HandledGap.objects.filter(at__lt=event.before).delete()
