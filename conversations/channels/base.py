"""What the outbox needs from a way of reaching customers."""

from dataclasses import dataclass
from typing import Protocol

from conversations.models import Message


class SendFailed(Exception):
    """The message did not leave. Unless `permanent`, it is safe to send again."""

    def __init__(self, code: int | None, *, permanent: bool) -> None:
        super().__init__(code)
        self.code, self.permanent = code, permanent


class OutcomeUnknown(Exception):
    """The provider may or may not have the message."""


class Channel(Protocol):
    def send(self, message: Message) -> tuple[str | None, str]:
        """Returns the provider's id for it and its status."""

    def find(self, message: Message) -> tuple[str | None, str] | None:
        """The same, if the last attempt reached the provider after all."""

    def show_typing(self, message: Message) -> None: ...


class Sandbox:
    """For the simulator and scenarios: a stored message has already arrived."""

    def send(self, message: Message) -> tuple[str | None, str]:
        return f"sandbox-{message.pk}", Message.Status.READ

    def find(self, message: Message) -> tuple[str | None, str] | None:
        return self.send(message)

    def show_typing(self, message: Message) -> None:
        """The simulator shows it while a message is pending."""


@dataclass(frozen=True)
class Limits:
    text: int = 1600
    buttons: int = 3
    button_title: int = 20
    list_rows: int = 10
    list_title: int = 24
    option_id: int = 200
    options_text: int = 1024
    options_lines: int = 15


DEFAULT_LIMITS = Limits()
