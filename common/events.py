"""How lower code tells a higher app that something happened: a Django signal with a typed payload."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from django.db import connection
from django.dispatch import Signal


class AppEvent:
    """Subclass it as a frozen dataclass. Each subclass has a signal of its own."""

    signal: ClassVar[Signal]

    def __init_subclass__(cls) -> None:
        cls.signal = Signal()

    def announce(self) -> None:
        """Runs the receivers now. What they write commits, or is rolled back, with what made the event true."""
        if connection.get_autocommit():
            raise RuntimeError(f"{type(self).__name__} must be announced inside a transaction.")
        self.signal.send(sender=type(self), event=self)


E = TypeVar("E", bound=AppEvent)


def receives(kind: type[E]) -> Callable[[Callable[[E], None]], Callable[[E], None]]:
    """Makes a function a receiver. It may write rows, and must not call the network: a lock is being held."""

    def connect(receiver: Callable[[E], None]) -> Callable[[E], None]:
        def pass_event(event: E, **_signal: Any) -> None:
            receiver(event)

        kind.signal.connect(pass_event, weak=False)
        return receiver

    return connect
