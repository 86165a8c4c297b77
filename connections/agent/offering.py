"""Offers each connection to the engine as a skill, so that its tools run through dispatch like any other."""

import functools
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils import timezone

from connections.agent import actions, facts
from connections.calls import calling, outgoing
from connections.calls.answers import Fault
from connections.models import Action, Connection, ConnectionTool
from conversations.context import TurnContext
from conversations.prompt import quoted
from skills_app import loader
from skills_app.shared_reads import shared
from skills_app.tools import HAS_THE_LAST_WORD, Call, Json, Tool

# For each request that a tool makes. It is longer than the request's own limit, so that one is what ends a wait.
SECONDS_A_REQUEST = 15
PER_MINUTE = 20
PER_MINUTE_UNASKED = 5
GLOBAL_PER_MINUTE = 600
MOST_RECALLED = 5
RECALLED_FOR = timedelta(hours=24)
ASKS_FIRST = (
    "It sends the customer a question with buttons, so do not ask first yourself. Only their tap carries it out: if "
    f"they answer in words, call it again. {HAS_THE_LAST_WORD}"
)
STATUS_FOR_THE_MODEL: dict[str, str] = {
    Action.Status.ASKED: "not done, because they have not tapped Yes",
    Action.Status.DECLINED: "not done, because they said no",
    Action.Status.LAPSED: "not done, and its question no longer applies",
    Action.Status.SENDING: "it may or may not have been done",
    Action.Status.DONE: "done",
    Action.Status.SIMULATED: "they said yes, and it was not sent because this is a test chat",
    Action.Status.REFUSED: "not done, because the system refused it",
    Action.Status.FAILED: "not done, because the system was not available",
    Action.Status.UNKNOWN: "it may or may not have been done, and staff were asked to find out",
}


@loader.source
@shared
def skills() -> list[loader.Skill]:
    connections = Connection.objects.select_related("guide").prefetch_related("tools__parameters")
    return [_skill(connection) for connection in connections]


def _skill(connection: Connection) -> loader.Skill:
    switched_on = [tool for tool in connection.tools.all() if tool.is_on]
    hooks: dict[str, Callable[..., Any]] = {"evidence": functools.partial(facts.evidence, str(connection))}
    if any(tool.writes for tool in switched_on):
        hooks["context"] = functools.partial(_recent_actions, connection)
    if any(tool.writes and not tool.asks_first for tool in switched_on):
        hooks["intercept"] = functools.partial(_interrupted_action, connection)
    return loader.Skill(str(connection), [one for tool in switched_on for one in _tools_for(tool)], hooks)


def _tools_for(tool: ConnectionTool) -> list[Tool]:
    """The one that the model calls. One that writes has a second, which its buttons call."""
    if not tool.writes:
        return [_engine_tool(tool, _read)]
    if tool.asks_first:
        description = f"{tool.description}\n{ASKS_FIRST}"
        for_the_model = replace(_engine_tool(tool, actions.ask), description=description, last_word=True)
    else:
        for_the_model = replace(_engine_tool(tool, actions.send_unasked), writes=True, per_minute=PER_MINUTE_UNASKED)
    for_its_buttons = replace(
        _engine_tool(tool, _tap),
        name=actions.tap_tool_name(tool),
        parameters={"key": {"type": "string"}, "agrees": {"type": "boolean"}},
        required=["key", "agrees"],
        for_buttons=True,
        with_staff=True,
    )
    return [for_the_model, for_its_buttons]


def _engine_tool(tool: ConnectionTool, function: Callable[[TurnContext, ConnectionTool, Json], Json]) -> Tool:
    schema = tool.arguments_schema()
    requests = 1 + sum(bool(parameter.only_among) for parameter in tool.parameters.all())
    return Tool(
        name=tool.name,
        description=tool.description,
        parameters=schema["properties"],
        required=schema["required"],
        function=lambda ctx, /, **arguments: function(ctx, tool, arguments),
        writes=False,
        replaces=False,
        external=True,
        essential=False,
        timeout=SECONDS_A_REQUEST * requests,
        per_minute=PER_MINUTE,
        global_per_minute=GLOBAL_PER_MINUTE,
    )


def _read(ctx: TurnContext, tool: ConnectionTool, arguments: Json) -> Json:
    request = outgoing.build(tool, arguments, ctx.client)
    try:
        calling.check_among(tool, arguments, ctx.client)
        result = calling.result_of(tool, calling.send(tool, request))
    except Fault:
        raise calling.not_answering() from None
    facts.keep(ctx, tool, arguments, result)
    return result


def _tap(ctx: TurnContext, tool: ConnectionTool, arguments: Json) -> Json:
    return actions.answer(ctx, tool, arguments["key"], arguments["agrees"])


def _recent_actions(connection: Connection, ctx: TurnContext) -> str:
    """The chat alone would not tell the model, or the checker, whether a question led to anything."""
    since = timezone.now() - RECALLED_FOR
    recent = ctx.conversation.actions.filter(tool__connection=connection, created_at__gte=since).select_related("tool")
    lines = [
        f"- {action.tool}({quoted(action.arguments)}): {STATUS_FOR_THE_MODEL[action.status]}"
        for action in recent[:MOST_RECALLED]
    ]
    return "\n".join([f"Changes that were asked of {connection} lately, the newest first:", *lines]) if lines else ""


def _interrupted_action(connection: Connection, ctx: TurnContext) -> Call | None:
    """A write with no tap behind it, whose worker died. Nothing else would make the next run tell anybody."""
    being_sent = ctx.conversation.actions.filter(tool__connection=connection, status=Action.Status.SENDING)
    action = being_sent.filter(tool__enabled=True, tool__changed_to__isnull=True).first()
    return Call(actions.tap_tool_name(action.tool), {"key": str(action.key), "agrees": True}) if action else None
