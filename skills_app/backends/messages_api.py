"""The agent loop on Claude's Messages API."""

import functools
import random
import time
from typing import Any

import anthropic
import structlog
from anthropic.types import Message, ToolUseBlock
from django.conf import settings

from skills_app import registry
from skills_app.backends.base import Budget, Failure, Prompt, Result
from skills_app.backends.definitions import definitions
from skills_app.tools import Call, Json, Outcome, ToolContext
from skills_app.waiting import release_connection

MAX_TOKENS = 4096  # thinking is spent from it too
ATTEMPTS = 3
REQUEST_FAULTS = (400, 413, 422)
RETRIED = (408, 409, 429)  # besides every 5xx
SECONDS_FOR_A_RETRY = 2  # with less of the turn left after the pause, another attempt is pointless
log = structlog.get_logger()


class CallFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class MessagesApi:
    def run(self, prompt: Prompt, ctx: ToolContext, budget: Budget) -> Result:
        # Thinking blocks are bound to everything before them, so from here on the request only grows.
        request = build_request(prompt, definitions(registry.tools(ctx).values(), defer=settings.DEFER_TOOLS))
        resent: set[str | None] = set()
        while budget.iterations > 0:
            try:
                response = create(request, budget)
            except CallFailed as error:
                return Result(failure=error.failure)
            stop = response.stop_reason
            calls = [block for block in response.content if block.type == "tool_use"]
            if stop == "tool_use" and calls:
                outcomes = registry.dispatch_all([Call(call.name, call.input) for call in calls], ctx)
                if all(outcome.had_last_word for outcome in outcomes):
                    return Result(_text_of(response))
                request["messages"] += [response.to_param(), {"role": "user", "content": _results(calls, outcomes)}]
            elif stop == "pause_turn":
                request["messages"].append(response.to_param())
            elif stop in ("end_turn", "stop_sequence"):
                return Result(_text_of(response))
            elif stop in ("max_tokens", "schema_enforcement_failed") and stop not in resent:
                # Its tool calls may be cut or malformed, so none of it is used.
                resent.add(stop)
                request["max_tokens"] = MAX_TOKENS * 2
            else:
                log.warning("model_stopped", stop_reason=stop)
                return Result(failure=Failure.REFUSAL if stop == "refusal" else Failure.INCOMPLETE)
        return Result(failure=Failure.CAP)


def _results(calls: list[ToolUseBlock], outcomes: list[Outcome]) -> list[Json]:
    results = []
    for call, outcome in zip(calls, outcomes, strict=True):
        result: Json = {"type": "tool_result", "tool_use_id": call.id, "content": registry.as_text(outcome)}
        if outcome.is_error:
            result["is_error"] = True
        results.append(result)
    return results


def build_request(prompt: Prompt, tools: list[Json]) -> Json:
    request: Json = {
        "model": settings.ANTHROPIC_MODEL,
        "max_tokens": MAX_TOKENS,
        "tools": tools,
        "system": [
            {"type": "text", "text": prompt.static, "cache_control": {"type": "ephemeral"}},
            {"type": "text", "text": prompt.dynamic},
        ],
        "messages": list(prompt.messages),
        # A second breakpoint, which the API puts on the last message, so that each call of a loop reads the one before.
        "cache_control": {"type": "ephemeral"},
    }
    if settings.ANTHROPIC_EFFORT != "none":
        request["output_config"] = {"effort": settings.ANTHROPIC_EFFORT}
    return request


def create(request: Json, budget: Budget) -> Message:
    """One model call. The retries are ours, because the SDK's obey any retry-after, however long."""
    release_connection()
    if budget.seconds < 1:
        raise CallFailed(Failure.DEADLINE)
    for attempt in range(1, ATTEMPTS + 1):
        pause = 0.25 * 2**attempt * random.uniform(1, 1.3)  # about half a second, then one; uneven, so turns spread out
        try:
            response = client().messages.create(**request, timeout=budget.seconds)
            if isinstance(response, Message) and response.usage:
                budget.usage.count(response.usage.model_dump())
                return response
            log.warning("model_error", error="unreadable response")
        except anthropic.APIStatusError as error:
            log.warning("model_error", status=error.status_code, code=error.error_code, request=error.request_id)
            over_spending_limit = "spend_limit" in (error.error_code or "")
            if error.status_code in REQUEST_FAULTS and not over_spending_limit:
                raise CallFailed(Failure.REJECTED) from error
            if error.status_code < 500 and error.status_code not in RETRIED:
                break
            pause = max(pause, _seconds_asked_for(error))
        except (anthropic.APIError, ValueError) as error:
            log.warning("model_error", error=type(error).__name__)
        if attempt == ATTEMPTS or pause + SECONDS_FOR_A_RETRY > budget.seconds:
            break
        time.sleep(pause)
    raise CallFailed(Failure.OUTAGE)


def _seconds_asked_for(error: anthropic.APIStatusError) -> float:
    try:
        return float(error.response.headers.get("retry-after", ""))
    except ValueError:
        return 0


def client() -> anthropic.Anthropic:
    """It may be made before a fork, but not used: the processes would share its connections."""
    return _client(settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL)


def warm_up() -> None:
    """The SDK imports its resources, and builds the parsers for a response, on first use."""
    if settings.ANTHROPIC_API_KEY:
        client().messages  # noqa: B018
        blocks: Any = [{"type": "thinking"}, {"type": "text", "text": ""}, {"type": "tool_use", "input": {}}]
        Message.construct(content=blocks, usage={"input_tokens": 0, "output_tokens": 0}).to_param()


@functools.cache
def _client(key: str, base_url: str) -> anthropic.Anthropic:
    return anthropic.Anthropic(api_key=key, base_url=base_url, max_retries=0, timeout=30)


def _text_of(response: Message) -> str:
    """What follows the last server tool block; text before it is the model thinking aloud."""
    parts: list[str] = []
    for block in response.content:
        if block.type == "text":
            parts.append(block.text)
        elif block.type == "tool_use":
            parts.append("\n")
        elif block.type.endswith(("tool_use", "tool_result")):
            parts.clear()
    return str(registry.storable("".join(parts))).strip()
