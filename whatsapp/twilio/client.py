"""The Twilio SDK, made safe for threads and given a timeout."""

import copy
import functools
import re
import time
from datetime import datetime, timedelta
from typing import Any

import urllib3
from django.conf import settings
from django.utils.http import parse_http_date_safe
from requests import RequestException
from twilio.base.exceptions import TwilioException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from common import credentials
from skills_app.waiting import release_connection
from whatsapp import http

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


def download(url: str, *, most_bytes: int) -> bytes:
    """Returns a customer's file. Our credentials go with the request only if it is to Twilio's own host."""
    url = rebased(url)
    account = f"{credentials.get('TWILIO_ACCOUNT_SID')}:{credentials.get('TWILIO_AUTH_TOKEN')}"
    headers = urllib3.make_headers(basic_auth=account) if url.startswith(rebased(f"{API}/")) else {}
    return http.download(
        url, headers=headers, most_bytes=most_bytes, from_a_stand_in=bool(settings.TWILIO_API_BASE_URL)
    )


@functools.cache
def _client(account: str, token: str, api: str) -> Any:
    transport = _Http(timeout=http.TIMEOUT)
    http.prepare_for_many_threads(transport.session, api)
    return Client(account, token, http_client=transport)
