"""What calls to any provider have in common."""

import time
from collections.abc import Mapping

import requests
import urllib3
from requests.adapters import HTTPAdapter
from urllib3.exceptions import MaxRetryError, SSLError

from conversations.channels.base import DownloadFailed
from conversations.models import Attachment

TIMEOUT = 10
DOWNLOAD_SECONDS = 30
MOST_REDIRECTS = 3
CHUNK_BYTES = 65536
RETRY = urllib3.Retry(
    total=3,
    connect=1,
    read=1,
    backoff_factor=0.6,
    status_forcelist=(404, 408, 429, 500, 502, 503, 504),  # a file may answer 404 for a moment after its webhook
    respect_retry_after_header=False,  # a customer is waiting
)


def prepare_for_many_threads(session: requests.Session, api: str) -> None:
    # Proxies and certificates are read from the environment once, where requests would read them at every call.
    found = session.merge_environment_settings(api, {}, None, None, None)
    session.proxies = found["proxies"]
    session.verify = found["verify"]
    session.trust_env = False
    for scheme in ("https://", "http://"):
        session.mount(scheme, HTTPAdapter(pool_maxsize=50))


def never_connected(error: BaseException) -> bool:
    """Returns whether a request failed before connecting, so that it was surely not carried out.

    Requests wraps such a failure in MaxRetryError. It wraps TLS errors too, but those can come after the request.
    """
    wrapped = error.args[0] if error.args else None
    return isinstance(wrapped, MaxRetryError) and not isinstance(wrapped.reason, SSLError)


def download(url: str, *, headers: Mapping[str, str], most_bytes: int, from_a_stand_in: bool) -> bytes:
    """Returns a customer's file, or raises DownloadFailed. Only a stand-in may give it over plain HTTP.

    Requests drops an Authorization header at a redirect to another host.
    """
    deadline = time.monotonic() + DOWNLOAD_SECONDS

    def get() -> bytes:
        with (
            _retrying_session(plain_http=from_a_stand_in) as session,
            session.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response,
        ):
            response.raise_for_status()
            return _read(response, most_bytes, deadline)

    try:
        try:
            return get()
        except (urllib3.exceptions.ProtocolError, urllib3.exceptions.ReadTimeoutError):
            return get()  # RETRY covers only the request, so a broken body gets one more go here
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise DownloadFailed from error


def _retrying_session(*, plain_http: bool) -> requests.Session:
    session = requests.Session()
    session.max_redirects = MOST_REDIRECTS
    session.adapters.clear()
    for scheme in ("https://", "http://") if plain_http else ("https://",):
        session.mount(scheme, HTTPAdapter(max_retries=RETRY))
    return session


def _read(response: requests.Response, most_bytes: int, deadline: float) -> bytes:
    if int(response.headers.get("Content-Length") or 0) > most_bytes:
        raise DownloadFailed(Attachment.Status.TOO_LARGE)
    data = bytearray()
    # read1 returns what has arrived, so that a server that drips bytes cannot hold us past the deadline.
    while chunk := response.raw.read1(CHUNK_BYTES, decode_content=True):
        data += chunk
        if len(data) > most_bytes:
            raise DownloadFailed(Attachment.Status.TOO_LARGE)
        if time.monotonic() > deadline:
            raise DownloadFailed
    return bytes(data)
