"""Runs one tool under its timeout, so that a call given up on can never commit."""

import contextlib
import json
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import Error, OperationalError, connection
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from psycopg.errors import QueryCanceled

from skills_app import writes
from skills_app.tools import ErrorType, Json, Tool, ToolContext, ToolError
from skills_app.waiting import in_thread, release_connection, resize_pool

# A wait for a lock ends before the tool's own time does, so that it is not taken for the tool's slowness.
SHARE_FOR_A_LOCK = 0.3
SHARE_OF_A_STALL = 0.7  # a tool that has begun no query for this long is stuck. One query may wait for two locks.
WAITING_STEPS = 10
_limit = threading.local()  # in a tool's thread, its timeout


class _Queries:
    """Notes when a tool's thread last began a query, which tells a busy database from a tool that is stuck."""

    def __init__(self) -> None:
        self._last_began = -math.inf

    def __call__(self, execute: Callable[..., Any], *query: Any) -> Any:
        self._last_began = time.monotonic()
        return execute(*query)

    def began_one_within(self, seconds: float) -> bool:
        return time.monotonic() - self._last_began < seconds


def run(tool: Tool, arguments: Json, ctx: ToolContext) -> Json:
    # Whoever takes this first decides: the tool commits, or the caller reports a timeout.
    verdict = threading.Lock()
    timed_out = ToolError(ErrorType.TIMEOUT, "The tool took too long. Try once more.")

    queries = _Queries()

    def work() -> Json:
        refusal = None
        if tool.external:  # it waits on a network, so it runs before the transaction that records it
            result = _call(tool, arguments, ctx)
        with _transaction(tool.timeout), connection.execute_wrapper(queries):
            try:
                if not tool.external:
                    result = _call(tool, arguments, ctx)
            except ToolError as error:
                if not error.keeps_writes:
                    raise
                refusal = error
            if tool.writes:
                ctx.fence()
            if tool.writes and refusal is None:
                writes.record(tool, arguments, result, ctx)
            if not verdict.acquire(blocking=False):
                raise timed_out
        if refusal:
            raise refusal
        return result

    release_connection()
    future = in_thread(work)
    if not _ends_within(future, tool.timeout) and verdict.acquire(blocking=False):
        # A thread cannot be killed. The server ends its session, and the pool gets a place for the one that it holds.
        resize_pool(+1)
        future.add_done_callback(lambda _: resize_pool(-1))
        # Many short waits add up when a crowd orders one product. A tap has no model to try again for it, so that
        # is a passing fault, as one long wait is.
        if ctx.direct and not tool.external and queries.began_one_within(tool.timeout * SHARE_OF_A_STALL):
            raise OperationalError(f"The database was too busy for {tool.name}.")
        raise timed_out
    try:
        return future.result()
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise timed_out from error
        raise


def _ends_within(future: futures.Future[Json], seconds: float) -> bool:
    """It waits in steps, so that a freeze of the whole process uses up one of them, and not all of the tool's time."""
    return any(futures.wait([future], seconds / WAITING_STEPS).done for _ in range(WAITING_STEPS))


def _call(tool: Tool, arguments: Json, ctx: ToolContext) -> Json:
    result = tool.function(ctx, **arguments)
    if not isinstance(result, dict):
        raise TypeError(f"{tool.name} must return a dict")
    # Through JSON, so that decimals and dates are text now, just as in a result that is stored and replayed.
    return dict(json.loads(json.dumps(result, cls=DjangoJSONEncoder)))


@contextlib.contextmanager
def _transaction(seconds: float) -> Iterator[None]:
    """It begins at the first query, so a tool that is slow at something else holds no connection meanwhile."""
    connection.close()
    _limit.milliseconds = int(seconds * 1000)
    try:
        yield
        if connection.connection is not None:
            connection.commit()
            connection.set_autocommit(True)
    finally:
        if connection.connection is not None:
            with contextlib.suppress(Error):
                connection.rollback()


@receiver(connection_created)
def _begin(**_signal: Any) -> None:
    """The server ends a slow statement, and a transaction whose thread is stuck, with their locks."""
    if milliseconds := getattr(_limit, "milliseconds", None):
        connection.set_autocommit(False)
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config('statement_timeout', %(ms)s, true),"
                " set_config('idle_in_transaction_session_timeout', %(ms)s, true),"
                " set_config('lock_timeout', %(lock_ms)s, true)",
                {"ms": str(milliseconds), "lock_ms": str(int(milliseconds * SHARE_FOR_A_LOCK))},
            )
