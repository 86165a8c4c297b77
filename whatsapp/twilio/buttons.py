"""Buttons and lists, which Twilio sends only through stored templates. One is made per shape and reused."""

import threading
from typing import Any

from common import credentials
from common.text import one_line
from conversations.models import Business, Message, OptionsTemplate
from conversations.models.details import Layout
from conversations.outbound import layout
from skills_app.tools import Option
from skills_app.waiting import release_connection
from whatsapp.twilio.client import client

NAME_PREFIX = "mostrador_options_"
LONGEST_LIST_BUTTON = 20
_creating = threading.Lock()


class _Variables:
    """Collects a message's texts. The template holds only their placeholders, so it fits any message of its shape."""

    def __init__(self) -> None:
        self.values: dict[str, str] = {}

    def placeholder_for(self, text: str) -> str:
        name = str(len(self.values) + 1)
        self.values[name] = text
        return "{{" + name + "}}"


def content_for(message: Message) -> tuple[str, dict[str, str]]:
    """Returns the SID of the template that fits this message, and the values of its variables.

    A variable cannot hold a line break, so each line of the text gets its own.
    """
    variables = _Variables()
    lines = layout.body_lines(message.text)
    body = "\n".join(variables.placeholder_for(line) for line in lines)
    if message.info.layout == Layout.BUTTONS:
        types = _quick_reply(body, message.options, variables)
    else:
        types = _list_picker(body, message, variables)
    name = f"{NAME_PREFIX}{message.info.layout}_{len(message.options)}_{len(lines)}"
    sid = _stored_sid(name) or _create(name, types, variables)
    return sid, variables.values


def forget(sid: str) -> None:
    """Forgets a template that Twilio refused, so that the next message of its shape makes a new one."""
    OptionsTemplate.objects.filter(sid=sid).delete()


def _quick_reply(body: str, options: list[Option], variables: _Variables) -> dict[str, Any]:
    actions = [
        {"title": variables.placeholder_for(option["title"]), "id": variables.placeholder_for(option["id"])}
        for option in options
    ]
    return {"twilio/quick-reply": {"body": body, "actions": actions}}


def _list_picker(body: str, message: Message, variables: _Variables) -> dict[str, Any]:
    business = Business.current().speaking(message.conversation.language)
    button = variables.placeholder_for(one_line(business.say("list_button"))[:LONGEST_LIST_BUTTON])
    items = [
        {
            "item": variables.placeholder_for(option["title"]),
            "id": variables.placeholder_for(option["id"]),
            "description": variables.placeholder_for(business.say("list_item", number=number)),
        }
        for number, option in enumerate(message.options, start=1)
    ]
    return {"twilio/list-picker": {"body": body, "button": button, "items": items}}


def _shape(name: str) -> str:
    return f"{credentials.get('TWILIO_ACCOUNT_SID')}:{name}"


def _stored_sid(name: str) -> str | None:
    return OptionsTemplate.objects.filter(shape=_shape(name)).values_list("sid", flat=True).first()


def _create(name: str, types: dict[str, Any], variables: _Variables) -> str:
    release_connection()
    with _creating:
        if sid := _stored_sid(name):  # another thread made it while this one waited
            return sid
        contents = client().content.v1.contents
        samples = {number: f"sample {number}" for number in variables.values}
        request = {"friendly_name": name, "language": "es", "variables": samples, "types": types}
        made = contents.create(contents.ContentCreateRequest(request))
        stored, _created = OptionsTemplate.objects.get_or_create(shape=_shape(name), defaults={"sid": made.sid})
        return stored.sid
