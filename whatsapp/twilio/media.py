"""Downloads the files that customers send."""

import time
from urllib.parse import urljoin

import requests
import urllib3
from django.conf import settings

from conversations.channels.base import DownloadFailed
from conversations.models import Attachment
from whatsapp.twilio import client

RETRY_PAUSES = (0.5, 1, 2)  # the file may answer 404 for a moment after its webhook
SECONDS = 30
MOST_REDIRECTS = 4
CHUNK_BYTES = 65536
ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError, ValueError)


def download(url: str, *, most_bytes: int) -> bytes:
    deadline = time.monotonic() + SECONDS
    pauses = list(RETRY_PAUSES)
    while True:
        try:
            return _get(client.rebased(url), most_bytes, deadline)
        except ERRORS as error:
            if not pauses or time.monotonic() + pauses[0] > deadline:
                raise DownloadFailed from error
            time.sleep(pauses.pop(0))


def _get(url: str, most_bytes: int, deadline: float) -> bytes:
    """Follows redirects itself, so that our credentials go to Twilio's own host and never to the storage behind it."""
    api = settings.TWILIO_API_BASE_URL or client.API
    schemes = ("https://", "http://") if settings.TWILIO_API_BASE_URL else ("https://",)
    for _hop in range(MOST_REDIRECTS):
        if not url.startswith(schemes):
            break
        auth = (settings.TWILIO_ACCOUNT_SID, settings.TWILIO_AUTH_TOKEN) if url.startswith(f"{api}/") else None
        with requests.get(url, auth=auth, stream=True, allow_redirects=False, timeout=client.TIMEOUT) as response:
            if not response.is_redirect:
                response.raise_for_status()
                return _read(response, most_bytes, deadline)
            url = urljoin(url, response.headers["Location"])
    raise DownloadFailed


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
