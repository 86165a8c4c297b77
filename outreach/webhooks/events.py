"""Writes a delivery for each webhook that wants an event, in the transaction that made the event true."""

import uuid
from datetime import UTC
from typing import Any

from django.utils import timezone
from rest_framework.renderers import JSONRenderer
from rest_framework.serializers import Serializer
from rest_framework.viewsets import GenericViewSet

from commerce.api import Charges, Orders
from commerce.events import (
    ChargePaid,
    OrderAmended,
    OrderCancelledByCustomer,
    OrderCorrected,
    OrderMoved,
    OrderPaid,
    OrderPlaced,
    OrderTracked,
)
from common.events import receives
from conversations.api.tickets import NoteSerializer, Tickets
from conversations.events import RetentionApplied, TicketChanged, TicketEntered, TicketNoted, TicketRaised
from escalations.api import Escalations, Ratings
from escalations.events import EscalationOpened, EscalationResolved, RatingGiven
from outreach.models import Delivery, EventType, Webhook
from outreach.webhooks import delivering


@receives(OrderPlaced)
def order_placed(event: OrderPlaced) -> None:
    _store(EventType.ORDER_PLACED, Orders, event.order.pk)


def order_changed(event: OrderAmended | OrderCorrected | OrderMoved | OrderTracked | OrderCancelledByCustomer) -> None:
    _store(EventType.ORDER_CHANGED, Orders, event.order.pk)


receives(OrderAmended)(order_changed)
receives(OrderCorrected)(order_changed)
receives(OrderMoved)(order_changed)
receives(OrderTracked)(order_changed)
receives(OrderCancelledByCustomer)(order_changed)


@receives(OrderPaid)
def order_paid(event: OrderPaid) -> None:
    _store(EventType.ORDER_PAID, Orders, event.order.pk)


@receives(ChargePaid)
def charge_paid(event: ChargePaid) -> None:
    _store(EventType.CHARGE_PAID, Charges, event.charge.pk)


@receives(EscalationOpened)
def escalation_opened(event: EscalationOpened) -> None:
    if event.has_a_new_ticket:
        _store(EventType.TICKET_OPENED, Tickets, event.escalation.ticket_id)
    _store(EventType.ESCALATION_OPENED, Escalations, event.escalation.pk)


@receives(EscalationResolved)
def escalation_resolved(event: EscalationResolved) -> None:
    _store(EventType.ESCALATION_RESOLVED, Escalations, event.escalation.pk)


def ticket_opened(event: TicketRaised | TicketEntered) -> None:
    _store(EventType.TICKET_OPENED, Tickets, event.ticket.pk)


receives(TicketRaised)(ticket_opened)
receives(TicketEntered)(ticket_opened)


@receives(TicketChanged)
def ticket_changed(event: TicketChanged) -> None:
    _store(EventType.TICKET_CLOSED if event.has_just_closed else EventType.TICKET_UPDATED, Tickets, event.ticket.pk)


@receives(TicketNoted)
def ticket_noted(event: TicketNoted) -> None:
    _store(EventType.TICKET_NOTED, Tickets, event.note.ticket_id, part=NoteSerializer(event.note))


@receives(RatingGiven)
def rating_given(event: RatingGiven) -> None:
    _store(EventType.RATING_GIVEN, Ratings, event.rating.pk)


@receives(RetentionApplied)
def forget_old_deliveries(event: RetentionApplied) -> None:
    Delivery.objects.filter(created_at__lt=event.before).delete()


def _store(kind: EventType, route: type[GenericViewSet[Any]], pk: int, *, part: Serializer[Any] | None = None) -> None:
    """The record is read and shown as that route of the API does it, unless only a `part` of it is to be shown.

    No route has a sandbox chat's records.
    """
    webhooks = list(Webhook.objects.filter(active=True, events__contains=[kind]))
    assert route.queryset is not None and route.serializer_class
    record = route.queryset.filter(pk=pk).first() if webhooks else None
    if record is None:
        return
    with timezone.override(UTC):
        shown = part or route.serializer_class(record)
        event = {"type": kind.value, "timestamp": timezone.now(), "data": shown.data}
    body = JSONRenderer().render(event).decode()
    shared = {"event_id": uuid.uuid4(), "type": kind, "body": body, "conversation_id": record.conversation_id}
    Delivery.objects.bulk_create(Delivery(webhook=webhook, **shared) for webhook in webhooks)
    delivering.deliver_due.run_soon()
