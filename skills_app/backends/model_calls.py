"""One call to the Messages API. The retries are ours, because the SDK's obey any retry-after, however long."""

import functools
import random
import time
from datetime import timedelta
from http import HTTPStatus
from typing import Any

import anthropic
import structlog
from anthropic.types import Message
from django.conf import settings
from pydantic_core import to_json

from common import credentials
from skills_app import breakers
from skills_app.backends.base import Budget, CallFailed, ModelFailure
from skills_app.tools import Json
from skills_app.waiting import release_connection

ATTEMPTS = 3
REQUEST_FAULTS = (400, 413, 422)
RETRIED = (408, 409)  # besides every 5xx
SECONDS_FOR_A_RETRY = 2  # with less of the turn left after the pause, another attempt is pointless
LONGEST_CAUSE = 300
LONGEST_PAUSE = timedelta(minutes=1)
# After a 429, all workers keep one pause. Each model has limits of its own.
PAUSE = "pause:{model}"
SECONDS_FOR_AN_ANSWER = 6  # a turn stops waiting while it still has these
WIDEST_SPREAD_SECONDS = 3
log = structlog.get_logger()


def create(request: Json, budget: Budget, *, attempts: int = ATTEMPTS) -> Message:
    """Waits out any rate limit, and tries again after a passing fault. Raises CallFailed."""
    shared_pause = PAUSE.format(model=request["model"])
    body = to_json(request)  # `messages.create` would copy every tool's schema first, which slows a burst
    failed_attempts = 0
    while True:
        _wait_for_the_rate_limit(shared_pause, budget)
        if budget.seconds < 1:
            raise _out_of_time(budget, CallFailed(ModelFailure.DEADLINE))
        asked_for = 0.0
        try:
            response = client().post("/v1/messages", content=body, cast_to=Message, options={"timeout": budget.seconds})
            if isinstance(response, Message) and response.usage:
                budget.usage.count(response.usage.model_dump())
                return response
            cause = "an unreadable response"
        except anthropic.APIStatusError as error:
            log.warning("model_error", status=error.status_code, code=error.error_code, request=error.request_id)
            cause = cause_of(error)
            asked_for = _seconds_asked_for(error)
            _raise_if_final(error)
            if error.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                length = timedelta(seconds=min(max(asked_for, 1), LONGEST_PAUSE.seconds))
                breakers.pause(shared_pause, length, longest=LONGEST_PAUSE)
                budget.rate_limit_waits += 1
                continue
        except (anthropic.APIError, ValueError) as error:
            cause = type(error).__name__
            log.warning("model_error", error=cause)

        failed_attempts += 1
        if failed_attempts == attempts:
            raise CallFailed(ModelFailure.OUTAGE, cause)
        # About half a second, then one. It is uneven so that turns spread out.
        pause = max(asked_for, 0.25 * 2**failed_attempts * random.uniform(1, 1.3))
        if pause + SECONDS_FOR_A_RETRY > budget.seconds:
            raise _out_of_time(budget, CallFailed(ModelFailure.OUTAGE, cause))
        time.sleep(pause)


def cause_of(error: anthropic.APIStatusError) -> str:
    """Its status and the API's own message."""
    details = error.body.get("error") if isinstance(error.body, dict) else None
    message = details.get("message", "") if isinstance(details, dict) else ""
    return f"{error.status_code} {message}"[:LONGEST_CAUSE].strip()


def client() -> anthropic.Anthropic:
    """It may be made before a fork, but not used: the processes would share its connections."""
    return _client(credentials.get("ANTHROPIC_API_KEY"), settings.ANTHROPIC_BASE_URL)


def warm_up() -> None:
    """The SDK builds the parsers for a response on first use."""
    if credentials.get("ANTHROPIC_API_KEY"):
        client()
        blocks: Any = [{"type": "thinking"}, {"type": "text", "text": ""}, {"type": "tool_use", "input": {}}]
        Message.construct(content=blocks, usage={"input_tokens": 0, "output_tokens": 0})


@functools.cache
def _client(key: str, base_url: str) -> anthropic.Anthropic:
    return anthropic.Anthropic(api_key=key, base_url=base_url, max_retries=0, timeout=30)


def _wait_for_the_rate_limit(shared_pause: str, budget: Budget) -> None:
    seconds = breakers.seconds_paused(shared_pause, longest=LONGEST_PAUSE, afresh=budget.rate_limit_waits > 0)
    release_connection()
    if not seconds:
        return
    budget.rate_limit_waits = max(1, budget.rate_limit_waits)
    spare = budget.seconds - SECONDS_FOR_AN_ANSWER - seconds
    if spare < 0:
        raise CallFailed(ModelFailure.RATE_LIMITED)
    # The more often a turn was refused, the wider the spread, or all would come back at the same instant.
    time.sleep(seconds + random.uniform(0, min(budget.rate_limit_waits / 2, WIDEST_SPREAD_SECONDS, spare)))


def _out_of_time(budget: Budget, otherwise: CallFailed) -> CallFailed:
    """If the turn's time went in waiting, the rate limit is what failed it."""
    return CallFailed(ModelFailure.RATE_LIMITED) if budget.rate_limit_waits else otherwise


def _raise_if_final(error: anthropic.APIStatusError) -> None:
    status = error.status_code
    over_spending_limit = "spend_limit" in (error.error_code or "")
    if status in REQUEST_FAULTS and not over_spending_limit:
        raise CallFailed(ModelFailure.REJECTED, cause_of(error), status) from error
    may_pass = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in (*RETRIED, HTTPStatus.TOO_MANY_REQUESTS)
    if over_spending_limit or not may_pass:
        raise CallFailed(ModelFailure.OUTAGE, cause_of(error), status) from error


def _seconds_asked_for(error: anthropic.APIStatusError) -> float:
    try:
        return max(0, float(error.response.headers.get("retry-after", "")))
    except ValueError:
        return 0
