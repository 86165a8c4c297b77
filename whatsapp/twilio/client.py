"""The Twilio SDK, made safe for threads and given a timeout."""

import copy
import functools
import re
import time
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils.http import parse_http_date_safe
from requests import RequestException
from requests.adapters import HTTPAdapter
from twilio.base.exceptions import TwilioException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from common import credentials
from skills_app.waiting import release_connection

TIMEOUT = 10
API = "https://api.twilio.com"
# ValueError is how the SDK reports a body that is not JSON.
ERRORS = (TwilioException, RequestException, ValueError)


def connected() -> bool:
    return bool(
        credentials.get("TWILIO_ACCOUNT_SID")
        and credentials.get("TWILIO_AUTH_TOKEN")
        and credentials.get("TWILIO_WHATSAPP_FROM")
    )


def rebased(url: str) -> str:
    """Returns the URL with TWILIO_API_BASE_URL in place of Twilio's host, if that setting is set."""
    base = settings.TWILIO_API_BASE_URL
    return re.sub(r"^https://([\w-]+\.)+twilio\.com(?=/)", base, url) if base else url


class _Http(TwilioHttpClient):  # type: ignore[misc]
    our_clock_is_ahead_by = timedelta(0)  # of Twilio's, as its latest answer showed

    def request(self, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
        release_connection()
        # The parent keeps each response on itself before returning it, so threads would get each other's.
        response = TwilioHttpClient.request(copy.copy(self), method, rebased(url), *args, **kwargs)
        if their_time := parse_http_date_safe(response.headers.get("Date", "")):
            self.our_clock_is_ahead_by = timedelta(seconds=time.time() - their_time)
        return response


def client() -> Any:
    """Returns this process's SDK client. Make no request with it before a fork, or the children share its sockets."""
    return _client(credentials.get("TWILIO_ACCOUNT_SID"), credentials.get("TWILIO_AUTH_TOKEN"), rebased(f"{API}/"))


def warm_up() -> None:
    """Imports the parts of the SDK that a turn uses, so that the first customer does not wait for that."""
    if connected():
        _parts = [client().messages, client().messaging.v2.typing_indicator, client().content.v1.contents]


def by_twilios_clock(moment: datetime) -> datetime:
    """Converts a time of ours, so that it can be compared with those in Twilio's list even if our clock is wrong."""
    ahead_by: timedelta = client().http_client.our_clock_is_ahead_by
    return moment - ahead_by


def time_of(listed: Any) -> datetime:
    """Returns when a message in Twilio's list was created."""
    at: datetime = listed.date_created or listed.date_sent
    return at


@functools.cache
def _client(account: str, token: str, api: str) -> Any:
    http = _Http(timeout=TIMEOUT)
    # Proxies and certificates are read from the environment once, where requests would read them at every call.
    found = http.session.merge_environment_settings(api, {}, None, None, None)
    http.session.proxies = found["proxies"]
    http.session.verify = found["verify"]
    http.session.trust_env = False
    for scheme in ("https://", "http://"):
        http.session.mount(scheme, HTTPAdapter(pool_maxsize=50))
    return Client(account, token, http_client=http)
