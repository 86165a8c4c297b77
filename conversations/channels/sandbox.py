from collections.abc import Callable

from django.utils.translation import gettext as _

from conversations.channels.base import Channel, Receipt
from conversations.models import Message


class Sandbox(Channel):
    """For the simulator and scenarios, where a message that is stored has already arrived."""

    def send(self, message: Message, last_check: Callable[[], None] = lambda: None) -> Receipt:
        return Receipt(f"sandbox-{message.pk}", Message.Status.READ)

    def find(self, message: Message) -> Receipt:
        return self.send(message)

    def explain(self, code: int | None) -> str:
        return _("Not sent")
