"""The HTTP client under both kinds of connection, with the limits of time and size."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import anyio
import httpx2
from django.utils.translation import gettext as _

from connections.calls.answers import Fault
from connections.models import Connection
from skills_app.waiting import release_connection

T = TypeVar("T")
SECONDS = 10  # for all of it, however slowly the answer trickles in
CONNECT_SECONDS = 5
MOST_BYTES = 2**20
# After these, the request has not reached the server.
NOT_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.InvalidURL)


class TooLarge(Exception):
    pass


class Line:
    """One exchange with a connection's server. It keeps what explains a failure that a library reports vaguely."""

    def __init__(self, connection: Connection, *, most_bytes: int = MOST_BYTES) -> None:
        secret = connection.secret()
        if secret is None:
            raise Fault(_("its secret must be entered again"), may_have_run=False)
        self.secret = secret
        self.last_status = 0  # of a POST, which is how MCP asks for everything
        self.was_too_large = False
        self._most_bytes = most_bytes
        # Not compressed, so that the bytes which are counted are those that are kept.
        self._headers = {"User-Agent": "Mostrador", "Accept-Encoding": "identity"}
        if secret:
            self._headers[connection.secret_header] = secret

    def run(self, work: Callable[[httpx2.AsyncClient], Awaitable[T]]) -> T:
        """Raises TimeoutError, or whatever `work` does."""

        async def limited() -> T:
            timeout = httpx2.Timeout(None, connect=CONNECT_SECONDS)
            hooks = {"response": [self._watch]}
            with anyio.fail_after(SECONDS):
                async with httpx2.AsyncClient(headers=self._headers, timeout=timeout, event_hooks=hooks) as client:
                    return await work(client)

        release_connection()
        return anyio.run(limited)

    async def _watch(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self.last_status = response.status_code
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Counted(response.stream, self.check_size)

    def check_size(self, size: int) -> None:
        if size > self._most_bytes:
            self.was_too_large = True
            raise TooLarge


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, check_size: Callable[[int], None]) -> None:
        self._stream = stream
        self._check_size = check_size

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            self._check_size(size)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


def cause_of(error: BaseException) -> str:
    """Never its message, which may have the address with a client's phone in it."""
    if isinstance(error, TimeoutError):
        return _("no answer in %(seconds)s seconds") % {"seconds": SECONDS}
    if isinstance(error, NOT_SENT):
        return _("its server cannot be reached, or its certificate is not valid")
    return type(error).__name__
