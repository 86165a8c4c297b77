"""Sends a request to an HTTP API."""

import contextlib
from http import HTTPStatus

import httpx2
from django.utils.translation import gettext as _

from common.reading import files
from common.text import clean
from connections.calls import answers, transport
from connections.calls.answers import Answer, Fault
from connections.calls.outgoing import Request
from connections.calls.transport import Line, TooLarge
from connections.models import Connection, ConnectionTool

MOST_REDIRECTS = 3
ASKS_FOR_THE_SAME_REQUEST = (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT)


def call(tool: ConnectionTool, request: Request, *, key: str) -> Answer:
    """Returns a success or a refusal. Raises Fault for anything else."""
    line = Line(tool.connection)
    headers = {"Accept": "application/json, */*;q=0.5"} | ({"Idempotency-Key": key} if key else {})
    response, content = _exchange(line, request, headers, writes=tool.writes)
    text = clean(content.decode(response.encoding or "utf-8", errors="replace"))
    answer = Answer(response.status_code, answers.parsed(text, secret=line.secret), line.was_too_large)
    if response.is_server_error or response.status_code == HTTPStatus.UNAUTHORIZED:
        raise Fault(f"HTTP {response.status_code}", may_have_run=response.is_server_error, answer=answer)
    return answer


def download(connection: Connection, url: str) -> bytes:
    """Fetches an OpenAPI document. The secret goes with it only to the connection's own server. Raises Fault."""
    is_its_own = _origin(httpx2.URL(url)) == _origin(httpx2.URL(connection.url))
    line = Line(connection if is_its_own else Connection(), most_bytes=files.MAX_MEGABYTES * files.MEGABYTE)
    response, content = _exchange(line, Request("GET", url), {}, writes=False)
    if line.was_too_large:
        raise Fault(_("It is too large: the limit is %(most)s MB.") % {"most": files.MAX_MEGABYTES}, may_have_run=False)
    if not response.is_success:
        raise Fault(f"HTTP {response.status_code}", may_have_run=False)
    return content


def _exchange(line: Line, request: Request, headers: dict[str, str], *, writes: bool) -> tuple[httpx2.Response, bytes]:
    """Returns the last response and its content, which is empty if it is too large."""

    async def work(client: httpx2.AsyncClient) -> tuple[httpx2.Response, bytes]:
        outgoing = client.build_request(request.method, request.url, json=request.body, headers=headers)
        for _hop in range(MOST_REDIRECTS + 1):
            async with contextlib.aclosing(await client.send(outgoing, stream=True)) as response:
                if not HTTPStatus.MULTIPLE_CHOICES <= response.status_code < HTTPStatus.BAD_REQUEST:
                    return response, await _content(response, line)
                outgoing = _redirected(response, writes=writes)
        raise Fault(_("it redirects too many times"), may_have_run=True)

    try:
        return line.run(work)
    except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
        raise Fault(transport.cause_of(error), may_have_run=not isinstance(error, transport.NOT_SENT)) from None


async def _content(response: httpx2.Response, line: Line) -> bytes:
    content = bytearray()
    try:
        async for chunk in response.aiter_bytes():
            content += chunk
            line.check_size(len(content))  # again, for a server that compresses it unasked
    except TooLarge:
        return b""
    return bytes(content)


def _redirected(response: httpx2.Response, *, writes: bool) -> httpx2.Request:
    """A write does not follow one that turns it into a GET: that page's 200, often a sign-in form, proves nothing."""
    following = response.next_request
    if following is None or _origin(following.url) != _origin(response.url):
        raise Fault(_("it redirects to another server"), may_have_run=True)
    if writes and response.status_code not in ASKS_FOR_THE_SAME_REQUEST:
        raise Fault(f"HTTP {response.status_code}", may_have_run=True)
    return following


def _origin(url: httpx2.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port
