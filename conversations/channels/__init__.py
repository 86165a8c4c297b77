"""The ways of reaching customers. Other code gets a channel here, and knows it only as channels.base describes it."""

from collections.abc import Callable

from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext as _

from common import credentials
from conversations.channels.base import Channel, LiveChannel, Receipt
from conversations.models import Conversation, Message

_providers: list[LiveChannel] = []


class Sandbox(Channel):
    """For the simulator and scenarios, where a message that is stored has already arrived."""

    def send(self, message: Message, last_check: Callable[[], None] = lambda: None) -> Receipt:
        return Receipt(f"sandbox-{message.pk}", Message.Status.READ)

    def find(self, message: Message) -> Receipt:
        return self.send(message)

    def explain(self, code: int | None) -> str:
        return _("Not sent")


def register(*channels: LiveChannel) -> None:
    """Names the providers that an installation can choose among. Their app calls this when Django starts."""
    _providers[:] = channels


def providers() -> list[LiveChannel]:
    if not _providers:
        raise ImproperlyConfigured('No provider is registered. Add "whatsapp" to INSTALLED_APPS.')
    return _providers


def live() -> LiveChannel:
    """Returns the channel of real customers. An installation uses one at a time: the one that is best set up."""
    return max(providers(), key=_how_far_set_up)


def of(conversation: Conversation) -> Channel:
    return Sandbox() if conversation.sandbox else live()


def explain(code: int | None, conversation: Conversation | None = None) -> str:
    """Returns what a stored error code means. It may come from a provider that the business has left since."""
    present = of(conversation) if conversation else live()
    return next((channel for channel in providers() if code in channel.causes), present).explain(code)


def _how_far_set_up(channel: LiveChannel) -> tuple[bool, bool, int]:
    values_given = sum(bool(credentials.get(needed.name)) for needed in channel.needs)
    return channel.is_set_in_the_environment(), values_given == len(channel.needs), values_given
