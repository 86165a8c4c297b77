"""The ways of reaching customers. Other code gets a channel here, and knows it only as channels.base describes it."""

from collections.abc import Callable

from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext as _

from conversations.channels.base import Channel, LiveChannel, Receipt
from conversations.models import Conversation, Message

_live: LiveChannel | None = None


class Sandbox(Channel):
    """For the simulator and scenarios, where a message that is stored has already arrived."""

    def send(self, message: Message, last_check: Callable[[], None] = lambda: None) -> Receipt:
        return Receipt(f"sandbox-{message.pk}", Message.Status.READ)

    def find(self, message: Message) -> Receipt:
        return self.send(message)

    def explain(self, code: int | None) -> str:
        return _("Not sent")


def register(channel: LiveChannel) -> None:
    """Makes it the channel of real customers. A provider's app calls this when Django starts."""
    global _live
    _live = channel


def live() -> LiveChannel:
    """Returns the channel of real customers. An installation has one."""
    if _live is None:
        raise ImproperlyConfigured('No provider is registered. Add "whatsapp" to INSTALLED_APPS.')
    return _live


def of(conversation: Conversation) -> Channel:
    return Sandbox() if conversation.sandbox else live()
