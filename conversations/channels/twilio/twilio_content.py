"""Buttons and lists, which Twilio sends only through stored templates. One is made per shape and reused."""

import threading
from typing import Any

from django.conf import settings

from conversations.channels.twilio.twilio_client import client
from conversations.models import Business, Message, OptionsTemplate
from conversations.outbound import layout
from skills_app.waiting import release_connection

NAME_PREFIX = "mostrador_options_"
_creating = threading.Lock()


def content_for(message: Message) -> tuple[str, dict[str, str]]:
    """The template's SID and its variables. Every text in it is a variable."""
    values: dict[str, str] = {}

    def slot(text: str) -> str:
        values[str(len(values) + 1)] = text
        return f"{{{{{len(values)}}}}}"

    lines = layout.body_lines(message.text)
    content: dict[str, Any] = {"body": "\n".join(map(slot, lines))}
    if message.info.layout == "buttons":
        kind = "twilio/quick-reply"
        content["actions"] = [{"title": slot(o["title"]), "id": slot(o["id"])} for o in message.options]
    else:
        kind, business = "twilio/list-picker", Business.current()
        content["button"] = slot(" ".join(business.say("list_button").split())[:20])
        content["items"] = [
            {"item": slot(o["title"]), "id": slot(o["id"]), "description": slot(business.say("list_item", number=n))}
            for n, o in enumerate(message.options, 1)
        ]
    name = f"{NAME_PREFIX}{message.info.layout}_{len(message.options)}_{len(lines)}"
    return _stored(name) or _create(name, {kind: content}, len(values)), values


def forget(sid: str) -> None:
    OptionsTemplate.objects.filter(sid=sid).delete()


def _shape(name: str) -> str:
    return f"{settings.TWILIO_ACCOUNT_SID}:{name}"


def _stored(name: str) -> str | None:
    return OptionsTemplate.objects.filter(shape=_shape(name)).values_list("sid", flat=True).first()


def _create(name: str, types: dict[str, Any], variables: int) -> str:
    release_connection()
    with _creating:
        if sid := _stored(name):
            return sid
        contents = client().content.v1.contents
        samples = {str(number): f"sample {number}" for number in range(1, variables + 1)}
        request = {"friendly_name": name, "language": "es", "variables": samples, "types": types}
        made = contents.create(contents.ContentCreateRequest(request))
        return OptionsTemplate.objects.get_or_create(shape=_shape(name), defaults={"sid": made.sid})[0].sid
