"""Calls to Meta's Graph API."""

import functools
from typing import Any

import requests
from django.conf import settings
from pydantic import BaseModel, ValidationError

from common import credentials
from common.text import clean_line, join_filled
from skills_app.tools import Json
from skills_app.waiting import release_connection
from whatsapp.http import TIMEOUT, prepare_for_many_threads

VERSION = "v26.0"
LONGEST_REASON = 500


class ErrorData(BaseModel):
    details: str = ""


class ErrorBody(BaseModel):
    code: int
    message: str = ""
    error_user_msg: str = ""
    error_data: ErrorData | str = ""
    is_transient: bool = False


class CallFailed(Exception):
    """Its message is short and safe to log."""


class NoAnswer(CallFailed):
    """The line failed, or what came back was not Meta's JSON. Its `__cause__` is the error of requests, if any."""


class Refused(CallFailed):
    """Meta answered with one of its errors."""

    def __init__(self, error: ErrorBody, status: int) -> None:
        super().__init__(f"HTTP {status}, code {error.code}")
        self.error = error
        self.status = status

    @property
    def reason(self) -> str:
        """Meta's own words, for an owner. It quotes a malformed token back, so that is left out."""
        details = self.error.error_data.details if isinstance(self.error.error_data, ErrorData) else ""
        words = clean_line(join_filled(" ", [self.error.message, self.error.error_user_msg, details]))
        return f"{credentials.without_secrets(words)[:LONGEST_REASON]} ({self.error.code})"


def number() -> str:
    return credentials.get("META_PHONE_NUMBER_ID")


def account() -> str:
    return credentials.get("META_ACCOUNT_ID")


def authorization(token: str = "") -> dict[str, str]:
    return {"Authorization": f"Bearer {token or credentials.get('META_ACCESS_TOKEN')}"}


def call(method: str, path: str, *, token: str = "", **request: Any) -> Json:
    """Returns Meta's answer, or raises CallFailed. `request` goes to requests, as `json=` or `params=` would."""
    release_connection()
    base = settings.META_API_BASE_URL
    try:
        response = _session(base).request(
            method,
            f"{base}/{VERSION}/{path}",
            headers=authorization(token),
            timeout=TIMEOUT,
            allow_redirects=False,
            **request,
        )
    except requests.RequestException as error:
        raise NoAnswer(type(error).__name__) from error
    try:
        answer = dict(response.json())
        if response.ok:
            return answer
        raise Refused(ErrorBody.model_validate(answer.get("error")), response.status_code)
    except (ValidationError, ValueError, TypeError):
        raise NoAnswer(f"HTTP {response.status_code}") from None


@functools.cache
def _session(api: str) -> requests.Session:
    """Make no request with it before a fork, or the children share its sockets."""
    session = requests.Session()
    prepare_for_many_threads(session, api)
    return session
