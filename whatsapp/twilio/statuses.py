"""Twilio's statuses as ours."""

from typing import Any

from conversations.channels.base import Receipt
from conversations.models import Message
from whatsapp.twilio import errors

Status = Message.Status
STATUSES = {
    "sent": Status.SENT,
    "delivered": Status.DELIVERED,
    "partially_delivered": Status.DELIVERED,
    "read": Status.READ,
    "failed": Status.FAILED,
    "undelivered": Status.FAILED,
    "canceled": Status.FAILED,
}


def status_of(name: str | None) -> str:
    return STATUSES.get((name or "").lower(), Status.ACCEPTED)


def receipt_for(resource: Any) -> Receipt:
    """Returns the receipt for a message as the SDK gives it."""
    status = status_of(resource.status)
    return Receipt(resource.sid, status, errors.failure_for(resource.error_code) if status == Status.FAILED else None)
