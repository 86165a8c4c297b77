"""Downloads the files that customers send."""

import time

import requests
import urllib3
from django.conf import settings
from requests.adapters import HTTPAdapter

from common import credentials
from conversations.channels.base import DownloadFailed
from conversations.models import Attachment
from whatsapp.twilio import client

SECONDS = 30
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


def download(url: str, *, most_bytes: int) -> bytes:
    """Returns the file, or raises DownloadFailed. RETRY covers only the request, so a broken body gets one more go."""
    deadline = time.monotonic() + SECONDS
    try:
        try:
            return _get(client.rebased(url), most_bytes, deadline)
        except (urllib3.exceptions.ProtocolError, urllib3.exceptions.ReadTimeoutError):
            return _get(client.rebased(url), most_bytes, deadline)
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise DownloadFailed from error


def _get(url: str, most_bytes: int, deadline: float) -> bytes:
    """Requests the file, with our credentials only if it is on Twilio's host. Requests drops them at a redirect."""
    api = settings.TWILIO_API_BASE_URL or client.API
    auth = (
        (credentials.get("TWILIO_ACCOUNT_SID"), credentials.get("TWILIO_AUTH_TOKEN"))
        if url.startswith(f"{api}/")
        else None
    )
    with _session() as session, session.get(url, auth=auth, stream=True, timeout=client.TIMEOUT) as response:
        response.raise_for_status()
        return _read(response, most_bytes, deadline)


def _session() -> requests.Session:
    """Returns a session that retries. It refuses plain HTTP, unless a stand-in takes Twilio's place."""
    session = requests.Session()
    session.max_redirects = MOST_REDIRECTS
    session.adapters.clear()
    for scheme in ("https://", "http://") if settings.TWILIO_API_BASE_URL else ("https://",):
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
