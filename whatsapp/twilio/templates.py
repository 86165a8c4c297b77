"""The business's templates in Twilio's Content API."""

import contextlib
import json
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.utils.translation import gettext as _

from conversations.channels.base import ChannelUnavailable, TemplateRefused
from conversations.models import Refusal, Template
from conversations.templating.approved_templates import VARIABLE
from whatsapp.twilio import buttons, errors
from whatsapp.twilio.client import ERRORS, client, connected


def fetch() -> list[Template]:
    """Returns the account's templates, except those that buttons.py made."""
    with _content_api() as api:
        listed = api.content_and_approvals.list()
    return [
        _template(content) for content in listed if not (content.friendly_name or "").startswith(buttons.NAME_PREFIX)
    ]


def create(template: Template) -> str:
    """Creates the template at Twilio, and returns its SID."""
    request = {
        "friendly_name": template.name,
        "language": template.language,
        "variables": template.sample_values,
        "types": _types(template),
    }
    with _content_api() as api:
        return str(api.contents.create(api.contents.ContentCreateRequest(request)).sid)


def submit(template: Template) -> str:
    """Asks WhatsApp to approve the template, and returns its new status."""
    with _content_api() as api:
        approvals = api.contents(template.sid).approval_create
        request = approvals.ContentApprovalRequest({"name": template.name, "category": template.asked_category})
        return str(approvals.create(request).status or Template.Status.RECEIVED).lower()


def delete(template: Template) -> None:
    with _content_api() as api:
        api.contents(template.sid).delete()


@contextlib.contextmanager
def _content_api() -> Iterator[Any]:
    """Yields the Content API, and turns its errors into the channel's own."""
    if not connected():
        raise ChannelUnavailable(_("Twilio is not connected."))
    try:
        yield client().content.v1
    except ERRORS as error:
        status = errors.http_status_of(error)
        if status == HTTPStatus.BAD_REQUEST:
            raise TemplateRefused(_("Twilio refused it: %(why)s") % {"why": getattr(error, "msg", "")}) from error
        if status == HTTPStatus.UNAUTHORIZED:
            raise ChannelUnavailable(str(errors.CAUSES[errors.BAD_CREDENTIALS])) from error
        raise ChannelUnavailable(_("Twilio did not answer. Try again in a moment.")) from error


def _types(template: Template) -> dict[str, Any]:
    if not template.stop_button:
        return {"twilio/text": {"body": template.body}}
    stop = {"type": "QUICK_REPLY", "title": template.stop_button, "id": Refusal.BUTTON_ID}
    return {"twilio/quick-reply": {"body": template.body, "actions": [stop]}}


def _as_whatsapp_shows_it(types: dict[str, Any]) -> dict[str, Any]:
    """One template can come in several types, such as a card and its plain text. WhatsApp gets the richest."""
    plainest_last = sorted(types, key=lambda name: (not name.startswith("whatsapp/"), name == "twilio/text"))
    return dict(types[plainest_last[0]] or {}) if types else {}


def _template(content: Any) -> Template:
    shown = _as_whatsapp_shows_it(content.types or {})
    title = shown.get("title") or ""  # of a twilio/card: its text, or its header when it has a body too
    header = shown.get("header_text") or (title if shown.get("body") else "")
    body = shown.get("body") or title
    footer = shown.get("footer") or shown.get("subtitle") or ""
    replies = [one for one in shown.get("actions") or [] if (one.get("type") or "QUICK_REPLY") == "QUICK_REPLY"]
    in_reading_order = json.dumps([header, body, footer, content.types])
    approval = content.approval_requests or {}
    return Template(
        sid=content.sid,
        name=content.friendly_name or content.sid,
        language=content.language or "",
        header=header,
        body=body,
        footer=footer,
        buttons=[reply["title"] for reply in replies if reply.get("title")],
        variables=list(dict.fromkeys(VARIABLE.findall(in_reading_order))),
        status=(approval.get("status") or Template.Status.UNSUBMITTED).lower(),
        category=(approval.get("category") or "").upper(),
        rejection_reason=approval.get("rejection_reason") or "",
    )
