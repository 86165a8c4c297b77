"""The Twilio SDK, made safe for threads and given a timeout."""

import copy
import functools
import os
import re
from typing import Any

from django.conf import settings
from requests import RequestException
from requests.adapters import HTTPAdapter
from twilio.base.exceptions import TwilioException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from skills_app.waiting import release_connection

TIMEOUT = 10
API = "https://api.twilio.com"
# ValueError is how the SDK reports a body that is not JSON.
ERRORS = (TwilioException, RequestException, ValueError)


def connected() -> bool:
    return bool(settings.TWILIO_ACCOUNT_SID and settings.TWILIO_AUTH_TOKEN and settings.TWILIO_WHATSAPP_FROM)


def rebased(url: str) -> str:
    base = settings.TWILIO_API_BASE_URL
    return re.sub(r"^https://([\w-]+\.)+twilio\.com(?=/)", base, url) if base else url


class _Http(TwilioHttpClient):  # type: ignore[misc]
    def request(self, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
        release_connection()
        # The parent keeps each response on itself before returning it, so threads would get each other's.
        return TwilioHttpClient.request(copy.copy(self), method, rebased(url), *args, **kwargs)


def client() -> Any:
    return _client(os.getpid(), settings.TWILIO_ACCOUNT_SID, settings.TWILIO_AUTH_TOKEN)


@functools.cache
def _client(_pid: int, account: str, token: str) -> Any:
    http = _Http(timeout=TIMEOUT)
    for scheme in ("https://", "http://"):
        http.session.mount(scheme, HTTPAdapter(pool_maxsize=50))
    return Client(account, token, http_client=http)
