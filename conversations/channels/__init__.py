"""The ways of reaching customers. Other code gets a channel here, and knows it only as channels.base describes it."""

from django.core.exceptions import ImproperlyConfigured

from conversations.channels.base import Channel, LiveChannel
from conversations.channels.sandbox import Sandbox
from conversations.models import Conversation

_live: LiveChannel | None = None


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
