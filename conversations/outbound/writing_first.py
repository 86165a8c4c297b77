"""When the business may write unasked, as with a reminder or a campaign."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from conversations.models import Business, Conversation
from conversations.models.details import Perishable

KEEPS_FOR = timedelta(hours=1)


def obstacle(conversation: Conversation, business: Business) -> str:
    """Why not now, in words for staff, or nothing."""
    if conversation.client.blocked:
        return _("This client is blocked.")
    if conversation.opted_out:
        return _("This client opted out.")
    if business.is_quiet():
        return _("These are the quiet hours.")
    if conversation.state != Conversation.State.BOT or conversation.waiting_since:
        return _("A person has this chat, or is awaited in it.")
    if conversation.ready_at:
        return _("A message of theirs is being answered. Try again in a moment.")
    return ""


def perishable(business: Business) -> Perishable:
    """If an outage keeps it in the outbox, it must not leave in the quiet hours, or much later."""
    until = timezone.now() + KEEPS_FOR
    return Perishable(min(until, business.next_quiet_hours() or until).isoformat())
