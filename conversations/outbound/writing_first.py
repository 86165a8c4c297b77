"""When the business may write unasked, as with a reminder or a campaign."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from conversations.models import Business, Conversation, Marker
from conversations.models.details import Perishable

KEEPS_FOR = timedelta(hours=1)
ON_HOLD = "writing_first_on_hold"  # a Marker


def obstacle(conversation: Conversation, business: Business) -> str:
    """Why not now, in words for staff, or nothing."""
    if conversation.client.blocked:
        return _("This client is blocked.")
    if conversation.opted_out:
        return _("This client opted out.")
    if is_on_hold():
        return _("A backup was restored, and who has opted out since is not known yet.")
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


def put_on_hold() -> None:
    """After a restore, until the opt-outs since the backup have been read."""
    Marker.put(ON_HOLD)


def is_on_hold() -> bool:
    return Marker.time_of(ON_HOLD) is not None


def end_hold() -> None:
    Marker.objects.filter(name=ON_HOLD).delete()
