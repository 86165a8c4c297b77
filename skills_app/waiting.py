"""Threads that wait must not sit on pooled database connections."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from django.db import connection
from django.utils import translation

T = TypeVar("T")
_resizing = threading.Lock()


def release_connection() -> None:
    """Call before any network call or sleep. The next query takes a connection again."""
    if connection.connection is not None and not connection.get_autocommit():
        raise RuntimeError("A transaction must not be held across a wait.")
    connection.close()


def resize_pool(by: int) -> None:
    """For a thread that keeps a connection to itself, so that the others have as many as before."""
    with _resizing:
        pool = connection.pool  # type: ignore[attr-defined]
        pool.resize(pool.min_size, max(2, pool.max_size + by))


def in_thread(work: Callable[[], T]) -> Future[T]:
    """The work has the caller's language, which Django keeps for each thread, and its context for logging."""
    future: Future[T] = Future()
    language = translation.get_language()

    def run() -> None:
        try:
            try:
                with translation.override(language):
                    result = work()
            finally:
                connection.close()
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future
