"""Calls a tool on its system, whichever kind that is, and tells staff when the system is failing.

The two clients are imported when they are used, because they are large and most businesses never need them.
"""

from django.urls import reverse
from django.utils.translation import gettext as _

from connections.calls import answers, outgoing
from connections.calls.answers import Answer, Fault
from connections.calls.outgoing import Request
from connections.models import Connection, ConnectionTool
from conversations.models import Client
from conversations.monitoring import alerts, incidents
from skills_app.tools import ErrorType, Json, ToolError

TOO_LARGE = "The answer is too large to read."


class ToolChanged(Fault):
    """An MCP tool that was not called, and is now off. Its server is working."""


def send(tool: ConnectionTool, request: Request, *, key: str = "") -> Answer:
    """`key` is the Idempotency-Key of a write. Raises Fault."""
    incident = incidents.of_connection(str(tool.connection))
    try:
        answer = _over_mcp(tool, request, key) if tool.connection.is_mcp else _over_http(tool, request, key)
    except ToolChanged:
        raise
    except Fault as fault:
        incidents.failed(incident, f"{tool}: {fault}")
        raise
    incidents.worked(incident)
    return answer


def result_of(tool: ConnectionTool, answer: Answer) -> Json:
    """What the model is given. Raises ToolError for a refusal. A write that was done is never an error."""
    answers.raise_if_refused(answer)
    if answer.is_too_large and not tool.writes:
        raise ToolError(ErrorType.NOT_ALLOWED, f"{TOO_LARGE} Ask for less, or offer a person.")
    result = {"note": TOO_LARGE} if answer.is_too_large else answers.for_the_model(answer, tool.fields)
    return {"done": True, **result} if tool.writes else result


def not_answering() -> ToolError:
    """What the model is told of a Fault in a call that changes nothing."""
    return ToolError(ErrorType.TOOL_FAILURE, "The business's system is not answering. Say so, and offer a person.")


def check_among(tool: ConnectionTool, arguments: Json, client: Client) -> None:
    """Asks the system which values this client may use, for each parameter that is `only_among` some.

    Raises ToolError for any other value, and Fault if the list cannot be had.
    """
    for parameter in tool.asked_of_the_agent():
        if not parameter.only_among or parameter.name not in arguments:
            continue
        given = {outgoing.as_text(one) for one in outgoing.as_a_list(arguments[parameter.name])}
        name, _dot, field = parameter.only_among.partition(".")
        lister = outgoing.tool_that_lists(tool, name)
        if lister is None:
            raise ToolError(ErrorType.NOT_ALLOWED, f"{name}, which checks it, is gone. Offer a person.")
        answer = send(lister, outgoing.build(lister, {}, client))
        answers.raise_if_refused(answer)
        theirs = {outgoing.as_text(value) for path, value in answers.leaves(answer.data) if path == field}
        if not given or not given <= theirs:  # to many systems, an empty filter means everybody
            raise ToolError(ErrorType.NOT_FOUND, f"This customer has no such {parameter.name}. {name} gives theirs.")


def list_tools(connection: Connection) -> list[Json]:
    """Returns the definitions that an MCP server has now, and notes which of ours differ. Raises Fault."""
    from connections.calls import over_mcp

    listed = over_mcp.list_tools(connection)
    _note_changes(connection, listed)
    return listed


def download(connection: Connection, url: str) -> bytes:
    """Fetches an OpenAPI document. Raises Fault."""
    from connections.calls import over_http

    return over_http.download(connection, url)


def _over_http(tool: ConnectionTool, request: Request, key: str) -> Answer:
    from connections.calls import over_http

    return over_http.call(tool, request, key=key)


def _over_mcp(tool: ConnectionTool, request: Request, key: str) -> Answer:
    from connections.calls import over_mcp

    try:
        return over_mcp.call(tool, request, key=key)
    except over_mcp.Changed as changed:
        _note_changes(tool.connection, changed.listed)
        raise ToolChanged(_("its server has changed it"), may_have_run=False) from None


def _note_changes(connection: Connection, listed: list[Json]) -> None:
    """Switches off each tool that differs from what an owner last saw, with one alert for each new definition."""
    by_name = {definition["name"]: definition for definition in listed}
    for tool in ConnectionTool.objects.filter(connection_id=connection.pk):
        now = by_name.get(tool.definition["name"], {})
        last_seen = tool.changed_to if tool.has_changed else tool.definition
        if now == last_seen:
            continue
        ConnectionTool.objects.filter(pk=tool.pk, definition=tool.definition).update(changed_to=now)
        with alerts.in_their_language():
            alerts.store(
                key=f"tool_changed:{tool.pk}:{outgoing.digest_of([tool.definition, now])}",
                title=_("The tool %(tool)s has changed on its server") % {"tool": tool},
                body=_("The agent does not use it until an owner has looked at it."),
                link=reverse("admin:connections_connectiontool_change", args=[tool.pk]),
            )
