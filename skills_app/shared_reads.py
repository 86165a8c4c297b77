"""Lets turns that run together share a read of settings, with nothing ever stale.

A turn accepts any result whose read began after the turn was claimed. Alone, it always reads for itself; in a
burst, one read serves every turn that was already waiting.
"""

import contextlib
import functools
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
_since: ContextVar[float] = ContextVar("since", default=float("inf"))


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

    @functools.wraps(read)
    def wrapper() -> T:
        nonlocal latest
        if latest is not None:
            began, value = latest
            if began >= _since.get():
                return value
        began = time.monotonic()
        value = read()
        latest = (began, value)
        return value

    return wrapper
