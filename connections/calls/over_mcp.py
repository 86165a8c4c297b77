"""Lists and calls the tools of an MCP server, over streamable HTTP."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus

import httpx2
import mcp
from django.utils.translation import gettext as _
from mcp import types
from mcp.client.streamable_http import streamable_http_client

from connections.calls import answers, transport
from connections.calls.answers import Answer, Fault
from connections.calls.outgoing import Request
from connections.calls.transport import Line
from connections.models import Connection, ConnectionTool
from skills_app.tools import Json

MOST_LISTED = 500
# What tells an owner or a model what a tool does. Its icons and its other metadata may change freely.
DEFINING = {"name", "title", "description", "input_schema", "output_schema", "annotations"}
REFUSALS = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)


class Changed(Exception):
    """The tool was not called, because the server now describes it differently."""

    def __init__(self, listed: list[Json]) -> None:
        self.listed = listed


@dataclass
class _Progress:
    """How far a session got. It outlives a failure, even one while the session is being closed."""

    listed: list[Json] | None = None
    was_called: bool = False
    answer: Answer | None = None


def list_tools(connection: Connection) -> list[Json]:
    """Returns their definitions. Raises Fault."""
    line, progress = Line(connection), _Progress()

    async def work(client: mcp.Client, _http: httpx2.AsyncClient) -> None:
        progress.listed = await _listed(client, line)

    failure = _in_a_session(connection, line, work)
    if progress.listed is None:
        raise _fault(failure, line, progress)
    return progress.listed


def call(tool: ConnectionTool, request: Request, *, key: str) -> Answer:
    """Calls it if the server still describes it as the owner saw it. Raises Changed or Fault."""
    line, progress = Line(tool.connection), _Progress()

    async def work(client: mcp.Client, http: httpx2.AsyncClient) -> None:
        progress.listed = await _listed(client, line)
        if tool.definition in progress.listed:
            if key:  # on this request alone, or a server that honours it would take the others for repeats
                http.headers["Idempotency-Key"] = key
            progress.was_called = True
            progress.answer = await _called(client, request.body or {}, line)
            http.headers.pop("Idempotency-Key", None)

    failure = _in_a_session(tool.connection, line, work)
    if progress.answer:
        return progress.answer
    if progress.was_called and line.was_too_large and not tool.writes:
        return Answer(HTTPStatus.OK, is_too_large=True)
    if progress.listed is not None and not progress.was_called:
        raise Changed(progress.listed)
    raise _fault(failure, line, progress)


def _in_a_session(
    connection: Connection, line: Line, work: Callable[[mcp.Client, httpx2.AsyncClient], Awaitable[None]]
) -> BaseException | None:
    """Returns what went wrong, if anything did."""

    async def session(http: httpx2.AsyncClient) -> None:
        streams = streamable_http_client(connection.url, http_client=http, max_sse_event_size=None)  # Line limits it
        async with mcp.Client(streams, validate_tool_results=False) as client:
            await work(client, http)

    try:
        line.run(session)
    except Exception as error:  # the SDK raises whatever a wrong answer happens to cause, in nested groups
        failure: BaseException = error
        while isinstance(failure, BaseExceptionGroup):
            failure = failure.exceptions[0]
        return failure
    return None


async def _listed(client: mcp.Client, line: Line) -> list[Json]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor and page.tools and len(tools) < MOST_LISTED:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    definitions = [tool.model_dump(mode="json", by_alias=True, exclude_none=True, include=DEFINING) for tool in tools]
    return list(answers.without_secret(definitions[:MOST_LISTED], line.secret))


async def _called(client: mcp.Client, body: Json, line: Line) -> Answer:
    try:
        result = await client.call_tool(body["name"], body["arguments"])
    except mcp.MCPError as error:
        if error.code in REFUSALS and line.last_status < HTTPStatus.INTERNAL_SERVER_ERROR:
            return Answer(HTTPStatus.BAD_REQUEST, answers.without_secret(error.message, line.secret))
        if line.last_status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
            return Answer(line.last_status, HTTPStatus(line.last_status).phrase)
        raise
    if result.structured_content is not None and not result.is_error:
        text = json.dumps(result.structured_content)
    else:
        text = "\n".join(block.text for block in result.content if isinstance(block, types.TextContent))
    return Answer(HTTPStatus.CONFLICT if result.is_error else HTTPStatus.OK, answers.parsed(text, secret=line.secret))


def _fault(failure: BaseException | None, line: Line, progress: _Progress) -> Fault:
    if line.was_too_large:
        cause = _("its answer is too large")
    elif failure is None or isinstance(failure, (TimeoutError, httpx2.HTTPError)):
        cause = transport.cause_of(failure or TimeoutError())
    elif line.last_status >= HTTPStatus.MULTIPLE_CHOICES:
        cause = f"HTTP {line.last_status}"
    else:
        cause = _("it does not answer as an MCP server does")
    return Fault(cause, may_have_run=progress.was_called and line.last_status != HTTPStatus.UNAUTHORIZED)
