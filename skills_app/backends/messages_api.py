"""The agent loop on Claude's Messages API."""

import structlog
from anthropic.types import Message, ToolUseBlock
from django.conf import settings

from skills_app import registry
from skills_app.backends.base import Budget, CallFailed, ModelFailure, Prompt, Result
from skills_app.backends.definitions import definitions
from skills_app.backends.model_calls import create
from skills_app.tools import Call, Json, Outcome, ToolContext

MAX_TOKENS = 4096  # thinking is spent from it too
log = structlog.get_logger()


class MessagesApi:
    def run(self, prompt: Prompt, ctx: ToolContext, budget: Budget) -> Result:
        # Thinking blocks are bound to everything before them, so from here on the request only grows.
        request = build_request(prompt, definitions(registry.tools(ctx).values(), defer=settings.DEFER_TOOLS))
        resent: set[str | None] = set()
        while budget.iterations > 0:
            try:
                response = create(request, budget)
            except CallFailed as error:
                return Result(failure=error.failure, cause=error.cause)
            stop = response.stop_reason
            calls = [block for block in response.content if block.type == "tool_use"]
            if stop == "tool_use" and calls:
                outcomes = registry.dispatch_all([Call(call.name, call.input) for call in calls], ctx)
                if all(outcome.had_last_word for outcome in outcomes):
                    return Result(_text_of(response))
                request["messages"] += [_as_sent_back(response), {"role": "user", "content": _results(calls, outcomes)}]
            elif stop == "pause_turn":
                request["messages"].append(_as_sent_back(response))
            elif stop in ("end_turn", "stop_sequence"):
                return Result(_text_of(response))
            elif stop in ("max_tokens", "schema_enforcement_failed") and stop not in resent:
                # Its tool calls may be cut or malformed, so none of it is used.
                resent.add(stop)
                request["max_tokens"] = MAX_TOKENS * 2
            else:
                log.warning("model_stopped", stop_reason=stop)
                return Result(failure=ModelFailure.REFUSAL if stop == "refusal" else ModelFailure.INCOMPLETE)
        return Result(failure=ModelFailure.CAP)


def _as_sent_back(response: Message) -> Json:
    """With exactly the fields that it came with."""
    return {"role": "assistant", "content": [block.to_dict(mode="json") for block in response.content]}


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
