"""Lets turns that run together share a read of settings, with nothing ever stale.

A turn accepts any result whose read began after the turn was claimed. Alone, it always reads for itself; in a
burst, one read serves every turn that was already waiting.
"""

import contextlib
import functools
import threading
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TypeVar

from django.db import connection

T = TypeVar("T")
_since: ContextVar[float | None] = ContextVar("since", default=None)  # None outside a turn


@contextlib.contextmanager
def since(moment: float) -> Iterator[None]:
    """`moment` is on time.monotonic()."""
    token = _since.set(moment)
    try:
        yield
    finally:
        _since.reset(token)


def shared(read: Callable[[], T]) -> Callable[[], T]:
    """The result must not be changed by whoever gets it."""
    latest: tuple[float, T] | None = None  # when the last read began, and its result
    reading = threading.Lock()

    @functools.wraps(read)
    def wrapper() -> T:
        nonlocal latest
        claimed_at = _since.get()
        if claimed_at is None:
            return read()
        if latest is None or latest[0] < claimed_at:
            connection.ensure_connection()  # first, or those who wait for the lock could hold every connection
            with reading:
                if latest is None or latest[0] < claimed_at:  # another turn may have read it meanwhile
                    latest = (time.monotonic(), read())
        return latest[1]

    return wrapper
