"""Runs one tool under its timeout, so that a call given up on can never commit."""

import dataclasses
import hashlib
import json
import threading
from concurrent import futures

from django.core.serializers.json import DjangoJSONEncoder
from django.db import OperationalError, connection, transaction
from psycopg.errors import QueryCanceled

from skills_app.models import Write
from skills_app.tools import Effects, ErrorType, Json, Staged, Tool, ToolContext, ToolError
from skills_app.waiting import in_thread, release_connection


def run(tool: Tool, arguments: Json, ctx: ToolContext) -> Json:
    # Whoever takes this first decides: the tool commits, or the caller reports a timeout.
    verdict = threading.Lock()
    timed_out = ToolError(ErrorType.TIMEOUT, "The tool took too long. Try once more.")

    def work() -> Json:
        result = _call(tool, arguments, ctx) if tool.external else None
        with transaction.atomic():
            _limit_transaction(tool.timeout)
            if result is None:
                result = _call(tool, arguments, ctx)
            if tool.writes:
                ctx.fence()
                _record(tool, arguments, result, ctx)
            if not verdict.acquire(blocking=False):
                raise timed_out
        return result

    release_connection()
    future = in_thread(work)
    if not futures.wait([future], tool.timeout).done and verdict.acquire(blocking=False):
        raise timed_out
    try:
        return future.result()
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise timed_out from error
        raise


def earlier_write(tool: Tool, arguments: Json, scope: str) -> Write | None:
    return Write.objects.filter(scope=scope, fingerprint=_fingerprint(tool, arguments)).first()


def effects_of(write: Write) -> Effects:
    return Effects(**{**write.effects, "staged": [Staged(**message) for message in write.effects["staged"]]})


def _call(tool: Tool, arguments: Json, ctx: ToolContext) -> Json:
    result = tool.function(ctx, **arguments)
    if not isinstance(result, dict):
        raise TypeError(f"{tool.name} must return a dict")
    return dict(json.loads(json.dumps(result, cls=DjangoJSONEncoder)))


def _limit_transaction(seconds: float) -> None:
    """The server ends a slow statement, and a transaction whose thread is stuck, with their locks."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT set_config('statement_timeout', %(ms)s, true),"
            " set_config('idle_in_transaction_session_timeout', %(ms)s, true)",
            {"ms": str(int(seconds * 1000))},
        )


def _record(tool: Tool, arguments: Json, result: Json, ctx: ToolContext) -> None:
    if tool.replaces:
        Write.objects.filter(scope=ctx.scope, tool=tool.name).delete()
    Write.objects.create(
        scope=ctx.scope,
        tool=tool.name,
        fingerprint=_fingerprint(tool, arguments),
        arguments=arguments,
        result=result,
        effects=dataclasses.asdict(ctx.effects),
    )


def _fingerprint(tool: Tool, arguments: Json) -> str:
    given = {name: value for name, value in arguments.items() if value is not None}
    return hashlib.sha256(json.dumps([tool.name, given], sort_keys=True).encode()).hexdigest()
