"""The question that a customer is asked before a tool writes."""

import contextlib
from datetime import datetime
from typing import Any

from babel.dates import format_date

from common.text import one_line
from connections.calls import outgoing
from connections.definitions.value_types import ValueType, type_of
from connections.models import ConnectionTool
from conversations.models import Business
from skills_app.tools import Json

NOT_GIVEN = "—"


def for_call(tool: ConnectionTool, arguments: Json, business: Business) -> str:
    """The owner's, with the arguments in it. With none, it lists them under the tool's description."""
    shown = {
        parameter.name: _shown(arguments[parameter.name], type_of(parameter.schema), business)
        for parameter in tool.asked_of_the_agent()
        if arguments.get(parameter.name) is not None
    }
    if tool.confirm:
        return outgoing.PLACEHOLDER.sub(lambda found: shown.get(found[1], NOT_GIVEN), tool.confirm)
    lines = [tool.description.strip().splitlines()[0], *(f"• {name}: {text}" for name, text in shown.items())]
    return business.say("action_question", details="\n".join(lines))


def _shown(value: Any, value_type: ValueType, business: Business) -> str:
    """On one line, so that a value cannot pass for more of the question."""
    if isinstance(value, bool):
        return business.say("action_true" if value else "action_false")
    if isinstance(value, list):
        return ", ".join(_shown(item, value_type, business) for item in value)
    if isinstance(value, dict):
        return ", ".join(f"{one_line(name)}: {_shown(item, value_type, business)}" for name, item in value.items())
    if value_type in (ValueType.DATE, ValueType.DATE_AND_TIME):
        with contextlib.suppress(ValueError):
            moment = datetime.fromisoformat(value)
            day = format_date(moment, "full", locale=business.reply_language)
            return day if value_type == ValueType.DATE else f"{day}, {moment:%H:%M}"
    return one_line(outgoing.as_text(value))
